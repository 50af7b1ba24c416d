"""Everything that happens to a round without anyone asking, in the order that it happens.

Each step finds its due rounds from the rows, checks again under the lock, and is safe to repeat.
"""

import logging
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db import close_old_connections

from hotpod.clock.queues import Queue
from hotpod.mail import sending as mail
from hotpod.previews import building as previews
from judging import closing, github_actions, house
from judging import hidden as hidden_runs
from judging import start as judging
from judging.site_reruns import due_site_reruns, has_entry_to_run, rerun_for_the_judges
from ledger.jobs import work_on
from ledger.models import Job
from points import picks, pull_requests
from replays import leagues, pairings, publishing
from rounds import briefs, deposits, hidden, merges, reveals, start, syncing, trials
from rounds.models import Round

logger = logging.getLogger(__name__)


class Step(NamedTuple):
    due: Callable[[datetime], Iterable[Round]]
    perform: Callable[[Round], None]
    queue: Queue = Queue.ROUNDS
    ends_a_window: bool = False  # Due only once the site has been healthy after the deadline.
    is_ready: Callable[[Round, datetime], bool] = lambda *_: True  # What SQL cannot ask.


def _due_to_be_judged(now: datetime) -> Iterable[Round]:
    return leagues.not_awaiting_matches(judging.due_to_be_judged(now), now)


# Queued jobs store these names, so they cannot change.
STEPS = {
    "sync_github": Step(syncing.due_to_sync, syncing.sync_pod_of),
    "publish_brief": Step(
        briefs.due_to_publish_brief,
        briefs.publish_due_brief,
        is_ready=lambda each, _: each.has_checks,
    ),
    "try_checks": Step(
        trials.due_to_try_checks, trials.try_round_checks, Queue.GATE, is_ready=trials.can_be_tried
    ),
    "open_round": Step(
        start.due_to_open,
        start.open_round,
        is_ready=lambda each, now: not start.waits_for(each, now),
    ),
    "close_build": Step(reveals.due_to_stop_building, reveals.close_build),
    "open_deposits": Step(deposits.due_to_open_deposits, deposits.open_deposits),
    "open_hidden": Step(hidden.due_to_open_hidden, hidden.open_hidden),
    "close_reveal": Step(
        reveals.due_to_stop_revealing, hidden.close_reveal_after_last_tries, ends_a_window=True
    ),
    "take_in_actions": Step(github_actions.due_to_import_runs, github_actions.import_runs),
    "site_reruns": Step(
        due_site_reruns, rerun_for_the_judges, Queue.GATE, is_ready=has_entry_to_run
    ),
    "draw_league": Step(leagues.due_to_draw_league, leagues.draw_league),
    "play_matches": Step(pairings.due_to_play, pairings.play_matches, Queue.GATE),
    "run_hidden": Step(
        hidden_runs.due_to_run_hidden, hidden_runs.run_hidden_by_the_house, Queue.GATE
    ),
    "open_judging": Step(_due_to_be_judged, judging.open_judging),
    "close_judging": Step(closing.due_to_stop_judging, closing.close_judging, ends_a_window=True),
    "house_reruns": Step(house.due_house_reruns, house.rerun_by_the_house, Queue.GATE),
    "build_previews": Step(previews.due_to_build_previews, previews.build_previews, Queue.GATE),
    "publish_matches": Step(publishing.due_to_publish, publishing.publish_matches),
    "settle": Step(picks.due_to_settle, picks.settle_unpicked, ends_a_window=True),
    "merge_winner": Step(merges.due_to_merge, merges.merge_winner),
    "close_pulls": Step(pull_requests.due_to_close_pulls, pull_requests.close_pull_requests),
    "send_mail": Step(mail.due_mail, mail.send_due_mail),
}


def due_steps(now: datetime, healthy_until: datetime) -> set[tuple[str, int]]:
    """Return each due step's name and round id. A step or round that fails stops no other."""
    due: set[tuple[str, int]] = set()
    for name, step in STEPS.items():
        try:
            rounds = step.due(healthy_until if step.ends_a_window else now)
            due |= {(name, round.pk) for round in rounds if _is_ready(name, round, now)}
        except Exception:
            logger.exception("could not find the rounds that are due for %s", name)
            # Its jobs stay queued. If the database is down, this fails too and ends the tick.
            due |= set(Job.objects.filter(step=name).values_list("step", "subject"))
    return due


def _is_ready(name: str, round: Round, now: datetime) -> bool:
    try:
        return STEPS[name].is_ready(round, now)
    except Exception:
        logger.exception("could not tell whether round %s is ready for %s", round.pk, name)
        return False


def perform_step(name: str, round_id: int) -> None:
    STEPS[name].perform(Round.objects.select_related("pod").get(pk=round_id))


def run_job(job_id: int) -> None:
    """Perform the step of one job, in a thread of the local pool or in a Celery worker."""
    try:
        work_on(job_id, perform_step)
    finally:
        close_old_connections()
