"""The zip file itself."""

import io
import struct
import tracemalloc
import zipfile
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from launchpad.canonical import sha256
from launchpad.errors import Refusal
from launchpad.limits import MIB
from launchpad.verify import verify_evidence
from tests.verify.forgery import members_of, zipped


@pytest.fixture
def members(played):
    return members_of(played("usual").evidence)


def refusal_of(archive):
    with pytest.raises(Refusal) as refused:
        verify_evidence(archive)
    return refused.value


def test_no_member_can_be_changed_or_left_out(members):
    for name, content in members.items():
        refusal_of(zipped(members | {name: content + b" "}))
        without = {other: kept for other, kept in members.items() if other != name}
        assert refusal_of(zipped(without)).message.endswith(f" lacks {name}.")


@pytest.mark.parametrize("name", ["notes.txt", "../manifest.json", f"files/{sha256(b'More.')}"])
def test_no_member_can_be_added(members, name):
    assert (
        f"holds {name}, which is not part" in refusal_of(zipped(members | {name: "More."})).message
    )


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_no_member_can_be_there_twice(members):
    with ZipFile(archive := zipped(members | {"rules.md": "The house wins."}), "a") as adding:
        adding.writestr("rules.md", members["rules.md"])
    assert "rules.md more than once" in refusal_of(archive).message


def from_inside(members):
    return {"files/": "", **dict(reversed(members.items()))}


def by_finder(members):
    inside = {f"quiz 2/{name}": content for name, content in from_inside(members).items()}
    forks = {f"__MACOSX/quiz 2/._{name}": "Fork." for name in ("files", "manifest.json")}
    return {"quiz 2/": "", "__MACOSX/": "", "quiz 2/files/.DS_Store": "Icons."} | inside | forks


def by_powershell(members):
    return {f"quiz/{name}".replace("/", "\\"): content for name, content in members.items()}


@pytest.mark.parametrize("again", [from_inside, by_finder, by_powershell])
def test_evidence_that_was_unpacked_and_zipped_again_verifies(members, again):
    assert verify_evidence(zipped(again(members), ZIP_DEFLATED)).order == ["alpha", "beta"]


def test_a_member_beside_the_zipped_folder_cannot_stand_in_for_one_inside(members):
    beside = {"rules.md": members.pop("rules.md")}
    assert "rules.md, which is not part" in refusal_of(zipped(by_finder(members) | beside)).message


def test_the_unpacked_folder_is_checked_as_the_file_is(members, tmp_path):
    ZipFile(zipped(by_finder(members))).extractall(tmp_path)
    folder = tmp_path / "quiz 2"
    assert verify_evidence(folder).order == ["alpha", "beta"]
    (folder / "rules.md").write_text("The house wins.")
    assert refusal_of(folder).code == "bad_terms"


def test_a_foreign_file_is_not_held_against_a_site(tmp_path):
    for foreign in (zipped({"holiday.jpg": "Sand."}), tmp_path):
        refusal = refusal_of(foreign)
        assert refusal.message.startswith("This is not a round's evidence")
        assert "publish" not in refusal.remedy


@pytest.mark.parametrize("kept", [0, 100, -30])
def test_a_download_that_was_cut_short_is_called_that(played, kept):
    whole = played("usual").evidence
    without_note = whole.removesuffix(zipfile.ZipFile(io.BytesIO(whole)).comment)
    refusal = refusal_of(io.BytesIO(without_note[:kept]))
    assert (refusal.code, refusal.remedy) == ("bad_archive", "Download the evidence again.")


def declaring(archive, size):
    """The last member claims another size."""
    content = bytearray(archive.getvalue())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, size)
    return io.BytesIO(content)


@pytest.mark.parametrize(
    ("name", "method", "declared", "named"),
    [
        ("manifest.json", ZIP_DEFLATED, 40 * MIB, "manifest.json is over the limit of 4 MiB"),
        ("manifest.json", ZIP_DEFLATED, 100, "damaged or incomplete"),
        ("manifest.json", ZIP_BZIP2, 100, "neither stored nor deflated"),
        ("ledger.jsonl", ZIP_DEFLATED, 40 * MIB, "A line of ledger.jsonl is over the limit"),
        ("ledger.jsonl", ZIP_DEFLATED, 900 * MIB, "unpacks to is over the limit of 64 MiB"),
        ("files/large", ZIP_DEFLATED, 40 * MIB, "not its hash"),
        ("files/large", ZIP_DEFLATED, 101 * MIB, "over the limit of 100 MiB"),
    ],
)
def test_a_bomb_is_refused_in_little_memory(members, name, method, declared, named):
    members.pop(name, None)
    with ZipFile(archive := zipped(members), "a", method, compresslevel=1) as adding:
        adding.writestr(name, bytes(40 * MIB))
    archive = declaring(archive, declared)
    tracemalloc.start()
    try:
        refusal = refusal_of(archive)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert named in refusal.message
    assert peak < 20 * MIB
