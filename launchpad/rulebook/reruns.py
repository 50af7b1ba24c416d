"""What re-runs prove: a pass, a false claim, or neither (rules 4.6, 4.13, 4.14, 4.19, 4.30)."""

from collections.abc import Iterable, Mapping

from launchpad.rulebook.case import Case, CaseEntry, Outcome

FAILURES_FOR_A_FALSE_CLAIM = 2


def outcome_of(*, passed: bool, transcript_hash: str, attested_hash: str) -> Outcome:
    if not passed:
        return Outcome.FAIL
    return Outcome.PASS if transcript_hash == attested_hash else Outcome.DIFFERS


def compares_programs(rules: str, runner: str) -> bool:
    """Tell whether a round's entries and re-runs state their programs, by its text of the rules."""
    return runner == "local" and "a failure is excused" in rules


def allows_site_reruns(rules: str) -> bool:
    """Tell whether this text of the rules lets judges rely on the site's re-runs."""
    return "may let judges rely on the site's re-runs" in rules


def house_replaces_actions(rules: str) -> bool:
    """Tell whether this text of the rules has the house re-run an entry that Actions does not."""
    return "the house's re-run takes its place" in rules


def is_excused(outcome: Outcome, attested: Mapping[str, str], ran_with: Mapping[str, str]) -> bool:
    """Tell whether this is a failure with other programs than the entry attested."""
    return outcome == Outcome.FAIL and not attested.items() <= ran_with.items()


def is_majority(count: int, out_of: int) -> bool:
    return 2 * count > out_of


def passes(case: Case, entry: CaseEntry) -> bool:
    if not case.ballots:
        deciding = [case.machine_outcome(entry.id)]
    elif len(case.ballots) == 1 and (sole := _usable([case.used_by(*case.ballots).get(entry.id)])):
        deciding = sole
    else:
        deciding = _usable(outcome for outcome, _ in _sources(case, entry.id))
    return entry.claims_pass and is_majority(deciding.count(Outcome.PASS), len(deciding))


def is_false_claim(case: Case, entry: CaseEntry) -> bool:
    outcomes = _usable(outcome for outcome, excused in _sources(case, entry.id) if not excused)
    failures = outcomes.count(Outcome.FAIL)
    return (
        entry.claims_pass
        and failures >= FAILURES_FOR_A_FALSE_CLAIM
        and is_majority(failures, len(outcomes))
    )


def _sources(case: Case, entry: str) -> list[tuple[Outcome | None, bool]]:
    """Return each source's outcome, and whether it is excused. Relying on a run adds no source."""
    runs = [(ballot.reruns.get(entry), entry in ballot.excused) for ballot in case.ballots]
    actions, excused = case.actions.get(entry), entry in case.excused
    if case.site_reruns and _usable([actions]):
        house = case.house_reruns.get(entry), entry in case.house_excused
        return [*runs, (actions, excused), house]
    counts_the_house = case.site_reruns or case.reran_first or actions == Outcome.NO_RUN
    return [*runs, (case.machine_outcome(entry) if counts_the_house else actions, excused)]


def _usable(outcomes: Iterable[Outcome | None]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome and outcome != Outcome.NO_RUN]
