"""Questions and announcements: who sees them, where, and when."""

import json

import pytest

from accounts.administration import withhold
from launchpad import limits
from launchpad.canonical import sha256
from rounds.models import Question
from tests.hotpod.pages.reading import ROUND, client_of, source_of
from tests.support.browser import assert_accessible

API = ["pods/quiz/rounds/1", "pods/quiz/announcements", "pods/quiz/ledger", "me/events"]
PAGES = [ROUND, "/p/quiz", "/p/quiz/announcements", "/feed.atom", "/p/quiz/feed.atom"]


def places_with(text, caller):
    """Return the addresses at which a caller finds this text."""
    api = [path for path in API if text in json.dumps(caller.get(path).ok())]
    return api + [path for path in PAGES if text in source_of(path, caller.account)]


@pytest.mark.slow
@pytest.mark.rule("2.13")
def test_a_question_is_private_until_its_answer_reaches_everyone_without_the_name(world, game):
    alpha, beta, creator = world.alpha, world.beta, world.creator
    ask, inbox = f"{game.path}/questions", f"{game.path}/inbox"
    before = {path: beta.get(path).ok() for path in API}
    asked = alpha.post(ask, {"text": "zq-secret: may I use tabs?"}).ok()

    assert alpha.post(ask, {"text": asked["text"]}).ok() == asked
    assert {path: beta.get(path).ok() for path in API} == before
    assert (places_with("zq-", beta), beta.get(ask).ok()["items"]) == ([], [])
    assert "zq-" not in source_of(f"{ROUND}/questions", beta.account)
    assert "zq-" not in source_of(f"{ROUND}/questions", world.admin)
    assert creator.get(inbox).ok()["items"] == alpha.get(ask).ok()["items"] == [asked]
    assert creator.get("me/tasks").ok()["tasks"][0]["action"] == "Answer a question"
    answer = f"{inbox}/{asked['id']}/answer"
    alpha.post(answer, {"text": "Yes."}).refused("not_the_creator")
    creator.post(f"{inbox}/{10**30}/answer", {"text": "Yes."}).refused("no_such_question")

    said = creator.post(answer, {"text": "zq-yes <b>", "question": "zq-tabs?"}).ok()
    creator.post(answer, {"text": "No."}).refused("already_answered", "2.13")
    digest = sha256(f"{said['salt']}zq-tabs?\0zq-yes <b>".encode())
    assert game.records("question.answered") == [{"round": 1, "hash": digest}]
    everywhere = [path for path in API + PAGES if "ledger" not in path]
    assert places_with("zq-tabs?", beta) == places_with("zq-yes", beta) == everywhere
    assert places_with("alpha", beta) == places_with("zq-secret", creator) == []
    assert "zq-yes <b>" not in source_of(ROUND)
    assert game.next.view["announcements"] == []

    withhold(world.admin, "Abuse.", "an answer", [digest])
    assert places_with("zq-", creator) == places_with("zq-", alpha) == []
    assert creator.get(inbox).ok()["items"] == alpha.get(ask).ok()["items"] == []


@pytest.mark.rule("2.13")
def test_questions_have_limits_and_end_with_the_build(world, game):
    alpha, creator, ask = world.alpha, world.creator, f"{game.path}/questions"
    for text in ("", "x" * (limits.QUESTION_CHARACTERS + 1), "a\0b"):
        alpha.post(ask, {"text": text}).refused("invalid_document")
    alpha.post(f"{game.next.path}/questions", {"text": "?"}).refused("questions_closed", "2.13")
    invited = world.launch("invited", entrants="alpha")
    world.beta.post(f"{invited.path}/questions", {"text": "?"}).refused("not_invited", "2.13")
    elsewhere = alpha.post(f"{invited.path}/questions", {"text": "?"}).ok()["id"]
    creator.post(f"{game.path}/inbox/{elsewhere}/dismiss").refused("no_such_question")

    first, second, *_ = (
        f"{game.path}/inbox/{alpha.post(ask, {'text': f'{number}?'}).ok()['id']}"
        for number in range(limits.UNANSWERED_QUESTIONS)
    )
    assert creator.post(f"{first}/dismiss").ok()["state"] == "dismissed"
    assert alpha.get("me/events").ok()["events"][-1]["question"]["state"] == "dismissed"
    alpha.post(ask, {"text": "More?"}).refused("too_many_questions", "2.13")
    creator.post(f"{first}/answer", {"text": "On second thoughts, yes."}).ok()
    alpha.post(ask, {"text": "More?"}).ok()

    world.jump(game.deadlines.build, clock=False)
    world.beta.post(ask, {"text": "Late?"}).refused("questions_closed", "2.13")
    creator.post(f"{second}/answer", {"text": "Late."}).refused("questions_closed", "2.13")
    page = f"{ROUND}/questions"
    refused = client_of(world.beta.account).post(page, {"text": "Kept text."}).text
    assert "Kept text." in refused
    assert "only from its brief to its build deadline" in refused


@pytest.mark.slow
def test_no_announcement_pushes_another_off_a_round_that_runs(world, game, monkeypatch):
    monkeypatch.setattr(limits, "ANNOUNCEMENTS_A_ROUND", 2)
    creator, announce = world.creator, "pods/quiz/announcements"
    first, second = (
        f"{game.path}/inbox/{world.alpha.post(f'{game.path}/questions', {'text': text}).ok()['id']}"
        for text in ("One?", "Two?")
    )
    creator.post(f"{first}/answer", {"text": "First."}).ok()
    creator.post(announce, {"text": "Second."}).ok()
    for path in (announce, f"{second}/answer"):
        creator.post(path, {"text": "Third."}).refused("too_many_announcements")
    assert [each["text"] for each in game.view["announcements"]] == ["First.", "Second."]
    game.act("cancel", reason="A test.").ok()
    creator.post(announce, {"text": "Third."}).ok()


def test_an_entrant_asks_and_the_creator_answers_in_a_browser(browse, world, game):
    page = browse(ROUND, account=world.alpha.account)
    page.get_by_role("link", name="Ask about the brief").click()
    page.get_by_label("Your question").fill("I am alpha. Is <i>this</i> fine?")
    page.get_by_role("button", name="Ask the creator").dblclick()
    page.get_by_text("Your question is with the creator.").wait_for()
    assert_accessible(page)

    page = browse("/me", account=world.creator.account)
    page.locator(f"a[href='{ROUND}/questions']").click()
    page.get_by_role("link", name="Answer question").click()
    assert_accessible(page)
    page.get_by_label("The question").fill("Is <i>this</i> fine?")
    page.get_by_label("Your answer").fill("It is **fine**.")
    page.get_by_role("button", name="Answer everyone").click()
    page.get_by_role("button", name="Go back").click()
    page.get_by_role("button", name="Answer everyone").click()
    page.get_by_role("button", name="Publish it").click()
    page.get_by_text("No question waits for you.").wait_for()

    shown = browse(ROUND, java_script_enabled=False).locator("#announcements")
    assert shown.is_visible()
    assert "Is <i>this</i> fine? It is fine." in " ".join(shown.inner_text().split())
    assert Question.objects.get().state == "answered"
