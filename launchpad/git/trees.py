"""A commit's files, byte for byte as they were committed: no filters and no attributes."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from launchpad import limits
from launchpad.errors import Invalid, TooLarge
from launchpad.git.repo import GitFailed, Repo


@dataclass(frozen=True)
class TreeFile:
    path: str
    mode: str
    blob: str
    size: int

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_executable(self) -> bool:
        return self.mode == "100755"


def list_files(repo: Repo, commit: str, under: str | None = None) -> list[TreeFile]:
    """List files and links, without submodules. Refuse a tree as soon as it passes a limit."""
    return list_tree(repo, commit, under)[0]


def list_tree(
    repo: Repo, commit: str, under: str | None = None
) -> tuple[list[TreeFile], list[TreeFile]]:
    """Return the files and the submodules. A submodule's `blob` is the commit that it names."""
    files: list[TreeFile] = []
    submodules: list[TreeFile] = []
    folders = size = 0
    for line in _tree_lines(repo, commit, under):
        details, _, path = line.partition(b"\t")
        mode, kind, blob, length = details.decode().split()
        if kind == "blob":
            files.append(TreeFile(os.fsdecode(path), mode, blob, int(length)))
            size += int(length)
        else:
            folders += 1
        if kind == "commit":
            submodules.append(TreeFile(os.fsdecode(path), mode, blob, 0))
        if any(part.lower() in (b"", b".", b"..", b".git") for part in path.split(b"/")):
            raise Invalid("unsafe_path", f"The commit holds the unsafe path {path!r}.")
        limits.check_size("The commit's tree", size, limits.TREE_BYTES)
        if max(len(files), folders) > limits.TREE_FILES:
            raise TooLarge(
                "too_large", f"The commit's tree is over the limit of {limits.TREE_FILES:,} files."
            )
    return files, submodules


def _tree_lines(repo: Repo, commit: str, under: str | None) -> Iterator[bytes]:
    # Streamed, because a few small tree objects can name billions of paths.
    args = ["ls-tree", "-r", "-t", "-l", "-z", "--full-tree", commit, *([under] if under else [])]
    with repo.start(*args, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout
        assert process.stderr
        rest = b""
        while chunk := process.stdout.read(64 * limits.KIB):
            *lines, rest = (rest + chunk).split(b"\0")
            yield from lines
        stderr = process.stderr.read()
    if process.returncode:
        raise GitFailed("ls-tree", stderr)


def read_files(repo: Repo, files: Iterable[TreeFile]) -> Iterator[tuple[TreeFile, bytes]]:
    """Yield each file with its content, one at a time. A link's content is its target."""
    if not (wanted := list(files)):
        return
    with TemporaryFile() as blobs:  # All at once, so that git need not wait for us after each.
        blobs.writelines(f"{file.blob}\n".encode() for file in wanted)
        blobs.seek(0)
        git = repo.start("cat-file", "--batch", "--buffer", stdin=blobs, stdout=subprocess.PIPE)
    with git:
        assert git.stdout
        for file in wanted:
            if git.stdout.readline().split()[1:2] != [b"blob"]:
                raise GitFailed("cat-file", f"{file.blob} is missing".encode())
            content = git.stdout.read(file.size)
            git.stdout.read(1)
            yield file, content


def read_file(repo: Repo, commit: str, path: str, limit: int) -> bytes | None:
    """Return a regular file's content, or None if the commit has none at that path."""
    for file in list_files(repo, commit, path):
        if file.path == path and not file.is_link:
            limits.check_size(path, file.size, limit)
            return repo.run("cat-file", "blob", file.blob)
    return None


def export_files(repo: Repo, files: Iterable[TreeFile], folder: Path, *, links: bool) -> None:
    """Write files under `folder`. Without `links`, a link becomes a file that holds its target."""
    folder.mkdir(parents=True, exist_ok=True)
    root = folder.resolve()
    # Links go last, so that no file is written through one.
    for file, content in read_files(repo, sorted(files, key=lambda file: file.is_link)):
        target = root / file.path
        if not target.parent.resolve().is_relative_to(root):
            raise Invalid("unsafe_path", f"The commit holds the unsafe path {file.path!r}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.is_link and links:
            target.symlink_to(os.fsdecode(content))
        else:
            target.write_bytes(content)
            target.chmod(0o755 if file.is_executable else 0o644)
