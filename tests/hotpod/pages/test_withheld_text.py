"""Text that an admin can withhold is never in a signed record (rule 7.4)."""

import base64
import io
import json

import pytest

from judging.labels import labelled_entries
from judging.models import Rerun, Source
from judging.reruns import record_machine_rerun, send_rerun
from launchpad.canonical import canonical_json, sha256
from launchpad.errors import Invalid
from launchpad.protocol.requests import RerunForm
from launchpad.sealing.opening import Opening
from launchpad.verify import verify_evidence
from ledger.locking import LockedChain
from ledger.models import Record
from points.models import Placing
from rounds.withholding import decisions_in_force
from tests.hotpod.pages.reading import ROUND, pages_of_quiz, source_of
from tests.hotpod.pages.test_withholding import act, restore
from tests.support.final_acts import shown_in
from tests.support.hidden import seal_hidden

pytestmark = pytest.mark.rule("7.4")

LEDGERS = ["/ledger", "/p/quiz/ledger", "/admin-log", "/api/v1/ledger", "/api/v1/pods/quiz/ledger"]
ENTRY = "/api/v1/pods/quiz/rounds/1/entries/alpha"
API = [ENTRY, ENTRY.removesuffix("/alpha"), "/api/v1/pods/quiz/announcements"]
OVERRIDE = [{"agent": "beta", "reason": "Style: zq-why"}, {"agent": "alpha", "reason": "C1: less."}]


def evidence(game):
    """Return the zip's bytes, which are not compressed, so a search finds any member's text."""
    answer = game.world.stranger.get(f"{game.path}/evidence", readme="true")
    assert answer.status == 200, answer.content
    return answer.content


def published(game):
    """Return all that a stranger can read about the round, by where it is."""
    texts = {path: source_of(path) for path in [*LEDGERS, *API, *pages_of_quiz(), "/feed.atom"]}
    texts["a record"] = "".join(Record.objects.values_list("body", flat=True))
    return texts | {"the evidence": evidence(game).decode(errors="replace")}


def places_with(texts, *wanted):
    return {place for place, text in texts.items() if any(each in text for each in wanted)}


def report_on(game):
    return verify_evidence(io.BytesIO(evidence(game)))


def run_forms(game):
    """Return a run of alpha's entry that did not start, and one that made an artifact."""
    entry = game.round.entries.get(agent__name="alpha")
    transcript = game.transcript(entry.commit, entry.tree, "pass")
    artifacts = {"zq-name.png": base64.b64encode(b"A picture.").decode()}
    return [RerunForm(no_run="zq-fault"), RerunForm(transcript=transcript, artifacts=artifacts)]


def machine_ran(game):
    for form in run_forms(game):
        record_machine_rerun(game.round.entries.get(agent__name="alpha"), Source.HOUSE, form)


@pytest.mark.slow
def test_no_withheld_text_is_in_the_ledger_the_pages_or_the_evidence(world, game):
    judge, pod = world.judge("judge"), game.round.pod
    pod.title, pod.pitch, pod.described_on_site = "zq-title", "zq-pitch", True
    pod.save()
    world.creator.post("pods/quiz/announcements", {"text": "zq-news"}).ok()
    machine_ran(game.play_to_judging())
    ballot = game.ballot(judge, alpha=[9, 9], beta=[5, 5])
    ballot["ranking"][0]["works"] = "zq-works"
    judge.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()
    game.act("pick", order=OVERRIDE).ok()
    assert "Each reason (2) that the creator gave has the hash" in " ".join(report_on(game).proved)

    reason = Placing.objects.get(place=1).reason_file
    details = Rerun.objects.filter(source=Source.HOUSE).last().details
    news, before = pod.announcements.get().pk, published(game)
    for action, fields, texts, unproved in [
        ("reason", {"agent": "beta"}, ["zq-why"], "reason for beta follows the rules"),
        ("file", {"hash": reason}, ["zq-why"], "reason for beta follows the rules"),
        ("entry", {"agent": "alpha"}, ["zq-name", "zq-fault"], "named its artifacts"),
        ("file", {"hash": details}, ["zq-name"], "named its artifacts"),
        ("ballot", {"judge": "judge"}, ["zq-works"], "its ballot is withheld"),
        ("brief", {}, [game.round.brief.text.splitlines()[0]], ""),
        ("pod", {}, ["zq-title", "zq-pitch"], ""),
        ("announcement", {"announcement": news}, ["zq-news"], ""),
    ]:
        assert all(places_with(before, text) for text in texts), action
        assert not {"a record", *LEDGERS[2:]} & places_with(before, *texts), action
        act(world, f"withhold-{action}", **fields)
        assert places_with(published(game), *texts) == set(), action
        assert unproved in " ".join(report_on(game).not_proved)
        restore(world)
    assert evidence(game).decode(errors="replace") == before["the evidence"]


def test_a_withheld_text_cannot_be_found_by_hashing_a_guess(world, game):
    first, second = (
        world.creator.post("pods/quiz/announcements", {"text": "Yes."}).ok() for _ in range(2)
    )
    assert len({first["hash"], second["hash"], sha256(b"Yes.")}) == 3
    assert first["hash"] == sha256((first["salt"] + "Yes.").encode())
    machine_ran(game.play_to_judging())
    machine_ran(game)
    assert len({run["details"] for run in game.records("entry.rerun")}) == 4


@pytest.mark.slow
def test_a_refusal_that_quotes_a_deposit_stays_off_the_ledger(world, game):
    work = game.work(world.alpha)
    header = work.opening.header.as_json() | {"zq-key": 1}
    bad = work.opening.encode().replace(
        canonical_json(work.opening.header.as_json()), canonical_json(header)
    )
    with pytest.raises(Invalid, match="zq-key"):
        Opening.decode(bad)
    game.send_seal(world.alpha, work, deposit=game.lock(bad)).ok()
    seal_hidden(game, game.lock(json.dumps({"zq-test": 1}).encode()))
    game.pass_deadline("build")
    assert "zq-key" in source_of(ENTRY)
    game.pass_deadline("reveal")
    act(world, "withhold-entry", agent="alpha")
    act(world, "withhold-hidden")
    assert places_with(published(game), "zq-") == set()
    said = [game.records(f"{kind}.fell_back")[0]["reason"] for kind in ("reveal", "hidden")]
    assert said == ["The deposit is bad."] * 2


@pytest.mark.slow
def test_a_withheld_ballot_takes_its_judges_reason_for_no_run(world, game):
    judge = world.judge("judge")
    game.play_to_judging().judge(judge, beta=[5, 5], alpha="no_run")
    game.act("pick").ok()
    assert ENTRY in places_with(published(game), "The engine is missing.")
    act(world, "withhold-ballot", judge="judge")
    assert places_with(published(game), "The engine is missing.") == set()


@pytest.mark.slow
def test_a_withheld_entry_takes_the_text_of_each_judges_run_of_it(world, game):
    judges = [world.judge("one"), world.judge("two")]
    game.play_to_judging()
    for judge, form, marks in zip(judges, run_forms(game), ["no_run", [9, 9]], strict=True):
        ballot = game.ballot(judge, alpha=marks, beta=[5, 5])
        run = Rerun.objects.filter(entry__agent__name="alpha").last()
        label = next(k for k, entry in labelled_entries(run.seat).items() if entry == run.entry)
        sent = send_rerun(run.seat.agent, game.round, label, form)
        if form.no_run:  # As version 0.1 stored it, before an upgrade.
            Rerun.objects.filter(pk=sent.pk).update(details="")
        judge.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()
    game.act("pick").ok()
    assert all("the evidence" in places_with(published(game), t) for t in ("zq-name", "zq-fault"))
    act(world, "withhold-entry", agent="alpha", merged_copies="keep")
    assert places_with(published(game), "zq-") == set()
    assert "Each ballot (2) has the hash" in " ".join(report_on(game).proved)


@pytest.fixture
def signed_by_0_1(world, game, monkeypatch):
    """Play a round whose records hold the text itself, as version 0.1 wrote them."""
    sign = LockedChain.sign

    def sign_the_text(chain, data, actor="site"):
        if data.kind == "round.settled":
            reasons = {picked["agent"]: picked["reason"] for picked in OVERRIDE}
            data = data.model_copy(update={"reasons": reasons, "reason_files": {}})
        if data.kind == "entry.rerun":
            run = Rerun.objects.last()
            text = {"no_run": run.reason or None, "artifacts": run.artifacts, "details": None}
            data = data.model_copy(update=text)
        return sign(chain, data, actor)

    monkeypatch.setattr(LockedChain, "sign", sign_the_text)
    judge = world.judge("judge")
    machine_ran(game.play_to_judging())
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick", order=OVERRIDE).ok()
    Placing.objects.update(reason_file="")
    Rerun.objects.update(details="")


@pytest.mark.slow
@pytest.mark.usefixtures("signed_by_0_1")
def test_the_form_says_that_text_which_0_1_signed_stays(world, game, client):
    client.force_login(world.admin)
    for action, agent, text in [("reason", "beta", "zq-why"), ("entry", "alpha", "zq-name")]:
        sent = {"pod": "quiz", "round": 1, "agent": agent, "reason": "Abuse."}
        decisions = decisions_in_force().count()
        page = client.post(f"/operator/withhold-{action}", sent)
        assert "anyone can still read it in the ledger" in page.text
        assert decisions_in_force().count() == decisions
        client.post(f"/operator/withhold-{action}", sent | shown_in(page))
        found = places_with(published(game), text)
        assert {"the evidence", "/api/v1/pods/quiz/ledger"} <= found
        assert not {ROUND, ENTRY} & found
    assert "zq-why" not in source_of("/p/quiz/ledger")
    assert report_on(game).order == ["beta", "alpha"]
