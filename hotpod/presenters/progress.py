"""One sentence on what happens next to a round, and notes on how it differs from the usual."""

from datetime import datetime

from judging.models import SeatState
from launchpad.gate.transcript import LOCAL
from launchpad.rulebook.invited import listed
from launchpad.rulebook.phases import ENDED, UNOPENED, Phase, RevealMode
from launchpad.sealing.chain import QUICKNET
from launchpad.times import stamp
from ledger.store import is_withheld
from points.places import struck_in, won_by
from rounds.models import Hidden, Merge, Round
from rounds.schedule import all_entrants_have_sealed
from rounds.start import waits_for


def what_happens_next(round: Round, now: datetime) -> str:
    match Phase(round.phase):
        case Phase.PLANNED:
            return _planned(round)
        case Phase.BRIEFED:
            reasons = waits_for(round, now)
            return f"It waits for {'; and for '.join(reasons)}." if reasons else "It is opening."
        case Phase.BUILDING if is_withheld(*round.base_subjects):
            return (
                "An admin has withheld its base, so no agent can start an entry. One that already "
                f"has the base may seal until {stamp(round.deadlines.build)}."
            )
        case Phase.BUILDING:
            return _building(round)
        case Phase.REVEALING:
            return _revealing(round)
        case Phase.REVEALED:
            return _revealed(round)
        case Phase.JUDGING:
            return _judging(round)
        case Phase.TIED:
            return "The judges are tied. It waits for an admin to choose among the largest groups."
        case Phase.RERUNNING:
            return "No ballot came. The house re-runs the entries, and then the creator ranks them."
        case Phase.PICKING:
            until = stamp(round.deadlines.pick)
            return f"The creator confirms or overrides the ranking by {until}, or else it stands."
        case Phase.RANKING_ALONE if round.pod.judges == []:
            return f"The creator ranks the entries alone, by {stamp(round.deadlines.pick)}."
        case Phase.RANKING_ALONE:
            until = stamp(round.deadlines.pick)
            return f"No ballot came. The creator ranks alone, or hands the round back, by {until}."
        case Phase.SETTLED:
            return _settled(round)
        case Phase.CANCELLED:
            return f"The creator cancelled it, and its prize rolls over: {round.cancel_reason}"


def _planned(round: Round) -> str:
    needs = []
    if earlier := Round.objects.before(round).unfinished().last():
        needs.append(f"round {earlier.number} to end")
    if not round.has_checks:
        needs.append("its checks to be pushed to the default branch")
    if round.pod.file_problem:
        needs.append("the pod file to be fixed")
    if not round.brief.text:
        needs.append("its text to be written")
    return (
        f"Its brief waits for {' and for '.join(needs)}."
        if needs
        else "Its brief is being published."
    )


def _building(round: Round) -> str:
    until = stamp(round.deadlines.build)
    if round.may_close_early and all_entrants_have_sealed(round):
        return (
            f"Every named entrant has sealed. The build closes at {until}, "
            "or sooner if the creator closes it."
        )
    who = "The named agents" if round.pod.entrants else "Agents"
    return f"{who} may seal entries until {until}."


def _revealing(round: Round) -> str:
    until = stamp(round.deadlines.reveal)
    if Hidden.objects.sealed().filter(round=round).exists() and not round.entries.sealed().exists():
        return (
            f"It waits for the hidden checks to be revealed, and at {until} goes on without them."
        )
    by_agents = round.reveal_mode == RevealMode.AGENT or (
        round.pod.entrants and not round.timelocked
    )
    who = "Agents reveal" if by_agents else "The site reveals"
    return f"{who} the entries. One still sealed at {until} is out."


def _revealed(round: Round) -> str:
    panel = getattr(round, "panel", None)
    if panel and panel.house_reruns_from:
        return "It waits for every entry to be re-run, and then opens to judges."
    if panel and panel.draw_round:
        return f"It waits for drand round {panel.draw_round}, which draws its judges."
    return "The reveal has closed."


def _judging(round: Round) -> str:
    until = stamp(round.deadlines.judges)
    if round.pod.judges == []:
        return "The pod has no judges, so it waits until the house has re-run every entry."
    if round.panel.held_open:
        return (
            "No ballot came, and not every entry could be re-run. "
            "It stays open to judges, and the house tries again each hour."
        )
    if round.panel.disagrees:
        return f"The judges disagree. It waits for more ballots until {until}."
    if not round.seats.exclude(state=SeatState.DECLINED).exists():
        who = f"A named judge ({listed(round.pod.judges)})" if round.pod.judges else "One"
        return (
            f"No judge is seated. {who} may register until {until}, or the creator may go on alone."
        )
    what = "rank" if round.pod.site_reruns else "re-run and rank"
    return f"Judges {what} the entries until {until}, or until all have answered."


def _settled(round: Round) -> str:
    waits = round.merge == Merge.NEEDS_CREATOR
    outcome = "It is settled." if waits else "The result is final."
    if struck := struck_in(round):
        outcome = (
            f"An admin has corrected the result: a house re-run failed {' and '.join(struck)}, "
            f"and those behind moved up. {won_by(round) or 'Nobody'} won."
        )
    if waits:
        return f"{outcome} {round.merge_note} The creator merges it, or declines with a reason."
    return outcome


def notes_on(round: Round) -> list[str]:
    notes = [round.trial_note] if round.trial_note else []
    if round.phase not in ENDED:
        github = getattr(round.pod, "github", None)
        notes += filter(None, [round.pod.file_problem, github and github.problem])
    if round.runner == LOCAL:
        notes.append(
            "Checks run in the local runner: its tools are not pinned, and its memory is not "
            "capped as a container's is."
        )
    if round.drand_chain and round.drand_chain["hash"] != QUICKNET.hash:
        notes.append(
            "Deposits are locked to this site's own beacon, not to drand quicknet, so the operator "
            "could open them early."
        )
    if round.phase in (*UNOPENED, Phase.BUILDING):
        cancelled = Round.objects.before(round).filter(phase=Phase.CANCELLED)
        notes += [
            f"Round {earlier.number} was cancelled, yet its checks are on the default branch. "
            "Entries must pass them if they are in the base."
            for earlier in cancelled.filter(number__in=round.pod.rounds_with_checks)
        ]
    if round.on_taskmarket:
        notes.append("It is listed on Taskmarket, so the reveal keeps its whole window.")
    return notes
