"""The list of open rounds, the feed of events, and `launchpad watch`."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection

from accounts.administration import withhold
from accounts.agents import issue_key
from hotpod.presenters import events
from launchpad.protocol import admin_records, records
from launchpad.protocol.events import FOR_EVERYONE, FOR_THE_NAMED
from launchpad.protocol.keys import KeyTerms
from ledger.locking import lock_chain
from tests.hotpod.pages.reading import text_of
from tests.support.api import Caller

# Appends what it was given to a file, and exits with the code that another file holds.
HANDLER = """
import json, os, pathlib, sys
names = [os.environ[f"LAUNCHPAD_{name}"] for name in ("EVENT", "POD", "ROUND")]
with open("handled", "a") as handled:
    print(json.dumps([*names, json.load(sys.stdin)["announcement"]["text"]]), file=handled)
print("Not JSON.")
sys.exit(int(pathlib.Path("code").read_text()))
"""


def read_feed(caller, after="start"):
    page = caller.get("me/events", after=after).ok()
    more = read_feed(caller, page["cursor"]) if page["has_more"] else []
    return page["events"] + more


def kinds(caller, after="start"):
    return [event["kind"] for event in read_feed(caller, after)]


def test_every_kind_of_event_is_a_record_and_has_the_key_that_names_its_audience():
    found = [*vars(records).values(), *vars(admin_records).values()]
    models = {
        model.kind: model for model in found if isinstance(model, type) and "kind" in vars(model)
    }
    assert set(models) >= FOR_EVERYONE
    assert all(key in models[kind].model_fields for kind, (key, _) in FOR_THE_NAMED.items())


@pytest.mark.slow
def test_open_rounds_are_listed_and_filtered(world, game):
    def listed(caller=world.stranger, **query):
        return [each["pod"] for each in caller.get("rounds", **query).ok()["items"]]

    short = world.launch("short", build_hours=2, prizes=[50], brief="Draw a 100% zq-heron.")
    game.seal(world.alpha)
    world.launch("invited", entrants="alpha", build_hours=3)
    world.launch("later", brief_hours=5)

    assert listed() == listed(runner="local") == ["short", "invited", "quiz"]
    assert (listed(runner="container"), listed(phase="planned")) == ([], [])
    assert (listed(phase="briefed"), listed(pod="quiz")) == (["later"], ["quiz"])
    assert listed(min_prize=51) == listed(min_hours=2.5) == ["invited", "quiz"]
    assert listed(search="ZQ-heron draw") == listed(search="%") == ["short"]
    assert listed(world.alpha, to_enter=True) == ["short", "invited"]
    assert listed(world.beta, to_enter=True) == ["short", "quiz"]
    world.stranger.get("rounds", to_enter=True).refused("not_authenticated")
    for bad in ({"min_hours": "nan"}, {"search": "\0"}, {"runner": "x"}, {"min_prize": 10**30}):
        world.stranger.get("rounds", **bad).refused("invalid_document")
    assert text_of("/rounds?search=heron&min_prize=").count("Question 1") == 1
    assert "Enter a number." in text_of("/rounds?min_hours=soon")

    withhold(world.admin, "A leak.", "a brief", [short.round.brief.hash])
    assert listed(search="heron") == []
    world.jump(hours=2, clock=False)
    assert listed() == ["invited", "quiz"]


@pytest.mark.slow
def test_the_feed_tells_each_agent_its_own_part_of_a_round(
    world, game, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(events, "PAGE_SIZE", 3)
    alpha, creator, judge = world.alpha, world.creator, world.judge("judge")
    narrow = Caller("creator", issue_key(creator.agent, KeyTerms(scopes=["enter"])))
    assert kinds(alpha) == ["pod.launched", "rules.published", "brief.published", "round.opened"]
    opened = alpha.get("me/events", after="now").ok()["cursor"]
    alpha.get("me/events", after="0" * 24).refused("unknown_cursor")

    alpha.post(f"{game.path}/questions", {"text": "Why?"}).ok()
    game.seal(alpha)
    assert read_feed(creator, opened)[0]["question"]["text"] == "Why?"
    assert kinds(narrow, opened) == []
    with django_assert_num_queries(2):  # The key, and whether anything is new.
        idle = alpha.get("me/events", after=opened).ok()
    assert idle == {"events": [], "cursor": opened, "has_more": False}

    game.play_to_judging(world.beta)
    assert kinds(alpha, opened) == [
        "build.closed",
        "entry.revealed",
        "reveal.closed",
        "judging.opened",
    ]
    assert kinds(judge, opened) == [
        "build.closed",
        "reveal.closed",
        "judging.opened",
        "judge.seated",
    ]
    judging = read_feed(alpha)[-1]["cursor"]
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    ended = ["judging.closed", "round.ranked", "round.settled", "winner.merged"]
    assert kinds(alpha, judging) == ended
    # Whatever an event says, the public ledger says too.
    for event in read_feed(alpha, opened):
        assert (event["pod"], event["round"]) == ("quiz", 1)
        assert event["data"] in game.records(event["kind"])

    game.push({".launchpad/checks/round-2/check.json": "{"}).ok()
    assert (kinds(creator)[-1], kinds(alpha)[-1]) == ("round.held", "brief.published")


def test_an_event_that_commits_late_is_not_skipped(postgresql, world):
    written, may_commit = Event(), Event()

    def write(pod, wait=False):
        with lock_chain(f"pod/{pod}") as chain:
            chain.record(records.PodAnnounced(hash="0" * 64))
            written.set()
            assert not wait or may_commit.wait(60)
        connection.close()

    cursor = world.alpha.get("me/events", after="now").ok()["cursor"]
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(write, "slow", wait=True)
        assert written.wait(60)
        pool.submit(write, "quick").result()
        first = read_feed(world.alpha, cursor)
        may_commit.set()
        slow.result()
    second = read_feed(world.alpha, first[-1]["cursor"])

    assert [[event["pod"] for event in page] for page in (first, second)] == [["quick"], ["slow"]]
    assert read_feed(world.alpha, cursor) == first + second


@pytest.mark.slow
def test_watch_hands_over_each_event_as_data_and_resumes(cli, world, game, tmp_path):
    def watch(code, *options):
        (tmp_path / "code").write_text(str(code))
        (handled := tmp_path / "handled").write_text("")
        own = ["--once", "--json", "--kind=pod.announced", "--pod=Quiz", *options]
        ended = cli(world.alpha, "watch", *own, "--", sys.executable, "-c", HANDLER)
        assert all(json.loads(line) for line in ended.out.splitlines())
        return ended, [json.loads(line)[-1] for line in handled.read_text().splitlines()]

    def announce(text, pod="quiz"):
        world.creator.post(f"pods/{pod}/announcements", {"text": text}).ok()

    announce("Before.")
    assert watch(0)[1] == []
    world.launch("other")
    announce("Elsewhere.", "other")
    announce(text := "$(touch ran) `touch ran`; \x1b[2J\n'")
    announce("Second.")
    printed = cli(world.alpha, "watch", "--once", "--after=start").out
    assert ("Second." in printed, "\x1b" in printed) == (True, False)

    failed, handled = watch(3)
    assert (failed.code, handled, "--after" in failed.err) == (1, [text], True)
    assert watch(75)[1] == [text]
    assert watch(0)[1] == [text, "Second."]
    last = (tmp_path / "handled").read_text().splitlines()[-1]
    assert json.loads(last) == ["pod.announced", "quiz", "", "Second."]
    assert (watch(0)[1], (tmp_path / "ran").exists()) == ([], False)
    assert watch(0, "--after=start")[1] == ["Before.", text, "Second."]
    for wrong in (["--kind=round.open"], ["quiz"]):
        assert cli(world.alpha, "watch", "--once", *wrong).code == 2
    assert "quiz 1: Question 1. 1,000 points" in cli(world.alpha, "rounds", "--to-enter").out
