"""What re-runs prove: a pass, a false claim, or neither (rules 4.1, 4.6, 4.13, 4.14, 4.19)."""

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


def is_excused(outcome: Outcome, attested: Mapping[str, str], ran_with: Mapping[str, str]) -> bool:
    """Tell whether this is a failure with other programs than the entry attested."""
    return outcome == Outcome.FAIL and not attested.items() <= ran_with.items()


def is_majority(count: int, out_of: int) -> bool:
    return 2 * count > out_of


def passes(case: Case, entry: CaseEntry) -> bool:
    judges = _judges_outcomes(case, entry)
    if not case.ballots:
        deciding = [case.machine_outcome(entry.id)]
    elif len(case.ballots) == 1 and judges:
        deciding = judges
    else:
        deciding = judges + _usable([case.actions.get(entry.id)])
    return entry.claims_pass and is_majority(deciding.count(Outcome.PASS), len(deciding))


def is_false_claim(case: Case, entry: CaseEntry) -> bool:
    machine = case.machine_outcome(entry.id) if case.reran_first else case.actions.get(entry.id)
    runs = [(ballot.reruns.get(entry.id), ballot.excused) for ballot in case.ballots]
    runs.append((machine, case.excused))
    outcomes = _usable(outcome for outcome, excused in runs if entry.id not in excused)
    failures = outcomes.count(Outcome.FAIL)
    return (
        entry.claims_pass
        and failures >= FAILURES_FOR_A_FALSE_CLAIM
        and is_majority(failures, len(outcomes))
    )


def _judges_outcomes(case: Case, entry: CaseEntry) -> list[Outcome]:
    return _usable(ballot.reruns.get(entry.id) for ballot in case.ballots)


def _usable(outcomes: Iterable[Outcome | None]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome and outcome != Outcome.NO_RUN]
