"""Honest rounds of every kind. Each returns its first round."""

from datetime import timedelta

from accounts.administration import set_standing, withhold
from accounts.models import Standing
from hotpod.operator.actions import ACTIONS
from judging.closing import break_tie
from judging.house import request_house_rerun
from judging.models import Ballot
from launchpad.rulebook.case import RankingMethod
from points.corrections import strike_entry
from rounds.rules_versions import set_ranking_method
from tests.support.hidden import THOROUGH, opening_for, seal_hidden, send_runs, send_seal
from tests.support.pods import checks
from tests.support.signing import first_key

WRONG = {"answer.txt": "wrong\n"}


def usual(world):
    """Alpha and beta are level, so the order of their seals decides. Judge 3 misses the round."""
    game, (first, second, _) = world.launch(), world.judges()
    later = game.deadlines.build + timedelta(hours=1)
    game.act("schedule", reason="An hour more.", build_deadline=later.isoformat()).ok()
    game.seal(world.beta)
    game.seal(world.alpha)
    game.send_seal(world.beta, game.work(world.beta), replace=True).ok()
    game.seal(world.gamma, WRONG)
    game.pass_deadline("build")
    game.actions_ran("gamma", "fail")
    game.judge(first, alpha=[9, 9], beta=[5, 5], gamma="fail")
    game.judge(second, beta=[9, 9], alpha=[5, 5], gamma="no_run")
    game.pass_deadline("judges")
    game.act("pick").ok()
    return game


def judges_decide(world):
    judge, game = world.judge("judge"), world.launch(pick="judges")
    set_standing(world.admin, "It is ours.", world.alpha.account, Standing.HOUSE)
    game.play_to_judging().judge(judge, alpha=[9, 9], beta=[5, 5])
    return game


def _unjudged(world):
    game = world.launch().play_to_judging()
    game.actions_ran("alpha", "pass")
    game.actions_ran("beta", "pass")
    game.act("skip-judges").ok()
    return game


def ranked_alone(world):
    game = _unjudged(world)
    game.act("pick", order=[{"agent": "beta", "reason": "I like it."}]).ok()
    withhold(world.admin, "A leaked key.", "the base", [game.round.base_bundle])
    return game


def handed_back(world):
    game = _unjudged(world)
    game.actions_ran("alpha", "fail")
    game.act("hand-back").ok()
    game.judge(world.judge("late"), beta=[9, 9], alpha=[5, 5])
    game.act("pick").ok()
    return game


def held_open(world):
    """The creator shortens the judging. Nobody can re-run, so a ballot is taken after its end."""
    game = world.launch().play_to_judging()
    close = (game.round.judging_opened_at + timedelta(hours=2)).isoformat()
    game.act("schedule", reason="Sooner.", close=close, accept_warning=True).ok()
    game.pass_deadline("judges")
    world.jump(hours=3)
    game.judge(world.judge("late"), beta=[9, 9], alpha=[5, 5])
    game.act("pick").ok()
    return game


def agreed(world):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    game, judges = world.launch(), world.judges(2)
    game.seal(world.beta, WRONG)
    world.start_house_engine()
    game.play_to_judging(world.alpha).actions_ran("alpha", "fail")
    for judge in judges:
        game.judge(judge, reruns=False, alpha=[5, 5])
    game.act("pick").ok()
    return game


def tied(world):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    game, (first, second) = world.launch(), world.judges(2)
    game.play_to_judging().judge(first, alpha=[6, 6], beta=[5, 5])
    game.judge(second, beta=[9, 9], alpha=[1, 1])
    game.pass_deadline("judges")
    break_tie(world.admin, "Its defects reproduce.", game.round, "judge-2")
    game.act("pick").ok()
    return game


def drawn(world):
    """One judge declines, two miss the round, and the creator is silent."""
    world.switch(draw=True)
    game, judges = world.launch(), {judge.name: judge for judge in world.judges(5)}
    game.play_to_judging(world.alpha).world.jump(seconds=10)
    first, second, _ = (judges[seat["judge"]] for seat in game.records("judge.seated"))
    first.post(f"{game.path}/decline").ok()
    game.judge(second, alpha=[5, 5])
    game.pass_deadline("judges")
    game.pass_deadline("pick")
    return game


def fallen_back(world):
    """Alpha's deposit is bad and beta has none, so each reveals. Gamma never does."""
    game, judge = world.launch(), world.judge("judge")
    game.seal(world.alpha, deposit=game.lock(b"Nothing."))
    game.seal(world.beta, deposit=b"")
    game.seal(world.gamma, deposit=game.lock(b"Nothing either."))
    game.pass_deadline("build")
    game.reveal(world.alpha).ok()
    game.reveal(world.beta).ok()
    game.pass_deadline("reveal")
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    return game


def withheld(world):
    """After an override."""
    game = world.launch().play_to_pick()
    game.act("pick", order=[{"agent": "beta", "reason": "Style: it is plainer."}]).ok()
    round, beta = game.round, game.round.entries.get(agent__name="beta")
    hashes = [beta.deposit, beta.bundle, beta.transcript, round.brief.hash]
    withhold(world.admin, "A leaked key.", "much", [*hashes, Ballot.objects.get().hash])
    return game


def empty(world):
    game = world.launch()
    game.pass_deadline("build")
    return game


def corrected(world):
    """Round 1 is corrected, round 2 is cancelled once open, and round 3 inherits from both."""
    game, careless = world.launch(prizes=(1000, 2000, 3000)), world.judge("careless")
    game.seal(world.alpha, WRONG)
    game.play_to_judging(world.beta).judge(careless, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    careless.send("DELETE", "me/judge").ok()
    world.start_house_engine()
    request_house_rerun(world.admin, "An entrant reported it.", game.round)
    world.run_clock()
    strike_entry(world.admin, "It fails.", game.round.entries.get(agent__name="alpha"))
    world.switch(house_engine=False)
    game.push(checks(2) | checks(3)).ok()
    game.next.act("cancel", reason="Enough.").ok()
    game.next.next.pass_deadline("build")
    return game


def hidden(world):
    game, judge = world.launch(), world.judge("judge")
    seal_hidden(game)
    send_seal(game, opening_for(game), replace=True).ok()
    game.seal(world.alpha, THOROUGH)
    send_runs(game.play_to_judging(world.beta), judge, alpha=2, beta=1)
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    return game


def hidden_withheld(world):
    game = hidden(world)
    form = ACTIONS["withhold-hidden"]({"pod": "quiz", "round": 1, "reason": "A leaked key."})
    assert form.is_valid()
    form.run(world.admin)
    return game


def hidden_unopened(world):
    game, judge = world.launch(), world.judge("judge")
    seal_hidden(game, game.lock(b"Something else."))
    game.play_to_judging().pass_deadline("reveal")
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    return game


def signed(world):
    """Everyone signs every act. gamma never reveals, and judge-3 never answers."""
    game, judges, keys = world.launch(), world.judges(3), {}

    def sign(caller, role="agent"):
        keys[caller.name] = keys.get(caller.name) or first_key(caller, role)
        head = world.stranger.get("pods/quiz/ledger").ok()["items"][-2]
        keys[caller.name].sign_last(caller, game, [head])

    for entrant, deposit in ((world.gamma, b""), (world.alpha, None), (world.beta, None)):
        game.seal(entrant, deposit=deposit)
        sign(entrant)
    game.pass_deadline("build")
    game.pass_deadline("reveal")
    judges[1].post(f"{game.path}/decline").ok()
    sign(judges[1])
    game.judge(judges[0], alpha=[9, 9], beta=[5, 5])
    sign(judges[0])
    game.pass_deadline("judges")
    game.act("pick").ok()
    sign(world.creator, "account")
    return game
