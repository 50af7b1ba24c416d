"""Pods and entries with submodules or LFS files, on the site."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from launchpad.git.bundles import make_bundle
from launchpad.git.worktree import Worktree
from rounds.checkouts import store_branch
from rounds.models import Pod, Round
from tests.support.git import IN_LFS, POINTER, add_submodule, commit, git, make_repo
from tests.support.machine import program
from tests.support.pods import checks, pod_file


def test_a_launch_and_a_push_are_refused(world, game, client):
    assert "git lfs pull" in game.push(IN_LFS).refused("files_left_out")["remedy"]
    repo = make_repo(world.folder / "other", pod_file() | checks(1))
    bundle = make_bundle(repo, add_submodule(repo.path))
    world.creator.post("pods", bundle, slug="other").refused("files_left_out")
    client.force_login(world.creator.account)
    upload = SimpleUploadedFile("pod.bundle", bundle)
    assert "<code>git submodule update" in client.post("/launch", {"bundle": upload}).text
    assert Pod.objects.count() == 1


@pytest.mark.slow
def test_a_round_that_opened_with_them_is_played_but_no_entry_adds_more(cli, world, game, tmp_path):
    program("git-lfs")
    pod = Worktree(tmp_path / "quiz")
    commit(pod.path, IN_LFS)
    base = store_branch(pod, add_submodule(pod.path))
    Round.objects.filter(number=1).update(base=base.head, base_bundle=base.bundle)
    user = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}
    git(tmp_path, "lfs", "install", "--skip-repo", env=user)
    git(tmp_path, "config", "--global", "submodule.recurse", "true", env=user)
    git(tmp_path, "config", "--global", "submodule.active", ".", env=user)

    started, work = cli(world.alpha, "start", "quiz", env=user), tmp_path / "quiz-round-1"
    assert (started.code, "warning: The commit has submodules (lib)" in started.err) == (0, True)
    assert git(work, "status", "--porcelain", env=user) == ""
    assert (work / "data.bin").read_text() == POINTER
    commit(work, {"answer.txt": "right"})
    assert cli(world.alpha, "enter", cwd=work, env=user).code == 0
    add_submodule(work, "mine")
    refused = cli(world.alpha, "enter", "--replace", "--allow-failing", cwd=work, env=user)
    assert (refused.code, "submodules (mine)" in refused.err) == (1, True)
