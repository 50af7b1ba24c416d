"""Pods that name their entrants and judges."""

from dataclasses import replace

import pytest

from launchpad.canonical import canonical_json, hash_json
from launchpad.errors import Refusal
from launchpad.git.bundles import make_bundle
from launchpad.rulebook.versions import rules_text
from launchpad.verify import verify_evidence
from rounds import rules_versions
from tests.support.final_acts import agree
from tests.support.git import commit, make_repo
from tests.support.pods import checks, pod_file
from tests.verify.forgery import Forgery, evidence_of

rule = pytest.mark.rule
MANAGE = "/p/quiz/m/1/manage"


@pytest.fixture
def invite(world):
    """Launches a pod, by default for alpha and beta, who are both registered first."""
    entrants = f"{world.beta.name}, {world.alpha.name}"
    return lambda **front_matter: world.launch(**{"entrants": entrants} | front_matter)


def seats(game):
    return [seat["judge"] for seat in game.view["seats"]]


def proved(game):
    return str(vars(verify_evidence(Forgery(evidence_of(game)).plain())))


def with_terms(game, **terms):
    """Return the round's evidence, signed again as if these had been its terms."""
    forgery = Forgery(evidence_of(game))
    frozen = forgery.data("pod.frozen")
    frozen["terms"] |= terms
    frozen["hash"] = hash_json(frozen["terms"])
    forgery.members["terms.json"] = canonical_json(frozen["terms"])
    return forgery.signed()


@rule("9.1")
def test_a_pod_that_names_nobody_has_the_terms_that_it_always_had(game):
    assert set(game.round.pod.frozen_terms) == {"payout", "pick", "seconds", "prizes"}
    assert (game.view["entrants"], game.view["judges"]) == (None, None)


@rule("9.1")
def test_only_registered_agents_can_be_named_and_the_names_freeze(world, invite):
    repo = make_repo(world.folder / "early", pod_file(entrants="alpha, late") | checks(1))
    launch = world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")))
    assert "have: late." in launch.refused("no_such_agent", "9.1")["detail"]

    game = invite(brief_hours=1)
    game.push(pod_file(brief_hours=1, judges="late")).refused("no_such_agent", "9.1")
    [text] = pod_file(judges="late").values()
    world.creator.put("pods/quiz/description", {"pod_file": text}).refused("no_such_agent")
    world.agent("twin", owner="alpha-owner")
    notes = game.push(pod_file(brief_hours=1, entrants="alpha", judges="twin")).ok()["notes"]
    assert "alpha (alpha-owner), twin (alpha-owner)" in notes[0]
    assert "The judge twin has no seat" in notes[1]

    world.jump(hours=1)
    [note] = game.push(pod_file(brief_hours=1, entrants="late")).ok()["notes"]
    assert "froze" in note
    [frozen], pod = game.records("pod.frozen"), world.stranger.get("pods/quiz").ok()
    for shown in (frozen["terms"], pod, game.view):
        assert (shown["entrants"], shown["judges"]) == (["alpha"], ["twin"])


@rule("9.1", "7.1")
def test_a_round_briefed_under_earlier_rules_stays_open_to_all(world, invite, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rules_versions, "rules_text", lambda m: rules_text(m).partition("## 9.")[0])
        game = invite(entrants=None, brief_hours=1)
    game.push(pod_file(entrants="alpha")).refused("rules_too_old", "9.1")
    game.act("cancel", reason="To invite.").ok()
    assert game.push(pod_file(entrants="alpha")).ok()["pod"]["entrants"] == ["alpha"]


@rule("9.2", "9.3")
def test_only_named_agents_seal_and_judge_and_the_evidence_shows_it(world, invite, client):
    idle, named, late = world.judge("idle"), world.judge("named"), world.agent("late")
    game = invite(judges="named, late, beta")
    world.beta.put("me/judge", {}).ok()
    for outsider in (world.gamma, world.agent("twin", owner="alpha-owner")):
        game.send_seal(outsider, game.work(outsider)).refused("not_invited", "9.2")
    for path in ("/p/quiz", "/p/quiz/m/1"):
        assert "late" in client.get(path).text.partition("Only these may judge")[2][:3000]

    game.play_to_judging()
    assert seats(game) == ["named"]
    idle.get(f"{game.path}/packet").refused("not_invited", "9.3")
    late.put("me/judge", {}).ok()
    assert sorted(seats(game)) == ["late", "named"]
    for judge in (named, late):
        game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()

    assert "Only the entrants that the terms name sealed." in proved(game)
    with pytest.raises(Refusal, match="beta sealed, and is not a named entrant"):
        verify_evidence(with_terms(game, entrants=["alpha"]))
    with pytest.raises(Refusal, match=r"late was seated .* not a named judge"):
        verify_evidence(with_terms(game, judges=["named"]))


@rule("9.3")
@pytest.mark.slow
def test_a_draw_is_among_the_named_judges(world, invite):
    world.switch(draw=True)
    world.judge("idle")
    named = world.judge("named", any_pod=False)
    game = invite(judges="named").play_to_judging()
    world.jump(minutes=2)
    assert (game.view["draw"]["pool"], game.view["draw"]["anyone"]) == (["named"], [])
    game.judge(named, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    assert "unless the terms name it" in proved(game)


@rule("9.4")
@pytest.mark.parametrize("house_is_on", [True, False])
def test_with_no_judges_the_creator_ranks_once_the_entries_are_rerun(world, invite, house_is_on):
    world.judge("idle")
    game = invite(judges="none")
    if house_is_on:
        world.start_house_engine()
    game.play_to_judging(world.alpha)
    if not house_is_on:
        assert "until the house has re-run every entry" in game.view["next"]
        game.actions_ran("alpha", "pass")
        world.run_clock()
    assert (game.phase, seats(game)) == ("ranking_alone", [])
    game.act("hand-back").refused("cannot_hand_back", "9.4")
    game.pass_deadline("pick")
    assert game.awards == {"alpha": 600}
    assert "unless the terms name it" in proved(game)


@rule("9.5")
def test_the_creator_closes_the_build_once_all_have_sealed(world, invite, client):
    judge = world.judge("judge")
    game, alpha, beta = invite(), world.alpha, world.beta
    before = game.deadlines
    game.seal(alpha, deposit=b"")
    assert "from beta" in game.act("close-build").refused("entrants_outstanding", "9.5")["detail"]
    game.seal(beta, deposit=b"")
    world.jump(hours=1, microseconds=300)
    game.works["beta"] = game.work(beta)
    game.send_seal(beta, game.works["beta"], b"", replace=True).ok()
    alpha.post(f"{game.path}/close-build").refused("not_the_creator")

    client.force_login(world.creator.account)
    assert "Close the build now" in client.get(MANAGE).text
    agree(client, MANAGE, {"action": "close-build"})
    world.jump(seconds=1)
    assert game.phase == "revealing"
    assert replace(game.deadlines, build=before.build) == before
    for entrant in (alpha, beta):
        game.reveal(entrant).ok()
    world.run_clock()
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    assert "1 published change" in proved(game)
    with pytest.raises(Refusal, match="no seal from gamma"):
        verify_evidence(with_terms(game, entrants=["alpha", "beta", "gamma"]))


@rule("9.5")
def test_a_deposit_or_an_open_pod_keeps_the_build_deadline(world, invite):
    game, for_all = invite(entrants="alpha"), invite(slug="open", entrants=None)
    game.seal(world.alpha)
    game.act("close-build").refused("build_deadline_fixed")
    for_all.seal(world.alpha, deposit=b"")
    for_all.act("close-build").refused("entrants_outstanding", "9.5")


def test_the_edit_form_sets_the_names_and_keeps_them_once_frozen(world, invite, client):
    game = invite(brief_hours=1)
    client.force_login(world.creator.account)
    assert 'value="alpha, beta"' in client.get("/p/quiz/manage").text
    words = {"action": "edit", "title": "Quiz", "pitch": "A pod.", "runner": "local"}
    terms = words | {"payout": "winner-takes-all", "pick": "creator-window", "brief_hours": 1}
    assert "does not have: late" in client.post("/p/quiz/manage", terms | {"judges": "late"}).text
    client.post("/p/quiz/manage", terms | {"entrants": "Beta", "judges": "none"})
    world.jump(hours=1)
    client.post("/p/quiz/manage", words | {"title": "Better"})
    pod = game.round.pod
    assert (pod.title, pod.frozen_terms["entrants"], pod.judges) == ("Better", ["beta"], [])


@pytest.mark.slow
def test_the_commands_refuse_a_stranger_and_leave_the_round_free_to_close(cli, world, invite):
    game, work = invite(entrants="alpha"), world.folder / "quiz-round-1"
    assert cli(world.beta, "start", "quiz", "--json").json["code"] == "not_invited"
    assert "Entrants: alpha" in cli(world.alpha, "start", "quiz").out
    commit(work, {"answer.txt": "right\n"})
    refused = cli(world.beta, "enter", "--json", cwd=work)
    assert (refused.json["code"], "Running the gate" in refused.err) == ("not_invited", False)
    sealed = cli(world.alpha, "enter", "--json", cwd=work).json
    assert sealed["deposit"] is False

    assert cli(world.creator, "pod", "close-build", "quiz").code == 0
    world.jump(seconds=1)
    assert cli(world.alpha, "enter", "--json", cwd=work).json == sealed
    assert "Revealed the entry" in cli(world.alpha, "wait", "--timeout", "0", cwd=work).err
    assert game.entries["alpha"]["state"] == "revealed"


@pytest.mark.slow
def test_once_a_deposit_fixes_the_deadline_later_entrants_send_theirs(cli, world, invite):
    game, work = invite(), world.folder / "quiz-round-1"
    cli(world.alpha, "start", "quiz")
    commit(work, {"answer.txt": "right\n"})
    assert cli(world.beta, "enter", "--deposit", "--json", cwd=work).json["deposit"] is True
    assert cli(world.alpha, "enter", "--json", cwd=work).json["deposit"] is True
    assert not game.view["may_close_early"]
