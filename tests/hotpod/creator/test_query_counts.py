"""The lists of judges, creators and admins cost the same for 3 rows as for 1,000."""

from copy import copy

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Bar
from judging.models import Rerun, Verdict
from ledger.models import Job
from rounds.models import Pod

SEAT = "/p/quiz/m/1/judge"


def copies(row, changes):
    """A stored copy of `row` for each dict of changes."""
    rows = [copy(row) for _ in changes]
    for each, change in zip(rows, changes, strict=True):
        each.pk = None
        for name, value in change.items():
            setattr(each, name, value)
    return type(row).objects.bulk_create(rows)


def more_entries(game, numbers):
    entry = game.round.entries.first()
    agents = copies(entry.agent, [{"name": f"agent-{n}"} for n in numbers])
    return copies(entry, [{"agent": agent, "commitment": agent.name} for agent in agents])


def more_rounds(round, numbers):
    pods = copies(Pod.objects.get(slug="quiz"), [{"slug": f"pod-{n}"} for n in numbers])
    rounds = copies(round, [{"pod": pod} for pod in pods])
    copies(round.brief, [{"round": each} for each in rounds])
    return rounds


@pytest.fixture
def assert_level(client):
    def check(account, pages, add_rows):
        client.force_login(account)
        counts = []
        for numbers in (range(3), range(3, 1000)):
            add_rows(numbers)
            counts.append({})
            for page in pages:
                with CaptureQueriesContext(connection) as captured:
                    answer = client.get(page)
                assert (answer.status_code, len(answer.content) < 500_000) == (200, True), page
                counts[-1][page] = len(captured)
        assert counts[0] == counts[1]

    return check


@pytest.mark.slow
def test_a_judges_lists(world, game, assert_level):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha).ballot(judge, alpha=[1, 1])
    round, rerun = game.round, Rerun.objects.get()

    def add_rows(numbers):
        copies(rerun, [{"entry": entry} for entry in more_entries(game, numbers)])
        rounds = more_rounds(round, numbers)
        copies(round.panel, [{"round": each} for each in rounds])
        states = ["seated", "missed"] * len(rounds)
        copies(rerun.seat, [{"round": r, "state": s} for r, s in zip(rounds, states, strict=False)])

    assert_level(judge.account, ["/judge", SEAT, f"{SEAT}/review"], add_rows)


@pytest.mark.slow
def test_a_creators_lists(world, game, assert_level):
    game.play_to_pick()
    world.creator.post("pods/quiz/announcements", {"text": "Hello."}).ok()
    announcement, verdict = game.round.pod.announcements.get(), Verdict.objects.first()

    def add_rows(numbers):
        copies(verdict, [{"entry": entry} for entry in more_entries(game, numbers)])
        copies(announcement, [{} for _ in numbers])
        copies(game.next.round, [{"number": n + 3} for n in numbers if n < 98])

    pages = ["/p/quiz/manage", "/p/quiz/m/1/manage", "/p/quiz/announcements"]
    assert_level(world.creator.account, pages, add_rows)


@pytest.mark.slow
def test_an_admins_lists(world, assert_level):
    round, now = world.launch(brief_hours=5).round, world.now
    bar = Bar(account=world.alpha.account, season=0, cause="quiz/1/alpha", imposed_at=now)
    job = Job(step="try_checks", due_since=now, send_after=now, failures=1)

    def add_rows(numbers):
        copies(job, [{"subject": each.pk} for each in more_rounds(round, numbers)])
        copies(bar, [{} for _ in numbers])

    assert_level(world.admin, ["/operator"], add_rows)
