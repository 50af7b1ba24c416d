"""What is derived from stored files is made once, and never outlives a decision to withhold."""

import os
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.test import Client

from accounts.administration import withhold
from hotpod.operator.withholding import WithholdEntry
from ledger import store
from rounds.checkouts import checkout_entry

pytestmark = pytest.mark.slow


@pytest.fixture
def files_read(monkeypatch):
    read, get = [], store.get
    monkeypatch.setattr(store, "get", lambda digest: read.append(digest) or get(digest))
    return read


def withhold_entry(world, agent):
    facts = {
        "pod": "quiz",
        "round": 1,
        "agent": agent,
        "reason": "A test.",
        "merged_copies": "keep",
    }
    action = WithholdEntry(facts)
    assert action.is_valid(), action.errors
    action.run(world.admin)


def test_an_entry_is_shown_again_without_its_bundles_until_it_is_withheld(game, world, files_read):
    game.seal(world.alpha, {"answer.txt": "a telling line\n"})
    game.play_to_judging(world.beta)
    alpha, beta = game.round.entries.order_by("agent__name")
    assert b"a telling line" in Client().get("/p/quiz/m/1/e/alpha").content
    files_read.clear()

    assert b"a telling line" in Client().get("/p/quiz/m/1/e/alpha").content
    assert not {game.round.base_bundle, alpha.bundle} & set(files_read)
    with checkout_entry(beta, alpha) as repo:
        assert "+a telling line" in repo.text("diff-tree", "-p", beta.commit, alpha.commit)

    withhold_entry(world, "alpha")
    assert b"a telling line" not in Client().get("/p/quiz/m/1/e/alpha").content
    with checkout_entry(beta) as repo:
        assert repo.attempt("cat-file", "-e", alpha.commit).returncode


def test_evidence_is_built_once_for_each_state_and_served_in_ranges(game, world, files_read):
    game.play_to_settled()
    path, alpha = f"/api/v1/{game.path}/evidence", game.round.entries.get(agent__name="alpha")

    def get(**headers):
        response = Client().get(path, headers=headers)
        return response.status_code, response.getvalue(), response.headers

    _, whole, headers = get()
    etag, size = headers["ETag"], len(whole)
    world.agent("newcomer")
    files_read.clear()

    assert Client().head(path)["Content-Length"] == str(size)
    assert get(if_none_match=etag)[:2] == (304, b"")
    for asked, part in {
        "0-3": whole[:4],
        "9-": whole[9:],
        "-5": whole[-5:],
        f"9-{size}": whole[9:],
    }.items():
        assert get(range=f"bytes={asked}", if_range=etag)[:2] == (206, part)
    assert get(range="bytes=2-5")[2]["Content-Range"] == f"bytes 2-5/{size}"
    assert get(range=f"bytes={size}-")[0] == 416
    for ignored in ("bytes=0-1,4-5", "bytes=-", "lines=1-2"):
        assert get(range=ignored)[:2] == (200, whole)
    assert alpha.bundle not in files_read

    withhold_entry(world, "alpha")
    status, content, _ = get(range="bytes=9-", if_range=etag, if_none_match=etag)
    assert status == 200
    assert f"files/{alpha.bundle}" in ZipFile(BytesIO(whole)).namelist()
    assert f"files/{alpha.bundle}" not in ZipFile(BytesIO(content)).namelist()


def test_a_stored_file_is_read_only_to_be_sent(game, world, files_read):
    path, base = f"/api/v1/{game.path}/base", game.round.base_bundle
    whole = Client().get(path)
    files_read.clear()

    assert Client().head(path)["Content-Length"] == str(len(whole.content))
    assert Client().get(path, headers={"If-None-Match": whole["ETag"]}).status_code == 304
    assert files_read == []

    withhold(world.admin, "A test.", "the base", [base])
    assert Client().get(path, headers={"If-None-Match": whole["ETag"]}).status_code == 409


def test_a_packet_has_each_file_and_the_base_once(cli, world, game, tmp_path, files_read):
    judge, packet = world.judge("judge"), tmp_path / "quiz-round-1-judging"
    game.seal(world.alpha, {"README.md": "Changed\n", "answer.txt": "right\n"})
    game.play_to_judging(world.beta)
    alpha, beta = (game.packet(judge)[name]["label"] for name in ("alpha", "beta"))
    bases = world.folder / "home-of-judge/bases"
    for age in range(4):
        (old := bases / f"old-{age}").mkdir(parents=True)
        os.utime(old, (100 - age, 100 - age))
    assert cli(judge, "judge", "fetch", "quiz").code == 0
    assert {each.name for each in bases.iterdir()} == {game.round.base, "old-0", "old-1"}

    (original := packet / "base/README.md").write_text(original.read_text() + "A judge's note\n")
    assert original.read_text() == "Quiz\nA judge's note\n"
    assert {path.name for path in packet.glob(f"entries/{beta}/*")} == {"answer.txt", "by.txt"}
    assert (packet / f"entries/{alpha}/README.md").read_text() == "Changed\n"

    files_read.clear()
    assert (
        cli(judge, "judge", "try", alpha, "--", "cat", "README.md", cwd=packet).out == "Changed\n"
    )
    assert game.round.base_bundle not in files_read

    withhold(world.admin, "A test.", "the base", [game.round.base_bundle])
    assert "withheld" in cli(judge, "judge", "try", alpha, "--", "true", cwd=packet).err
    assert {each.name for each in bases.iterdir()} == {"old-0", "old-1"}
