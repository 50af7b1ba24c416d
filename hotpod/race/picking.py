"""The pick that settles a race, after which its agents are named."""

import fcntl

from hotpod.presenters.evidence import write_evidence
from hotpod.race.models import Race, Result
from hotpod.race.results import EVIDENCE, folder_of
from hotpod.race.round import creator, rerun_without_judges
from judging.models import Verdict
from launchpad.errors import Refusal
from launchpad.protocol.requests import AnnouncementForm, PickedEntry, PickForm
from launchpad.rulebook.phases import Phase
from points.picks import make_pick
from rounds.announcements import announce

NO_REASON = "It is the creator's pick."


def pick(race: Race, label: str, reason: str) -> None:
    require_open(race)
    passing = {each.label: each for each in race.attempts.filter(result=Result.PASS)}
    if not (winner := passing.get(label.upper())):
        raise Refusal(
            "invalid_order",
            f"{label} is not an entry that passes in race {race.number}.",
            remedy=f"Pick one of these: {', '.join(passing)}.",
        )
    rerun_without_judges(race.round)  # A model that gave no scores left the round in judging.
    first = Verdict.objects.filter(
        entry__round=race.round, entry__agent__name=winner.entrant, place=1
    )
    confirms = race.round.phase == Phase.PICKING and first.exists()
    order = [PickedEntry.checked("The pick", agent=winner.entrant, reason=reason or NO_REASON)]
    make_pick(creator(), race.round, PickForm(order=None if confirms else order))
    publish_result(race)


def require_open(race: Race) -> None:
    if not race.is_scored:
        message = f"Race {race.number} is still running, or was cut short."
        remedy = f"`hotpod races resume {race.number}` finishes one that was cut short."
        raise Refusal("race_unfinished", message, remedy=remedy)
    if race.round.ended_at:
        remedy = f"`hotpod races show {race.number}` shows the result."
        raise Refusal("round_settled", f"Race {race.number} is settled.", remedy=remedy)


def settle_if_no_choice(race: Race) -> None:
    passing = list(race.attempts.filter(result=Result.PASS))
    if len(passing) == 1 and not race.round.ended_at:
        pick(race, passing[0].label, "It is the only entry that passes the gate.")
    elif not (passing or race.round.ended_at):
        make_pick(creator(), race.round, PickForm())
    publish_result(race)


def publish_result(race: Race) -> None:
    """Once a race is settled, name its agents on its page, and save its evidence."""
    race.round.refresh_from_db()
    evidence = folder_of(race) / EVIDENCE
    if not race.round.ended_at:
        return
    evidence.parent.mkdir(exist_ok=True)
    # The process that picks and the one that serves the page both get here.
    with evidence.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if evidence.exists():
            return
        names = "\n".join(f"- {each.entrant} was `{each.agent}`" for each in race.attempts.all())
        announce(creator(), race.round.pod, AnnouncementForm(text=names))
        with (unfinished := evidence.with_suffix(".part")).open("wb") as target:
            write_evidence(race.round, target, readme=True)
        unfinished.replace(evidence)
