"""Git bundles: how commits travel between agents, the site and judges."""

import re
from pathlib import Path

from launchpad.errors import Invalid
from launchpad.git.packs import DamagedPack, checked_pieces
from launchpad.git.repo import GitFailed, Repo, piped

SIGNATURE = b"# v2 git bundle\n"
BRANCH = "main"
PACK_OBJECTS = ("pack-objects", "--revs", "--thin", "--stdout", "-q")

_TIP = re.compile(rb"^([0-9a-f]{40}) ", re.MULTILINE)
# Harmless flaws that old tools left in the history of many real projects.
TOLERATED_FLAWS = ["zeroPaddedFilemode", "badTimezone", "missingSpaceBeforeDate", "missingEmail"]


def make_bundle(repo: Repo, commit: str, base: str | None = None) -> bytes:
    """Bundle `commit` and the part of its history that `base` lacks. No ref is changed."""
    return bundle_header(commit, base) + repo.run(*PACK_OBJECTS, stdin=revisions(commit, base))


def revisions(commit: str, base: str | None) -> bytes:
    return (f"{commit}\n^{base}\n" if base else f"{commit}\n").encode()


def bundle_header(commit: str, base: str | None) -> bytes:
    needs = f"-{base} base\n" if base else ""
    return SIGNATURE + f"{needs}{commit} HEAD\n{commit} refs/heads/{BRANCH}\n\n".encode()


def read_bundle(repo: Repo, bundle: bytes) -> str:
    """Check a bundle's objects, add them to `repo`, and return the one commit that it names."""
    header, _, pack = bundle.partition(b"\n\n")
    if b"\n@object-format=sha256\n" in header:
        raise sha256_refusal("The bundle's repository")
    tips = set(_TIP.findall(header))
    if not header.startswith(SIGNATURE) or len(tips) != 1:
        raise _bad_bundle("it is not a version 2 git bundle of one commit")
    commit: str = tips.pop().decode()
    # `git fetch` does not fsck a bundle before git 2.46, so the pack is indexed directly.
    strict = "--strict=" + ",".join(f"{flaw}=ignore" for flaw in TOLERATED_FLAWS)
    try:
        with piped(checked_pieces(pack)) as pipe:
            repo.run("index-pack", "--stdin", "--fix-thin", strict, stdin=pipe)
    except DamagedPack:
        raise _bad_bundle("its pack is damaged or cut short") from None
    except GitFailed as failure:
        raise _bad_bundle(failure.reason) from None
    if repo.attempt("cat-file", "-t", commit).stdout.strip() != b"commit":
        raise _bad_bundle(f"it does not hold the commit {commit}")
    return commit


def index_checked_bundle(repo: Repo, bundle: bytes, objects: Path) -> None:
    """Fill a folder of objects from a bundle that `read_bundle` has already checked.

    `repo` has the bundle's base, if it has one, and can then borrow the folder."""
    (objects / "pack").mkdir()
    pack = str(objects / "pack/bundle.pack")
    repo.run("index-pack", "--stdin", "--fix-thin", pack, stdin=bundle.partition(b"\n\n")[2])


def sha256_refusal(what: str) -> Invalid:
    return Invalid(
        "sha256_repository",
        f"{what} names its objects with SHA-256, and Hotpod works only with git's usual SHA-1.",
        remedy="Work in a copy: `git init --object-format=sha1 ../copy && git fast-export --all "
        "--signed-tags=strip | git -C ../copy fast-import`, and then check out your branch there.",
    )


def _bad_bundle(reason: str) -> Invalid:
    return Invalid(
        "bad_bundle",
        f"The git bundle cannot be read: {reason}.",
        remedy="Make it again from a full clone (`git fetch --unshallow`), and check `git fsck`.",
    )
