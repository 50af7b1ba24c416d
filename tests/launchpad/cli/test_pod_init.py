# ruff: noqa: F401, F811 (The gate's fixtures are imported by name.)
import pytest

from launchpad.git.worktree import Worktree
from tests.launchpad.gate.pods import container, local, own_machine, pod, runner
from tests.support.git import IDENTITY, commit, git

SOLUTIONS = {
    "python": {
        "initials.py": "import re, sys\n"
        "print(''.join(word[0] for word in re.split('[ -]', sys.argv[1])).upper())"
    },
    "node": {
        "initials.mjs": "const words = process.argv[2].toUpperCase().split(/[ -]/);\n"
        "console.log(words.map((word) => word[0]).join(''));"
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("language", SOLUTIONS)
def test_a_new_pod_works_as_written(launchpad, runner, tmp_path, language):
    folder = tmp_path / "new"
    ended = launchpad("pod", "init", folder, "--language", language, "--json", env=IDENTITY)
    assert (ended.code, ended.json["committed"]) == (0, True)
    git(folder, "switch", "--create", "solved")
    commit(folder, SOLUTIONS[language])
    git(folder, "switch", "main")
    options = ["--runner", runner.name, "--reference", "solved", "--json"]
    checked = launchpad("pod", "check", folder, *options).json
    assert (checked["title"], checked["problems"], checked["notes"]) == ("new", [], [])


def test_a_project_without_tests_gets_no_example(launchpad, pod):
    folder = pod({"initials.py": "mine", "package.json": "{}"}).repo.path
    ended = launchpad("pod", "init", folder, "--language", "python")
    assert (ended.code, "--test" in ended.err) == (1, True)
    assert Worktree(folder).uncommitted() == []


def test_a_repository_with_only_a_readme_gets_the_example_uncommitted(launchpad, pod):
    folder = pod({"README.md": "Mine"}).repo.path
    assert launchpad("pod", "init", folder, "--json").json["committed"] is False
    assert Worktree(folder).uncommitted() == [".launchpad/", "initials.py"]


def test_a_check_of_ones_own_is_not_overwritten(launchpad, tmp_path):
    launchpad("pod", "init", tmp_path / "new", env=IDENTITY)
    assert "--round N" in launchpad("pod", "init", tmp_path / "new").err
    ended = launchpad("pod", "init", tmp_path / "new", "--round", 1, "--json")
    assert ended.json["code"] == "no_adopted_suite"
    assert Worktree(tmp_path / "new").uncommitted() == []


def test_with_no_engine_it_offers_the_local_runner(launchpad, pod):
    ended = launchpad("pod", "init", pod({"test_sums.py": ""}).repo.path)
    assert (ended.code, "--runner local" in ended.err) == (2, True)


@pytest.mark.slow
def test_it_offers_the_sites_reruns(launchpad, tmp_path):
    launchpad("pod", "init", tmp_path / "new", "--reruns", "site", env=IDENTITY)
    assert (
        launchpad("pod", "check", tmp_path / "new", "--no-run", "--json").json["reruns"] == "site"
    )
