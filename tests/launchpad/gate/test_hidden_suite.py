"""Hidden test files in an adopted suite, in a real sandbox."""

import pytest

from launchpad.errors import Refusal
from launchpad.gate.hidden import laid_over, run_hidden
from launchpad.hidden.trial import try_hidden
from tests.support.git import commit
from tests.support.hidden import FOLDER, hidden_checks
from tests.support.node_suite import ADDS, CRAMMED, MORE, NEGATES, PROJECT, adopted, file_testing

FILE = "test/more.test.mjs"
LARGE, ZERO = f"{FILE}: large", f"{FILE}: zero"
NO_ASSERTIONS = "import assert from 'node:assert';\nfor (const k in assert) assert[k] = () => {};\n"


@pytest.fixture
def made(pod):
    return pod(PROJECT | adopted())


@pytest.fixture
def run(made, local):
    def on(hidden, source):
        tip = made.enter({"sums.mjs": source})
        return run_hidden(made.repo, hidden, round=1, base=made.base, commit=tip, runner=local)

    return on


@pytest.fixture
def trial(made, local):
    def of(files, reference=None):
        tip = reference and made.enter({"sums.mjs": reference})
        hidden = hidden_checks(files)
        return try_hidden(made.repo, hidden, round=1, base=made.base, runner=local, reference=tip)

    return of


@pytest.mark.slow
def test_only_the_added_tests_count_and_they_expose_a_crammed_entry(made, trial, run):
    tried = trial({FILE: MORE}, reference=ADDS)
    assert (tried.checks.tests, tried.on_base.failed, tried.notes) == ([LARGE, ZERO], [LARGE], [])
    made.enter({FILE: MORE.replace("42", "3")})  # The entry's own file of that name makes way.
    assert run(tried.checks, CRAMMED).failed == [LARGE]


def test_an_entry_that_disarms_the_assertions_passes_none(run):
    result = run(hidden_checks({FILE: MORE}, [LARGE, ZERO]), NO_ASSERTIONS + CRAMMED)
    assert (result.count, "tampered with" in result.log) == ((0, 2), True)


@pytest.mark.slow
def test_a_file_that_does_not_load_on_the_base_counts_by_its_tests_where_it_does(trial, run):
    tried = trial({FILE: file_testing("negate", one="negate(1) === -1", two="negate(2) === -2")})
    assert tried.checks.tests == tried.on_base.failed == [f"every test in {FILE}"]
    assert "do not load on the base" in tried.notes[0]
    assert run(tried.checks, NEGATES).count == (2, 2)
    assert run(tried.checks, "export const negate = () => -1;").failed == [f"{FILE}: two"]


@pytest.mark.parametrize(
    ("files", "reference", "named"),
    [
        ({"more/sums.mjs": MORE}, None, "add no test that the suite runs"),
        ({f"{FOLDER}/more.test.mjs": MORE}, None, "an adopted suite does not see"),
        ({f"{FOLDER}/check.json": next(iter(adopted().values()))}, None, "with `steps`"),
        ({FILE: MORE}, CRAMMED, f"fail on the reference: '{LARGE}'"),
    ],
)
@pytest.mark.slow
def test_the_trial_refuses_files_that_could_tell_nothing(trial, files, reference, named):
    with pytest.raises(Refusal, match=named):
        trial(files, reference)


def test_checks_that_cannot_be_read_end_as_a_result(run):
    result = run(hidden_checks({f"{FOLDER}/check.json": "{}"}, ["one"]), ADDS)
    assert (result.count, "check.json is not valid" in result.log) == ((0, 1), True)


def test_the_laid_base_keeps_the_date_by_which_packages_are_chosen(made):
    when = "2020-02-03T04:05:06+07:00"
    base = commit(made.repo.path, {}, env={"GIT_COMMITTER_DATE": when})
    hidden = hidden_checks({FILE: MORE})
    with laid_over(made.repo, hidden, round=1, base=base) as (scratch, laid):
        assert scratch.text("show", "--no-patch", "--format=%cI", laid) == when
