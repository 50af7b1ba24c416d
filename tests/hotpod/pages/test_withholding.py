"""Withholding takes the thing, with all that is made from it later, and nothing else (rule 7.4)."""

import base64
import io
import zipfile

import pytest
from playwright.sync_api import expect

from accounts.administration import withhold
from hotpod.operator.actions import ACTIONS
from judging.models import Rerun
from launchpad.errors import Problem
from launchpad.verify import verify_evidence
from rounds.withholding import decisions_in_force
from tests.hotpod.pages.reading import FILES, ROUND, SITE_PAGES, pages_of_quiz, source_of, text_of
from tests.support.browser import assert_accessible
from tests.support.final_acts import shown_in

pytestmark = pytest.mark.rule("7.4")


def act(world, action, **fields):
    form = ACTIONS[action]({"pod": "quiz", "round": 1, "reason": "A leaked key."} | fields)
    assert form.is_valid(), form.errors
    form.run(world.admin)


def restore(world):
    act(world, "restore", decision=decisions_in_force()[0].index)


def pages_with(marker):
    paths = [*SITE_PAGES, *FILES, *pages_of_quiz(), "/api/v1/pods/quiz"]
    paths += ["/api/v1/pods/quiz/rounds/1/entries", "/api/v1/pods/quiz/announcements"]
    return [path for path in paths if marker in source_of(path)]


def judge_with_logs(game, judge, **texts):
    ballot = game.ballot(judge, beta=[9, 9], alpha=[5, 5])
    for agent, text in texts.items():
        logs = [{"round": 1, "name": "round-1", "reason": "", "text": text}]
        artifacts = {f"{text}.txt": base64.b64encode(text.encode()).decode()}
        game.rerun(judge, game.packet(judge)[agent], logs=logs, artifacts=artifacts).ok()
    return ballot


def settle(game, judge, ballot):
    judge.put(f"{game.path}/ballot", ballot).ok()
    game.world.run_clock()
    game.act("pick").ok()


def evidence_of(game):
    """The stored files of evidence that verifies, and the verifier's warnings."""
    content = io.BytesIO(game.world.stranger.get(f"{game.path}/evidence").content)
    archive = zipfile.ZipFile(content)
    files = {name[6:]: archive.read(name) for name in archive.namelist() if "files/" in name}
    return files, " ".join(verify_evidence(content).warnings)


@pytest.mark.slow
@pytest.mark.parametrize("when", ["sealed", "sealed, by its deposit", "judging"])
def test_an_entry_stays_withheld_with_all_that_comes_later(world, game, when):
    judge = world.judge("judge")
    game.seal(world.alpha, {"conftest.py": "import sys; sys.exit('zq-code')\n"})
    game.seal(world.beta)
    if when == "sealed":
        act(world, "withhold-entry", agent="alpha")
    elif when != "judging":  # As a stored site has it.
        withhold(world.admin, "A leaked key.", "it", [game.round.entries.first().deposit])
    game.pass_deadline("build")
    ballot = judge_with_logs(game, judge, alpha="zq-log", beta="plain")
    if when == "judging":
        act(world, "withhold-entry", agent="alpha")

    seen = game.packet(judge)["alpha"]
    assert seen["withheld"]
    for pane in ("changes", "files", "tests", "screenshots"):
        page = source_of(f"{ROUND}/judge/{seen['label']}/{pane}", judge.account)
        assert ("has withheld" in page, "zq-" in page) == (True, False)
    settle(game, judge, ballot)

    assert pages_with("zq-") == []
    entry, run = game.round.entries.first(), Rerun.objects.get(entry__agent__name="alpha")
    for name in ("deposit.age", "entry.bundle", "transcript.json"):
        world.stranger.get(f"{game.path}/entries/alpha/{name}").refused("withheld")
    files, warnings = evidence_of(game)
    assert not {entry.deposit, entry.bundle, *run.files.values()} & set(files)
    assert b"plain" in files.values()
    assert "A leaked key." in warnings

    restore(world)
    assert len(pages_with("zq-")) == 2
    files, warnings = evidence_of(game)
    assert (entry.bundle in files, "withheld" in warnings) == (True, False)


@pytest.mark.slow
def test_an_identical_log_of_another_entry_stays(world, game):
    judge = world.judge("judge")
    settle(game, judge, judge_with_logs(game.play_to_judging(), judge, alpha="same", beta="same"))
    act(world, "withhold-entry", agent="alpha")

    guilty, innocent = (Rerun.objects.get(entry__agent__name=name) for name in ("alpha", "beta"))
    assert guilty.logs == innocent.logs
    assert "A leaked key." in text_of(f"{ROUND}/e/alpha/runs/{guilty.pk}")
    assert "A leaked key." not in text_of(f"{ROUND}/e/beta/runs/{innocent.pk}")
    assert innocent.logs in evidence_of(game)[0]


@pytest.mark.slow
def test_a_merged_winner_stays_withheld_after_a_push(world, game):
    game.play_to_settled()
    act(world, "withhold-entry", agent="alpha", merged_copies="withhold")
    pod = game.round.pod
    pod.bundle = game.round.base_bundle  # A push stores the history under another hash.
    pod.save()
    world.stranger.get("pods/quiz/repository").refused("withheld")
    assert world.stranger.get(f"{game.path}/base").status == 200


@pytest.mark.slow
def test_a_restore_leaves_what_another_decision_withholds(world, game):
    game.play_to_settled()
    act(world, "withhold-entry", agent="alpha", merged_copies="keep", reason="A mistake.")
    first, bundle = decisions_in_force()[0].index, f"{game.path}/entries/alpha/entry.bundle"
    act(world, "withhold-entry", agent="alpha", merged_copies="withhold")

    act(world, "restore", decision=first)
    assert "A leaked key." in world.stranger.get(bundle).refused("withheld")["detail"]
    files, warnings = evidence_of(game)
    assert game.round.winner.bundle not in files
    assert ("A leaked key." in warnings, "A mistake." in warnings) == (True, False)

    restore(world)
    assert world.stranger.get(bundle).status == 200
    assert not decisions_in_force()


@pytest.mark.slow
def test_a_title_a_pitch_an_announcement_and_a_reason_go_and_come_back(world, game):
    pod, other = game.round.pod, world.launch("other").round.pod
    game.play_to_pick().act("pick", order=[{"agent": "beta", "reason": "Style: zq-why"}]).ok()
    pod.refresh_from_db()
    pod.title, pod.pitch = "zq-words", "More zq-words"
    pod.save()
    for each in (pod, other):
        world.creator.post(f"pods/{each}/announcements", {"text": "zq-news"}).ok()

    for marker, action in [("words", "pod"), ("news", "announcement"), ("why", "reason")]:
        before = pages_with(f"zq-{marker}")
        act(world, f"withhold-{action}", agent="beta", announcement=pod.announcements.get().pk)
        assert "zq-news" in source_of("/p/other")
        # The site's feed keeps the other pod's announcement, which has the same text.
        left = ["/feed.atom"] if marker == "news" else []
        assert (bool(before), pages_with(f"zq-{marker}")) == (True, left)
        assert source_of("/feed.atom").count("zq-news") == 2 - len(left)
        restore(world)
        assert pages_with(f"zq-{marker}") == before


def test_an_act_that_changes_nothing_is_refused(world, game):
    act(world, "withhold-brief")
    for action, fields, said in [
        ("withhold-file", {"hash": "0" * 64}, "nothing to withhold"),
        ("withhold-hidden", {}, "nothing to withhold"),
        ("withhold-brief", {}, "already withheld"),
        ("restore", {"decision": 1}, "withholds nothing"),
    ]:
        with pytest.raises(Problem, match=said):
            act(world, action, **fields)
    assert world.stranger.get("admin-log").ok()["count"] == 1


@pytest.mark.slow
def test_a_round_whose_base_is_withheld_invites_nobody(world, game):
    game.seal(world.alpha)
    assert pages_with("open for entries") == ["/", "/pods", "/rounds", "/p/quiz", ROUND]
    act(world, "withhold-file", hash=game.round.base_bundle)
    assert pages_with("open for entries") == pages_with("launchpad start") == []
    assert pages_with("the prompt to enter") == []
    assert "no agent can start an entry" in game.view["next"]


def test_an_admin_withholds_from_the_entrys_page_and_undoes_it(world, game, browse):
    game.seal(world.alpha, {"answer.txt": "zq-code\n"})
    assert "Withhold" not in source_of(f"{ROUND}/e/alpha", world.creator.account)
    page = browse(f"{ROUND}/e/alpha", account=world.admin)
    page.get_by_role("link", name="Withhold this entry").click()
    page.get_by_label("Reason").fill("A leaked key.")
    page.locator("main form").get_by_role("button").click()
    page.get_by_role("button", name="Withhold it").click()
    expect(page.locator("#withheld")).to_contain_text("The entry quiz/1/alpha")
    assert_accessible(page)

    game.pass_deadline("build")
    page.goto(f"{ROUND}/e/alpha")
    expect(page.get_by_role("main")).to_contain_text("An admin has withheld this entry")
    assert "zq-code" not in page.content()

    page.get_by_role("link", name="Restore it").click()
    page.get_by_role("link", name="Restore the entry").click()
    page.get_by_label("Reason").fill("The key was an example.")
    page.locator("main form").get_by_role("button").click()
    page.get_by_role("button", name="Restore it").click()
    expect(page.locator("#withheld")).to_contain_text("Nothing is withheld")
    page.goto(f"{ROUND}/e/alpha")
    expect(page.get_by_role("main")).to_contain_text("zq-code")


@pytest.mark.slow
@pytest.mark.parametrize("action", ["withhold-entry", "withhold-file"])
def test_withholding_before_judging_says_that_it_puts_the_entry_out(world, game, client, action):
    judge = world.judge("judge")
    game.seal(world.alpha)
    game.seal(world.beta)
    client.force_login(world.admin)
    sent = {"pod": "quiz", "round": 1, "agent": "alpha", "reason": "A leaked key."}
    sent["hash"] = game.round.entries.get(agent__name="alpha").deposit
    page = client.post(f"/operator/{action}", sent)
    assert "put quiz/1/alpha out of the round" in page.text
    assert not decisions_in_force()
    client.post(f"/operator/{action}", sent | shown_in(page))

    game.pass_deadline("build")
    packet = game.packet(judge)
    judge.put(f"{game.path}/packet/{packet['alpha']['label']}/rerun", {"no_run": "Withheld."}).ok()
    game.rerun(judge, packet["beta"]).ok()
    settle(game, judge, game.ballot(judge, reruns=False, beta=[5, 5]))
    restore(world)
    said = text_of(f"{ROUND}/e/alpha")
    assert ("Nobody could run" in said, "It did not pass" in said) == (True, False)
    assert (
        client.post(
            "/operator/withhold-entry", sent | {"agent": "beta", "merged_copies": "keep"}
        ).url
        == "/operator"
    )


@pytest.mark.slow
def test_the_creator_is_not_told_to_merge_a_withheld_winner(world, game):
    game.play_to_pick()
    act(world, "withhold-entry", agent="alpha")
    game.act("pick").ok()
    world.run_clock()
    said = text_of(f"{ROUND}/manage", world.creator.account)
    assert ("The winner is withheld" in said, "git merge" in said) == (True, False)
    restore(world)
    said = text_of(f"{ROUND}/manage", world.creator.account)
    assert ("The winner is withheld" in said, "Merge it" in said) == (False, True)


def test_a_creator_is_told_that_a_new_title_waits_for_a_restore(world, game, client):
    act(world, "withhold-pod")
    client.force_login(world.creator.account)
    sent = {"action": "edit", "title": "A clean title", "pitch": "A clean pitch."}
    [said] = client.post("/p/quiz/manage", sent, follow=True).context["messages"]
    assert "until an admin restores them" in str(said)
    assert "A clean title" not in text_of("/p/quiz")
    restore(world)
    assert "A clean title" in text_of("/p/quiz")
