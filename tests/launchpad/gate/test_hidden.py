"""Hidden checks in a real sandbox: running them on a commit, and trying them beforehand."""

import pytest

from launchpad.errors import Refusal
from launchpad.gate.hidden import run_hidden
from launchpad.hidden.trial import try_hidden
from tests.launchpad.gate.pods import FAIL, ROUND_1, check, reports
from tests.support.hidden import FOLDER, OWN_CHECK, TESTS, THOROUGH, hidden_checks

# Each file in cases/ is a test, which passes if the entry has the same file.
BY_CASES = """\
for case in cases/*; do
  status=failed; cmp -s "$case" "${case#cases/}" && status=passed
  tests="$tests${tests:+,}{\\"name\\": \\"${case#cases/}\\", \\"status\\": \\"$status\\"}"
done
echo "{\\"tests\\": [$tests]}" > "$LAUNCHPAD_GATE_OUT"
"""
CASES_POD = {f"{ROUND_1}/run.sh": BY_CASES, "cases/seen": "1"}


def run(pod, runner, hidden, entry, round=1):
    return run_hidden(
        pod.repo, hidden, round=round, base=pod.base, commit=pod.enter(entry), runner=runner
    )


def trial(pod, runner, files, reference=None):
    commit = reference and pod.enter(reference)
    return try_hidden(
        pod.repo, hidden_checks(files), round=1, base=pod.base, runner=runner, reference=commit
    )


def own(command):
    return {f"{FOLDER}/check.json": check(command)[f"{ROUND_1}/check.json"]}


def test_a_check_of_its_own_runs_alone_and_an_entry_cannot_replace_it(pod, runner):
    made, hidden = pod(check(FAIL)), hidden_checks(OWN_CHECK, TESTS)
    forged = {f"{FOLDER}/run.sh": reports(**dict.fromkeys(TESTS, "passed"))}
    result = run(made, runner, hidden, {"answer.txt": "right\n"} | forged)
    assert (result.count, result.failed) == ((1, 2), ["zq-explains"])
    assert "zq-secret log" in result.log
    assert made.repo.text("fsck", "--unreachable", "--no-reflogs") == ""


def test_in_a_later_round_no_earlier_check_runs(pod, local):
    made = pod(check(FAIL) | check(FAIL, round=2))
    files = {".launchpad/checks/round-2/hidden/check.json": '{"run": "true"}'}
    result = run(made, local, hidden_checks(files, ["one", "two"]), {"a": "1"}, round=2)
    assert result.count == (0, 2)
    assert "it wrote no report" in result.log


@pytest.mark.slow
@pytest.mark.parametrize("declared", [{}, {"tests": ["seen"]}])
def test_files_laid_over_the_base_count_only_the_tests_that_they_add(pod, local, declared):
    made = pod(CASES_POD | check(f"sh {ROUND_1}/run.sh", **declared))
    tried = trial(made, local, {"cases/unseen": "2"}, {"seen": "1", "unseen": "2"})
    assert (tried.checks.tests, tried.on_base.count, tried.notes) == (["unseen"], (0, 1), [])
    # Whatever the entry has in their place makes way for them.
    assert run(made, local, tried.checks, {"cases/unseen": "3", "unseen": "3"}).count == (0, 1)
    made.enter({"cases/unseen": None, "cases/seen": None})
    (made.repo.path / "cases").rmdir()
    assert run(made, local, tried.checks, {"cases": "A file.", "unseen": "2"}).count == (1, 1)


def test_files_that_add_no_test_count_the_rounds_own(pod, local):
    made = pod(CASES_POD | check(f"sh {ROUND_1}/run.sh", fromBase=["cases"]))
    tried = trial(made, local, {"cases/seen": "other"})
    assert (tried.checks.tests, len(tried.notes)) == (["seen"], 2)
    assert run(made, local, tried.checks, {"seen": "1"}).count == (0, 1)


RANDOM = (
    """echo '{"tests": [{"name": "'$(date +%N)'", "status": "passed"}]}' >$LAUNCHPAD_GATE_OUT"""
)


@pytest.mark.parametrize(
    ("files", "reference", "named"),
    [
        (own("echo oops"), None, "(?s)report no test on the base.*oops"),
        (own(RANDOM), None, "different results on the base"),
        (own(reports(one="skipped")), None, "skip every test"),
        (OWN_CHECK, THOROUGH | {"why.txt": ""}, "fail on the reference: 'zq-explains'"),
        ({f"{FOLDER}/check.json": "{}"}, None, "hidden/check.json is not valid"),
    ],
)
def test_the_trial_refuses_checks_that_could_tell_nothing(pod, local, files, reference, named):
    with pytest.raises(Refusal, match=named):
        trial(pod(check(FAIL)), local, files, reference)
