# ruff: noqa: F401, F811 (The gate's fixtures are imported by name.)
import pytest

from launchpad.podfile import POD_FILE
from launchpad.starters.new_pod import PYTHON
from tests.launchpad.gate.pods import FAIL, PASS, ROUND_1, check, local, own_machine, pod
from tests.support.machine import shared_data

ONE_ROUND = PYTHON.pod_files("A pod", "local")[POD_FILE]
TWO_ROUNDS = f"{ONE_ROUND}\n# Round 2: More\n\nprize: 5\ncriteria:\n- Speed\n\nDo more.\n"


@pytest.fixture
def read(launchpad, tmp_path):
    def run(files):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        return launchpad("pod", "check", tmp_path, "--no-run", "--json", env={"PATH": ""})

    return run


def test_reading_needs_no_git_and_a_later_round_without_checks_is_a_note(read):
    ended = read({POD_FILE: TWO_ROUNDS} | check(PASS))
    assert (ended.code, ended.json["title"], ended.json["problems"]) == (0, "A pod", [])
    assert [brief["prize"] for brief in ended.json["rounds"]] == [1000, 5]
    assert "round-2/check.json is missing" in ended.json["notes"][0]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "round-1/check.json is missing"),
        ({f"{ROUND_1}/check.json": "{"}, "round-1/check.json is not valid"),
        (check(PASS) | check("", round=2), "round-2/check.json is not valid"),
        (check(PASS) | {POD_FILE: ONE_ROUND.replace("payout", "payot")}, "project.md:3"),
    ],
)
def test_a_problem_names_its_file(read, files, cause):
    ended = read({POD_FILE: TWO_ROUNDS} | files)
    assert ended.code == 1
    assert cause in "\n".join(ended.json["problems"])


def test_a_misnamed_folder_is_pointed_out(read):
    ended = read({POD_FILE: ONE_ROUND, ".launchpad/checks/round2/check.json": "{}"} | check(PASS))
    assert "round2/check.json never runs" in ended.json["notes"][0]


def test_checks_without_a_brief_are_pointed_out(read):
    ended = read({POD_FILE: ONE_ROUND} | check(PASS) | check(PASS, round=2))
    assert ended.json["notes"] == ["Round 2 has checks, but the pod file has no such round."]


def test_a_folder_that_is_no_pod(read):
    ended = read({})
    assert (ended.code, ended.json["code"]) == (1, "no_pod_file")


@pytest.mark.parametrize("name", ["hotpod-slug", "tic-tac-toe", "crt-fighters", "wildseed"])
def test_existing_pods_are_sound(launchpad, name):
    ended = launchpad("pod", "check", shared_data(f"pods/{name}"), "--no-run", "--json")
    assert (ended.code, ended.json["problems"]) == (0, [])


@pytest.mark.slow
def test_it_tries_the_last_round_with_checks_unless_told_otherwise(launchpad, pod, local):
    made = pod({POD_FILE: TWO_ROUNDS} | check(FAIL) | check(FAIL, round=2))
    ended = launchpad("pod", "check", made.repo.path)
    assert ended.code == 1
    assert "problem: Round 1's check fails on the base" in ended.out
    assert "try --round 1" in ended.out
    assert "Windows: build 24 hours, reveal 2 hours, rank 24 hours" in ended.out
    assert launchpad("pod", "check", made.repo.path, "--round", 1).code == 0
    ended = launchpad("pod", "check", made.repo.path, "--round", 1, "--reference", "main")
    assert (ended.code, "The reference does not pass" in ended.out) == (1, True)


@pytest.mark.slow
def test_a_preview_that_does_not_build_is_a_note(launchpad, pod, local):
    file = ONE_ROUND.replace("runner:", "preview: dist\npreview_build: echo nothing made\nrunner:")
    ended = launchpad("pod", "check", pod({POD_FILE: file} | check(FAIL)).repo.path, "--json")
    assert ended.code == 0
    assert "HEAD has no preview. It has no dist/index.html.\nnothing made" in ended.json["notes"]


def test_a_pod_in_a_subfolder_is_not_run_against_the_outer_repository(launchpad, pod):
    files = {POD_FILE: ONE_ROUND} | check(PASS)
    made = pod(files | {f"inner/{path}": text for path, text in files.items()})
    ended = launchpad("pod", "check", made.repo.path / "inner")
    assert (ended.code, "not the top" in ended.err) == (2, True)
