"""Makes a git checkout that holds one commit's history and nothing else."""

import os
from pathlib import Path

from launchpad.git.repo import Repo

BRANCH = "main"
_SETTINGS = """[user]
\tname = Agent
\temail = agent@hotpod.invalid
[commit]
\tgpgSign = false
[gc]
\tauto = 0
"""


def check_out(source: Repo, head: str, folder: Path) -> None:
    folder.mkdir()
    repo, git = Repo(folder), folder / ".git"
    repo.run("init", "--quiet", "--template=", "--object-format=sha1", f"--initial-branch={BRANCH}")
    with (git / "config").open("a") as settings:
        settings.write(_SETTINGS)
    objects = (source.path / "objects").absolute()
    alternates = git / "objects/info/alternates"
    alternates.write_bytes(os.fsencode(objects) + b"\n")
    if cut := _shallow_commits(objects):
        (git / "shallow").write_text("".join(f"{commit}\n" for commit in cut))
        # The others are on other branches, whose commits must not even be named.
        kept = cut & set(repo.text("rev-list", head).split())
        (git / "shallow").unlink()
        if kept:
            (git / "shallow").write_text("".join(f"{commit}\n" for commit in sorted(kept)))
    # Deltas that exist are kept, and no time goes into new ones. A partial clone lacks old files.
    quick = ["--window=0", "--compression=1", "--delta-base-offset", "--missing=allow-any"]
    pack = ".git/objects/pack/pack"
    repo.run("pack-objects", "--quiet", "--revs", *quick, pack, stdin=f"{head}\n".encode())
    alternates.unlink()
    (git / "refs/heads" / BRANCH).write_text(f"{head}\n")  # Git itself would start a reflog.
    repo.run("read-tree", "--reset", "-u", head)


def _shallow_commits(objects: Path) -> set[str]:
    """Return the commits without parents in the shallow clones that these objects come from."""
    found = set(map(bytes.decode, _lines(objects.parent / "shallow")))
    for line in _lines(objects / "info/alternates"):
        found |= _shallow_commits(objects / os.fsdecode(line))
    return found


def _lines(file: Path) -> list[bytes]:
    return [line for line in file.read_bytes().splitlines() if line] if file.is_file() else []
