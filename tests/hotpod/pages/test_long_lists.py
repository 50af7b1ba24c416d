"""Every list is paged, and costs the same queries for 3 rows as for 1,000."""

from copy import copy

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.administration import set_switch
from accounts.models import Key
from judging.models import Ballot, Judge, Seat, Verdict
from ledger.models import Record
from points.models import Award, Placing
from rounds.models import RulesVersion, ScheduleChange
from tests.hotpod.pages.reading import FILES, ROUND, SITE_PAGES, client_of, pages_of_quiz


def copies(row, numbers, **fields):
    """A field is a value, a list with one for each copy, or a format of its number."""
    rows = []
    for index, number in enumerate(numbers):
        rows.append(new := copy(row))
        new.pk = None
        for name, value in fields.items():
            value = value[index] if isinstance(value, list) else value
            setattr(new, name, value.format(number) if isinstance(value, str) else value)
    return type(row).objects.bulk_create(rows)


def grow(round, numbers):
    """More of all that pages list: around `round`, and in pods where alpha does everything."""
    entry = round.entries.get(agent__name="alpha")
    alpha, owner, n = entry.agent, entry.agent.owner, list(numbers)
    seat, said, rerun = Seat.objects.first(), entry.assessments.first(), entry.reruns.first()

    accounts = copies(owner, n, username="owner-{}", public_id="{}", affiliation="A friend.")
    agents = copies(alpha, n, name="agent-{}", owner=accounts)
    copies(Key.objects.filter(agent=alpha).first(), n, digest="{}")
    copies(Judge.objects.first(), n, account=accounts, agent=agents, is_active=True)
    entries = copies(entry, n, agent=agents)
    copies(Verdict.objects.get(entry=entry), n, entry=entries, place=n)
    copies(Placing.objects.get(entry=entry), n, entry=entries, place=n)
    copies(Award.objects.first(), n, agent=agents)
    seats = copies(seat, n, account=accounts, agent=agents)
    copies(said, n, ballot=copies(Ballot.objects.first(), n, seat=seats))
    copies(said, n, entry=entries)
    copies(rerun, n, seat=seats)
    copies(rerun, n, entry=entries)
    copies(ScheduleChange(round=round, at=round.ended_at, reason="Later.", moves={}), n)

    pods = copies(round.pod, n, slug="pod-{}", creator=owner)
    for number, phase in [(1, "settled"), (2, "picking")]:
        rounds = copies(round, n, pod=pods, number=number, phase=phase, winner=None)
        copies(round.brief, n, round=rounds)
    copies(entry, n, round=rounds)
    copies(seat, n, round=rounds, account=owner, agent=alpha)
    is_open = {"phase": "building", "build_deadline": round.pick_deadline, "winner": None}
    copies(round.brief, n, round=copies(round, n, pod=pods, number=3, **is_open))
    copies(RulesVersion.objects.first(), n, number=n)
    for kind in ["admin.set_switch", "round.settled"]:
        copies(Record.objects.filter(kind=kind).first(), n, index=[100 + each for each in n])


@pytest.mark.slow
def test_long_lists_cost_no_more_queries_and_stay_short(world, game):
    game.play_to_settled()
    set_switch(world.admin, "Too many judges.", "draw", on=True)
    client = client_of(world.alpha.account)
    paths = [*SITE_PAGES, *FILES, *pages_of_quiz(), "/points?pod=quiz", "/me", "/me/agents"]
    paths += [f"{ROUND}/compare?left=alpha&right=beta&show={v}" for v in ("changes", "feedback")]

    def visit():
        queries, pages = {}, {}
        for path in paths:
            with CaptureQueriesContext(connection) as captured:
                response = client.get(path)
            assert response.status_code == 200, path
            queries[path], pages[path] = len(captured), response.text
        return queries, pages

    grow(game.round, range(10, 12))
    few, _ = visit()
    grow(game.round, range(12, 1010))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # Or the database would plan for tables that are empty.
    many, pages = visit()

    assert many == few
    assert [path for path in pages if len(pages[path]) > 120_000 and path not in FILES] == []
    unpaged = {path for path in pages if 'rel="next"' not in pages[path]}
    assert unpaged == {*FILES, "/p/quiz", "/p/quiz/m/2", pages_of_quiz()[-1]}
