"""What a creator can do about a round that has no ballot (rules 4.19 and 4.21)."""

from accounts.models import Account
from judging.closing import start_house_reruns
from judging.models import SeatState, Verdict
from judging.seats import outstanding_seats, seat_judges
from judging.start import start_judging
from launchpad.errors import Refusal
from launchpad.protocol.records import JudgingHandedBack
from launchpad.rulebook.phases import Phase
from launchpad.times import stamp
from rounds.locking import lock_round, require_creator, require_phase
from rounds.models import Round


def go_on_without_judges(creator: Account, round: Round) -> None:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, Phase.JUDGING, to="go on without judges", rule="4.19")
        seat_judges(chain, round)
        # A round is held open only after its judges' time has run out.
        answered = round.seats.filter(state=SeatState.ANSWERED).exists()
        seated = answered or outstanding_seats().filter(round=round).exists()
        if seated and not (round.panel.held_open and chain.now >= round.deadlines.judges):
            raise Refusal(
                "judges_are_seated",
                f"Round {round} has judges, who have until {stamp(round.deadlines.judges)}.",
                remedy="Wait for them, or shorten the judging with `launchpad pod schedule`.",
                rule="4.19",
            )
        start_house_reruns(chain, round)


def hand_back(creator: Account, round: Round) -> None:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, Phase.RANKING_ALONE, to="be handed back", rule="4.21")
        if round.pod.judges == []:
            raise Refusal(
                "cannot_hand_back",
                f"Round {round} cannot be handed back, because its pod has no judges.",
                remedy="Rank it alone, with `launchpad pick order`.",
                rule="9.4",
            )
        panel = round.panel
        if panel.handed_back or chain.now >= round.deadlines.pick:
            raise Refusal(
                "cannot_hand_back",
                f"Round {round} can be handed back once, before {stamp(round.deadlines.pick)}.",
                remedy="Until then you can rank it alone, with `launchpad pick order`.",
                rule="4.21",
            )
        Verdict.objects.filter(entry__round=round).delete()
        panel.handed_back, panel.case = True, None
        panel.save()
        chain.record(JudgingHandedBack(round=round.number), creator.actor)
        start_judging(chain, round)
