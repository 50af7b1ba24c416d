"""An entry's diff, and the part of it that fits what a model is given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LOCK_FILES = (
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"),
    *("uv.lock", "poetry.lock", "Pipfile.lock", "Cargo.lock", "go.sum"),
)
LEAST_SHARE = 500  # Less of a file than this shows nothing of use.
CUT_MARK = "\n[The rest of this file's changes is cut.]\n"

# A line of a file's content starts with +, - or a space, so no content can pass for a header.
_FILE_START = re.compile(r"^(?=diff --git )", re.MULTILINE)
_NOISE = re.compile(r"^(?:index |--- |\+\+\+ ).*\n", re.MULTILINE)
_LOCK_HEADER = re.compile(rf'.*/(?:{"|".join(map(re.escape, LOCK_FILES))})"?\n')


@dataclass(frozen=True)
class Excerpt:
    text: str
    cut: str = ""  # How, in words. Empty if it is whole.


def own_lines(diff: str) -> Iterator[str]:
    """Yield the lines that the entrant added. The base's lines are not held against it."""
    return (line[1:] for line in diff.split("\n") if line.startswith("+"))


def excerpt_of(diff: str, limit: int) -> Excerpt:
    """Cut a diff to `limit`. Files share it equally, and long ones get what short ones leave."""
    files = [_tidy(file) for file in _FILE_START.split(diff) if file]
    size = sum(map(len, files))
    if size <= limit:
        return Excerpt("".join(files))
    kept = _as_many_as_fit(files, limit)
    share = _share(sorted(map(len, kept)), limit)
    text = "".join(file if len(file) <= share else _start_of(file, share) for file in kept)
    shortened = sum(len(file) > share for file in kept)
    return Excerpt(
        text,
        f"The changes have {size:,} characters, and were cut to fit {limit:,}. Files whole: "
        f"{len(kept) - shortened:,}. Cut after at most {share:,} characters: {shortened:,}. "
        f"Left out: {len(files) - len(kept):,}.",
    )


def _tidy(file: str) -> str:
    head, hunk_mark, hunks = file.partition("\n@@")
    head = _NOISE.sub("", f"{head}\n").rstrip("\n") + "\n"
    if _LOCK_HEADER.match(head):
        return f"{head}[A lock file. Its content is not shown.]\n"
    return head + hunk_mark[1:] + hunks


def _as_many_as_fit(files: list[str], limit: int) -> list[str]:
    """Return the files that fit. The deepest are dropped first, as they are often generated."""
    by_depth = sorted(range(len(files)), key=lambda n: files[n].partition("\n")[0].count("/"))
    kept = []
    for index in by_depth:
        limit -= min(len(files[index]), LEAST_SHARE)
        if limit < 0:
            break
        kept.append(index)
    return [files[index] for index in sorted(kept)]


def _share(rising_sizes: list[int], limit: int) -> int:
    for done, size in enumerate(rising_sizes):
        if size > (share := limit // (len(rising_sizes) - done)):
            return share
        limit -= size
    return rising_sizes[-1]


def _start_of(file: str, share: int) -> str:
    return file[: share - len(CUT_MARK)] + CUT_MARK
