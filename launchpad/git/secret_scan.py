"""Finding likely secrets in what is about to be published, with Kingfisher's rules, offline."""

import subprocess
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from launchpad.errors import Refusal
from launchpad.git.repo import GitFailed, Repo

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

SHOWN = 20
ALLOW_STEP = "add --allow-secrets-in PATH for its file or folder"


class Content(NamedTuple):
    path: str  # For a commit's message, the start of the commit's id.
    data: bytes
    commit: str = ""


class Secret(NamedTuple):
    """The place of a likely secret. Its value is never shown."""

    kind: str
    path: str
    line: int
    commit: str

    def __str__(self) -> str:
        if self.path == self.commit[:12]:
            return f"the message of commit {self.path}: {self.kind}."
        added = f", in commit {self.commit[:12]}" if self.commit else ""
        return f"{self.path}:{self.line}{added}: {self.kind}."


def secrets_in_history(repo: Repo, commit: str, base: str | None = None) -> list[Secret]:
    """Return the secrets in the commits that `base` lacks, except those that its files show."""
    found = _scan(_objects(repo, commit, *([f"^{base}"] if base else [])))
    if found and base:
        public = {value for value, _ in _scan(_objects(repo, f"{base}^{{tree}}"))}
        return [secret for (value, _), secret in found.items() if value not in public]
    return list(found.values())


def secrets_in_files(files: Iterable[tuple[str, bytes]]) -> list[Secret]:
    return list(_scan(Content(*file) for file in files).values())


def refuse_secrets(
    secrets: Iterable[Secret], allowed: Collection[str] | None, allow_step: str = ALLOW_STEP
) -> None:
    """Refuse the secrets that are outside the `allowed` files and folders."""
    places = [PurePosixPath(path.replace("\\", "/")) for path in allowed or () if path]
    left = [
        each for each in secrets if not any(map(PurePosixPath(each.path).is_relative_to, places))
    ]
    if not left:
        return
    more = [f"and {len(left) - SHOWN:,} more."] if len(left) > SHOWN else []
    removal = (
        "rewrite the commits that hold it, as a later commit that deletes it is not enough"
        if left[0].commit
        else "take it out"
    )
    raise Refusal(
        "likely_secret",
        "\n  ".join(
            ["This would publish what looks like a secret:", *map(str, left[:SHOWN]), *more]
        ),
        remedy=f"Nothing was published. If it is real, {removal}. "
        f"If it is a false alarm, such as a key made for tests, {allow_step}.",
        secrets=[secret._asdict() for secret in left],
    )


def _scan(contents: Iterable[Content]) -> dict[tuple[str, str], Secret]:
    """Return the first place of each secret in each file, by its value and the file's path."""
    from kingfisher_sdk import ScanInput

    found: dict[tuple[str, str], Secret] = {}
    for path, data, commit in contents:
        for finding in _scanner().scan_input(ScanInput(path, data)):
            # Low confidence is for the likes of https://user:pass@example.org in a manual.
            if finding.visible and finding.confidence != "low":
                kind = finding.rule_id.replace("/", ".").split(".")[1:]
                secret = Secret("-".join(kind), path, finding.location["line"], commit)
                found.setdefault((finding.secret, path), secret)
    return found


@cache
def _scanner() -> "Scanner":
    # Imported here, since most commands that load this module scan nothing.
    from kingfisher_sdk import DetectionScanner, Rules

    # GitHub's push protection honours no comment in the file, so neither does this.
    rules = Rules([Path(__file__).with_name("secret_rules.yml")])
    return DetectionScanner(rules, inline_ignores=False)


def _objects(repo: Repo, *revisions: str) -> Iterator[Content]:
    """Yield each message and each version of a file once, with the commit that added it."""
    order = ["--in-commit-order", "--topo-order", "--reverse"]
    header = "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)"
    with TemporaryFile() as listed:
        listed.write(repo.run("rev-list", "--objects", *order, *revisions, "--"))
        listed.seek(0)
        with repo.start("cat-file", header, stdin=listed, stdout=subprocess.PIPE) as reader:
            assert reader.stdout
            commit = ""
            for line in reader.stdout:
                name, kind, size, path = line[:-1].decode(errors="replace").split(" ", 3)
                data = reader.stdout.read(int(size))
                reader.stdout.readline()
                if kind == "commit":
                    commit = name
                    yield Content(commit[:12], data.partition(b"\n\n")[2], commit)
                elif kind == "blob":
                    yield Content(path, data, commit)
    if reader.returncode:
        raise GitFailed("cat-file", b"it could not read the history")
