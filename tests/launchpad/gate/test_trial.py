import pytest

from launchpad.gate.trial import try_checks
from tests.launchpad.gate.pods import FAIL, PASS, check, reports

SOUND = check(f"{FAIL}; [ ! -e solved ] || {PASS}", tests=["works"])


def trial(made, runner, round=1, **options):
    return try_checks(made.repo, base=made.base, round=round, runner=runner, **options)


def test_a_sound_check_with_a_reference_has_nothing_to_report(pod, local):
    made = pod(SOUND)
    found = trial(made, local, reference=made.enter({"solved": ""}))
    assert (found.problems, found.notes) == ([], [])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (check("no-such-program"), "cannot start"),
        (check(""), "check.json is not valid"),
        (check("echo Oops; exit 1"), "Oops"),
        (check("sleep 60", timeoutSeconds=0.1), "ran out of time"),
        (SOUND | {"requirements.txt": "unpinned"}, "In the base: requirements.txt"),
    ],
)
def test_a_check_that_cannot_start_or_report_is_a_problem(pod, local, files, cause):
    (problem,) = trial(pod(files), local).problems
    assert cause in problem


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (check(reports(a="failed"), 2, tests=["b"]), "missing: 'b'; not declared: 'a'"),
        (check(FAIL) | check(FAIL, 2), "Round 1's check fails on the base"),
        (check("echo { >/out/report.json", 2), "unreadable"),
    ],
)
def test_so_is_one_that_reports_wrongly(pod, local, files, cause):
    found = trial(pod(files), local, round=2)
    (problem,) = found.problems
    assert cause in problem


def test_runs_must_agree(pod, local):
    changing = FAIL.replace("works", "'$(cat /proc/sys/kernel/random/uuid)'")
    (problem,) = trial(pod(check(changing)), local).problems
    assert "different results on the base" in problem


def test_the_reference_must_pass_the_bases_checks(pod, local):
    made = pod(SOUND)
    touched, failed = trial(made, local, reference=made.enter(check(PASS))).problems
    assert "not the base's" in touched
    assert "failed: works" in failed


def test_a_check_that_the_base_passes_is_pointed_out(pod, local):
    found = trial(pod(check(PASS)), local)
    assert found.problems == []
    assert "does nothing passes" in found.notes[0]
