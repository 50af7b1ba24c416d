"""Everything that happens to a round without anyone asking, in the order that it happens.

Each step finds its due rounds from the rows, checks again under the lock, and is safe to repeat.
"""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from hotpod.clock.queues import Queue
from hotpod.mail import sending as mail
from judging import actions, closing, house
from judging import hidden as hidden_runs
from judging import start as judging
from launchpad.rulebook.phases import ENDED, UNOPENED, Phase
from points import picks, pull_requests
from replays import leagues, pairings, publishing
from replays.models import UNBLINDED
from rounds import briefs, deposits, hidden, merges, reveals, start, syncing, trials
from rounds.models import Round


class Step(NamedTuple):
    phases: Collection[Phase]  # While no round is in one of these, `due` is not even asked.
    due: Callable[[datetime], Iterable[Round]]
    perform: Callable[[Round], None]
    queue: Queue = Queue.ROUNDS
    ends_a_window: bool = False  # Due only once the site has been seen well after the deadline.


def _due_to_be_judged(now: datetime) -> Iterable[Round]:
    return leagues.not_awaiting_matches(judging.due_to_be_judged(now), now)


ANY = set(Phase)
PAST_BUILDING = ANY - {*UNOPENED, Phase.BUILDING}

STEPS = {
    "sync_github": Step(ANY, syncing.due_a_sync, syncing.sync_pod_of),
    "publish_brief": Step([Phase.PLANNED], briefs.due_a_brief, briefs.publish_due_brief),
    "try_checks": Step([Phase.BRIEFED], trials.due_a_trial, trials.try_round_checks, Queue.GATE),
    "open_round": Step([Phase.BRIEFED], start.due_to_open, start.open_round),
    "close_build": Step([Phase.BUILDING], reveals.due_to_stop_building, reveals.close_build),
    "open_deposits": Step([Phase.REVEALING], deposits.due_to_open_deposits, deposits.open_deposits),
    "open_hidden": Step([Phase.REVEALING], hidden.due_to_open_hidden, hidden.open_hidden),
    "close_reveal": Step(
        [Phase.REVEALING],
        reveals.due_to_stop_revealing,
        hidden.close_reveal_after_last_tries,
        ends_a_window=True,
    ),
    "take_in_actions": Step(
        PAST_BUILDING, actions.due_a_look_at_actions, actions.take_in_actions_runs
    ),
    "draw_league": Step([Phase.REVEALED], leagues.due_a_league, leagues.draw_league),
    "play_matches": Step(PAST_BUILDING, pairings.due_to_play, pairings.play_matches, Queue.GATE),
    "run_hidden": Step(
        PAST_BUILDING,
        hidden_runs.due_to_run_hidden,
        hidden_runs.run_hidden_by_the_house,
        Queue.GATE,
    ),
    "open_judging": Step([Phase.REVEALED], _due_to_be_judged, judging.open_judging),
    "close_judging": Step(
        [Phase.JUDGING], closing.due_to_stop_judging, closing.close_judging, ends_a_window=True
    ),
    "house_reruns": Step(
        PAST_BUILDING, house.due_house_reruns, house.rerun_by_the_house, Queue.GATE
    ),
    "publish_matches": Step(UNBLINDED, publishing.due_to_publish, publishing.publish_matches),
    "settle": Step(
        [Phase.REVEALED, *picks.AWAITING_PICK],
        picks.due_to_settle,
        picks.settle_unpicked,
        ends_a_window=True,
    ),
    "merge_winner": Step([Phase.SETTLED], merges.due_a_merge, merges.merge_winner),
    "close_pulls": Step(ENDED, pull_requests.due_to_close_pulls, pull_requests.close_pull_requests),
    "send_mail": Step(ANY, mail.due_mail, mail.send_due_mail),
}


def due_steps(now: datetime, healthy_until: datetime) -> set[tuple[str, int]]:
    present = set(Round.objects.order_by().values_list("phase", flat=True).distinct())
    return {
        (name, round.pk)
        for name, step in STEPS.items()
        if not present.isdisjoint(step.phases)
        for round in step.due(healthy_until if step.ends_a_window else now)
    }


def perform_step(name: str, round_id: int) -> None:
    STEPS[name].perform(Round.objects.select_related("pod").get(pk=round_id))
