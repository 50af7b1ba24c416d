"""What a judge's pages hold and withhold, without a browser."""

import base64
import re
from html import unescape

import pytest

from accounts.administration import set_suspended, withhold
from hotpod.pages.judge.panes import PANES
from judging.models import Ballot
from launchpad.rulebook.case import RankingMethod
from rounds.models import Pod
from rounds.rules_versions import set_ranking_method
from tests.support.final_acts import shown_in
from tests.support.game import DEFECT

SEAT = "/p/quiz/m/1/judge"
MARKER = "zq-marker"
PNG = b"\x89PNG\r\n\x1a\n and so on"
SCRIPT = b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"


@pytest.fixture
def judge(world, client):
    judge = world.judge("judge")
    client.force_login(judge.account)
    return judge


def rerun_with(game, judge, agent, log="", **artifacts):
    encoded = {name: base64.urlsafe_b64encode(data).decode() for name, data in artifacts.items()}
    logs = [{"round": 1, "name": "round-1", "reason": "", "text": log}]
    game.rerun(judge, game.packet(judge)[agent], logs=logs, artifacts=encoded).ok()


def file_ids(client):
    listing = client.get(f"{SEAT}/A/files").text
    found = re.findall(r'href="file\?id=(\w+)">([^<]*)<', listing)
    return {unescape(path): key for key, path in found}


@pytest.mark.slow
@pytest.mark.rule("4.5")
def test_no_page_names_an_author_or_follows_a_link(world, game, judge, client, tmp_path):
    (outside := tmp_path / "outside.txt").write_text(MARKER)
    checkout = game.checkout()
    (checkout.path / "link").symlink_to(outside)
    author = {"GIT_AUTHOR_NAME": MARKER, "GIT_COMMITTER_EMAIL": f"{MARKER}@example.com"}
    work = game.seal(world.agent(MARKER), checkout=checkout, message=MARKER, env=author)
    game.pass_deadline("build")
    seen = [client.get(SEAT).text]
    rerun_with(game, judge, MARKER)

    link = file_ids(client)["link"]
    assert client.get(f"{SEAT}/A/raw?id={link}").text == str(outside)
    assert client.get(f"{SEAT}/A/raw?id={work.opening.header.commit}").status_code == 404
    pages = ["/judge", SEAT, f"{SEAT}/draft", f"{SEAT}/review"]
    pages += [f"{SEAT}/A/{pane}?id={link}" for pane in PANES]
    answers = [client.get(page) for page in pages]
    assert {answer.status_code for answer in answers} == {200}

    withhold(world.admin, f"{MARKER} leaked a key.", "an entry", [game.round.entries.get().bundle])
    answers += [client.get(f"{SEAT}/A/changes"), client.get(f"{SEAT}/A/raw?id={link}")]
    assert all("An admin has withheld this content." in answer.text for answer in answers[-2:])
    everything = "".join(seen + [answer.text for answer in answers])
    assert MARKER not in everything
    assert not re.search(r'href="[^"]*/m/1(/e/[^"]*)?"', everything)


@pytest.mark.rule("7.4")
def test_a_withheld_base_shows_through_no_entry(world, game, judge, client):
    game.play_to_judging(world.alpha)
    readme = file_ids(client)["README.md"]
    withhold(world.admin, "It holds a key.", "a base", [game.round.base_bundle])
    for page in ("changes", "files", "file", "raw"):
        assert "An admin has withheld" in client.get(f"{SEAT}/A/{page}?id={readme}").text


@pytest.mark.slow
def test_lines_that_reach_into_the_tests_come_before_the_diff(world, game, judge, client):
    game.seal(world.alpha, {"a.txt": "first by name", "z.py": "x = 1\nimport pytest  # <b>\n"})
    game.play_to_judging(world.beta)
    pages = {
        agent: client.get(f"{SEAT}/{entry['label']}/changes").text
        for agent, entry in game.packet(judge).items()
    }
    first, _, rest = pages["alpha"].partition("All changes")
    assert "<code>z.py</code> reaches into the test framework" in first
    assert ('data-line="2"' in first, "&lt;b&gt;" in first, "a.txt" in first) == (True, True, False)
    assert "a.txt" in rest
    assert "Read these first" not in pages["beta"]


@pytest.mark.slow
def test_only_raster_images_are_shown_and_big_files_are_not(world, game, judge, client):
    files = {"a.png": PNG, "fake.png": SCRIPT, "a.svg": SCRIPT, "<b>.html": SCRIPT}
    game.seal(world.alpha, files | {"big.txt": "line\n" * 1_000_000, "a.bin": b"\0\1"})
    game.pass_deadline("build")
    rerun_with(game, judge, "alpha", **files)

    ids = file_ids(client)
    for name in files:
        for answer in (
            client.get(f"{SEAT}/A/raw", {"id": ids[name]}),
            client.get(f"{SEAT}/A/artifact", {"path": name}),
        ):
            served = answer["Content-Type"], answer["Content-Disposition"].split(";")[0]
            is_raster = name == "a.png"
            assert served == (
                ("image/png", "inline") if is_raster else ("application/octet-stream", "attachment")
            )
            assert "sandbox" in answer["Content-Security-Policy"]
            assert answer["X-Content-Type-Options"] == "nosniff"
    assert "<script" not in client.get(f"{SEAT}/A/file", {"id": ids["a.svg"]}).text
    for name in ("big.txt", "a.bin"):
        assert "Binary or too large" in client.get(f"{SEAT}/A/file", {"id": ids[name]}).text
    assert len(client.get(f"{SEAT}/A/changes").content) < 50_000


@pytest.mark.rule("4.8")
def test_a_judge_sees_its_own_reruns_and_no_others(world, game, judge, client):
    other = world.judge("other")
    game.play_to_judging(world.alpha)
    rerun_with(game, other, "alpha", log="the other log", theirs=PNG)
    assert "You have not re-run this entry" in client.get(f"{SEAT}/A/tests").text
    rerun_with(game, judge, "alpha", log="my <log>")
    tests = client.get(f"{SEAT}/A/tests").text
    assert ("my &lt;log&gt;" in tests, "the other log" in tests) == (True, False)
    assert client.get(f"{SEAT}/A/artifact?path=theirs").status_code == 404

    for account in (world.alpha.account, world.admin):
        client.force_login(account)
        assert client.get(f"{SEAT}/A/tests").status_code == 403
    client.logout()
    assert client.get(f"{SEAT}/draft").status_code == 302


@pytest.mark.rule("4.26")
def test_reruns_that_came_before_judging_open_the_workspace_at_once(world, judge, client):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    game = world.launch()
    Pod.objects.update(runs_actions=True)
    game.play_to_judging(world.alpha).actions_ran("alpha", "pass")
    world.jump(minutes=1)
    assert 'id="rubric"' in client.get(SEAT).text
    assert "The re-run before judging" in client.get(f"{SEAT}/A/tests").text


@pytest.mark.slow
def test_only_the_draft_that_was_reviewed_is_sent(world, game, judge, client):
    game.play_to_judging().ballot(judge, alpha=[1, 1], beta=[1, 1])
    whole = {"scores": [5, 5], "works": "Yes.", "defects": [DEFECT, {}]}
    ballot = {
        "ranking": [{"label": "A", **whole}, {"label": "B", "works": "Notes to myself."}],
        "left_out": [{"label": "B", "reason": "I cannot read it."}],
    }
    earlier = shown_in(client.get(f"{SEAT}/review"))
    judge.put(f"{game.path}/draft", {"version": 0, "ballot": ballot}).ok()
    refused = client.post(f"{SEAT}/review", earlier)
    assert "Nothing was sent" in refused.text
    assert not Ballot.objects.exists()

    assert "Your ballot is in" in client.post(f"{SEAT}/review", shown_in(refused), follow=True).text
    sent = client.get(f"{SEAT}/receipt.json").json()["ballot"]["form"]
    assert [(entry["label"], entry["defects"]) for entry in sent["ranking"]] == [("A", [DEFECT])]
    assert sent["left_out"] == ballot["left_out"]


@pytest.mark.parametrize(
    ("obstacle", "says"),
    [
        ("no re-run", "needs your re-run"),
        ("nothing ran", "None of the entries could be run"),
        ("too late", "is over"),
        ("suspended", "is suspended"),
    ],
)
def test_review_offers_no_send_that_would_be_refused(world, game, judge, client, obstacle, says):
    game.play_to_judging(world.alpha)
    if obstacle != "no re-run":
        game.ballot(judge, alpha="no_run" if obstacle == "nothing ran" else "fail")
    if obstacle == "too late":
        world.jump(game.deadlines.judges, clock=False)
    elif obstacle == "suspended":
        set_suspended(world.admin, "Spam.", judge.account, suspended=True)
    page = client.get(f"{SEAT}/review").text
    assert (says in page, "disabled>Send the ballot" in page) == (True, True)


@pytest.mark.slow
def test_stopping_lists_the_seats_and_gives_up_no_other(world, game, judge, client):
    stop, other = "/me/judging/stop", world.launch("other")
    game.seal(world.alpha)
    other.act("schedule", reason="Later.", build_deadline="2030-03-03T14:00:00Z").ok()
    other.seal(world.alpha)
    game.pass_deadline("build")
    judge.put(f"{game.path}/draft", {"version": 0, "ballot": {}}).ok()
    earlier = shown_in(client.post(stop))
    other.pass_deadline("build")
    page = client.post(stop, earlier)
    assert "The outcome has changed" in page.text
    assert (page.text.count(", round 1"), page.text.count("draft ballot is never sent")) == (2, 1)
    assert [seat.state for seat in judge.account.seats.all()] == ["seated", "seated"]
    assert client.post(stop, shown_in(page)).url == "/me"
    assert [seat.state for seat in judge.account.seats.all()] == ["declined", "declined"]


@pytest.mark.slow
def test_declining_first_says_that_a_draft_is_lost_and_judging_ends(world, game, judge, client):
    other = world.judge("other")
    game.play_to_judging(world.alpha).judge(other, alpha=[5, 5])
    judge.put(f"{game.path}/draft", {"version": 0, "ballot": {}}).ok()
    page = client.post(f"{SEAT}/decline")
    assert "draft ballot is never sent" in page.text
    assert "judging ends without this one" in page.text
    assert judge.account.seats.get().state == "seated"
    client.post(f"{SEAT}/decline", shown_in(page))
    world.run_clock()
    assert game.phase == "picking"


def test_declining_and_missing(world, game, judge, client):
    late = world.judge("late")
    game.play_to_judging(world.alpha)
    shown = shown_in(client.post(f"{SEAT}/decline"))
    assert "You declined round" in client.post(f"{SEAT}/decline", shown, follow=True).text
    assert "judge declined round" in client.get(SEAT).text
    world.jump(game.deadlines.judges, clock=False)
    client.force_login(late.account)
    assert "is over" in client.get(SEAT).text
