"""Submodules and LFS files, with real git and git-lfs."""

import os
import re
import subprocess

import pytest

from launchpad.errors import Invalid
from launchpad.git.bundles import make_bundle
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree
from tests.support.git import IDENTITY, IN_LFS, POINTER, add_submodule, commit, git, make_repo
from tests.support.machine import program
from tests.support.pods import checks, pod_file

FROM_FOLDERS = {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "protocol.file.allow",
    "GIT_CONFIG_VALUE_0": "always",
}


def follow_the_remedy(folder, cause):
    """Return the files that an entrant then gets."""
    repo = Worktree(folder)
    with pytest.raises(Invalid, match=re.escape(cause)) as refused:
        require_whole_tree(repo, "HEAD")
    script, environment = refused.value.remedy.split("`")[1], os.environ | IDENTITY | FROM_FOLDERS
    subprocess.run(script, shell=True, check=True, cwd=folder, env=environment)
    require_whole_tree(repo, "HEAD")
    assert repo.uncommitted() == []
    copy = Worktree.from_bundle(folder.with_name("copy"), make_bundle(repo, repo.resolve("HEAD")))
    return {path: (copy.path / path).read_text() for path in copy.text("ls-files").splitlines()}


def test_the_remedy_vendors_nested_submodules_and_a_clone_that_was_added(tmp_path):
    inner, outer, pod = (make_repo(tmp_path / n, {"name": n}).path for n in ("in", "out", "pod"))
    for parent, child, path in [(outer, inner, "deep"), (pod, outer, "it's a lib")]:
        git(parent, "submodule", "add", child, path, env=FROM_FOLDERS)
        commit(parent, {})
    git(tmp_path, "clone", pod, "clone")
    make_repo(tmp_path / "clone/-added", {"name": "added"})
    commit(tmp_path / "clone", {})
    files = follow_the_remedy(tmp_path / "clone", "submodules (-added, it's a lib)")
    names = [files[f"{path}name"] for path in ("", "-added/", "it's a lib/", "it's a lib/deep/")]
    assert names == ["pod", "added", "out", "in"]


@pytest.mark.slow
def test_the_remedy_vendors_lfs_files(tmp_path):
    program("git-lfs")
    pod = make_repo(tmp_path / "pod", {}).path
    git(pod, "lfs", "install", "--local")
    rules = {".gitattributes": "[attr]big filter=lfs -text\n*.bin big\n"}
    rules["art/.gitattributes"] = "*.png filter=lfs diff=lfs merge=lfs -text\n"
    commit(pod, rules | {"a.bin": "A", "art/b.png": "B"})
    git(tmp_path, "clone", pod.as_uri(), "clone")
    files = follow_the_remedy(tmp_path / "clone", "Git LFS files (a.bin, art/b.png)")
    assert (files["a.bin"], files["art/b.png"]) == ("A", "B")


@pytest.mark.parametrize(
    "files",
    [
        {"data.bin": POINTER},
        IN_LFS | {"data.bin": "The content itself.", "fixture.txt": POINTER, "empty.bin": ""},
        IN_LFS | {".gitattributes": "# *.bin filter=lfs\n*.BIN filter=lfs\n"},
        IN_LFS | {"data.bin": "", "own/.gitattributes": "* -filter\n", "own/data.bin": POINTER},
    ],
)
def test_only_a_pointer_under_the_attribute_is_lfs(tmp_path, files):
    require_whole_tree(make_repo(tmp_path, files), "HEAD")


def test_what_the_base_has_is_not_held_against_an_entry(tmp_path):
    repo = make_repo(tmp_path, IN_LFS)
    base = add_submodule(tmp_path)
    require_whole_tree(repo, commit(tmp_path, {"work": ""}), base)
    with pytest.raises(Invalid, match=r"has Git LFS files \(more.bin\)\."):
        require_whole_tree(repo, commit(tmp_path, {"more.bin": POINTER}), base)


@pytest.mark.parametrize("flags", [[], ["--no-run"]])
def test_pod_check_reports_them(launchpad, tmp_path, flags):
    add_submodule(make_repo(tmp_path / "pod", pod_file() | checks(1) | IN_LFS).path)
    ended = launchpad("pod", "check", "pod", *flags)
    assert (ended.code, "submodules (lib) and Git LFS files (data.bin)" in ended.out) == (1, True)
