"""Finds submodules and Git LFS files, whose content a commit names and does not hold."""

import os
import re
import shlex
from collections.abc import Iterable
from itertools import chain
from pathlib import PurePosixPath

from launchpad.errors import Invalid
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import TreeFile, list_files, list_tree, read_files
from launchpad.text import printable

PATHS_SHOWN = 10
POINTER_BYTES = 1024  # Git LFS takes no larger file for a pointer.
_POINTER = re.compile(rb"\s*version https?://\S+\s.*^oid sha256:[0-9a-f]{64}\s", re.S | re.M)


def require_whole_tree(repo: Repo, commit: str, base: str | None = None) -> None:
    """Refuse a commit with submodules or LFS pointers, other than those that `base` has."""
    submodules, pointers = _left_out(repo, commit)
    if base and (submodules or pointers):
        inherited = set(chain(*_left_out(repo, base)))
        submodules = [each for each in submodules if each not in inherited]
        pointers = [each for each in pointers if each not in inherited]
    causes, commands = [], []
    if submodules:
        causes.append(f"submodules ({_first_paths(submodules)})")
        commands += _to_vendor_submodules(repo, commit, submodules)
    if pointers:
        causes.append(f"Git LFS files ({_first_paths(pointers)})")
        commands += _to_vendor_pointers(repo, commit)
    if causes:
        commands.append("git commit -m 'Vendor the files'")
        script = printable(" && ".join(commands))
        raise Invalid(
            "files_left_out",
            f"The commit has {' and '.join(causes)}. Their content is not in the repository, so"
            " entrants, judges and the gate do not get it.",
            remedy=f"Commit the files themselves. At the top of your checkout, run `{script}`.",
        )


def files_under_lfs(repo: Repo, commit: str) -> list[TreeFile]:
    """Return the files that the commit's own attributes give to LFS, whatever they hold."""
    return _under_lfs(repo, list_files(repo, commit))


def _under_lfs(repo: Repo, tree: list[TreeFile]) -> list[TreeFile]:
    files = [file for file in tree if not file.is_link]
    if not (rules := _attribute_files(files)):
        return []
    index = b"".join(os.fsencode(f"{file.mode} {file.blob}\t{file.path}\0") for file in rules)
    paths = b"".join(os.fsencode(f"{file.path}\0") for file in files)
    settings = ["-c", f"core.attributesFile={os.devnull}", "-c", "core.ignoreCase=false"]
    with scratch_repo(borrowing_from=repo) as scratch:
        scratch.run("update-index", "-z", "--index-info", stdin=index)
        said = scratch.run(
            *settings, "check-attr", "--cached", "-z", "--stdin", "filter", stdin=paths
        )
    filters = said.split(b"\0")[2::3]  # Each answer is a path, the attribute and its value.
    return [file for file, name in zip(files, filters, strict=True) if name == b"lfs"]


def _left_out(repo: Repo, commit: str) -> tuple[list[TreeFile], list[TreeFile]]:
    """Return the commit's submodules and its LFS pointers."""
    files, submodules = list_tree(repo, commit)
    small = read_files(repo, (f for f in _under_lfs(repo, files) if f.size < POINTER_BYTES))
    return submodules, [file for file, content in small if _POINTER.match(content + b"\n")]


def _attribute_files(files: Iterable[TreeFile]) -> list[TreeFile]:
    return [file for file in files if PurePosixPath(file.path).name == ".gitattributes"]


def _to_vendor_submodules(repo: Repo, commit: str, submodules: list[TreeFile]) -> list[str]:
    """Return commands that delete nothing, as a nested repository may hold unpushed work."""
    listed = repo.attempt(
        "config", "-z", "--blob", f"{commit}:.gitmodules", "--get-regexp", r"\.path$"
    )
    declared = {os.fsdecode(line.partition(b"\n")[2]) for line in listed.stdout.split(b"\0")}
    commands = []
    # A clone that `git add` took in is declared nowhere, so `git submodule` does not know it.
    for clone in [each for each in submodules if each.path not in declared][:PATHS_SHOWN]:
        folder, prefix = shlex.quote(f"./{clone.path}"), shlex.quote(f"{clone.path}/")
        commands += [
            f"git fetch --update-shallow {folder} HEAD",
            f"git update-index --force-remove {folder}",
            f"git read-tree --prefix={prefix} FETCH_HEAD",
        ]
    if any(each.path in declared for each in submodules):
        commands += [
            "git submodule update --init --recursive",
            "git ls-files -z --recurse-submodules | git update-index --add --replace -z --stdin",
            "git rm .gitmodules",
        ]
    return commands


def _to_vendor_pointers(repo: Repo, commit: str) -> list[str]:
    # `git lfs untrack` reads one folder's attributes, and no macros.
    rules = read_files(repo, _attribute_files(list_files(repo, commit)))
    paths = shlex.join(f"./{file.path}" for file, content in rules if b"filter=lfs" in content)
    return [
        "git lfs install --local",
        "git lfs pull",
        f"perl -pi -e 's/[ \\t](filter|diff|merge)=lfs//g' {paths}",
        "git add --renormalize .",
    ]


def _first_paths(files: list[TreeFile]) -> str:
    more = f" and {len(files) - PATHS_SHOWN:,} more" if len(files) > PATHS_SHOWN else ""
    return printable(", ".join(file.path for file in files[:PATHS_SHOWN])) + more
