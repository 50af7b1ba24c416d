"""An entry's declared usage: fixed by its seal, hidden until the round settles, and verified."""

import io
from dataclasses import replace

import pytest

from accounts.administration import withhold
from launchpad.errors import Invalid
from launchpad.protocol import subjects
from launchpad.sealing.commitment import commitment_of, new_salt
from launchpad.sealing.opening import Opening
from launchpad.sealing.usage import Declaration, Usage
from launchpad.verify import Disproved, verify_evidence
from ledger.signing import site_key
from tests.hotpod.pages.reading import ROUND, source_of, text_of
from tests.verify.forgery import Forgery, evidence_of

USAGE = {"model": "zq-model <b>", "seconds": 3700, "tokens": 12000, "cost_usd": "1.50"}


def encrypted(caller, declaration, commitment):
    return declaration.encrypted(caller.get("site").ok()["usage_key"], commitment)


def declaring(game, caller, usage, encrypt=encrypted):
    work, declaration = game.work(caller), Declaration(salt=new_salt(), usage=usage)
    where = {"site": site_key(), "pod": "quiz", "round": 1, "agent": caller.name}
    commitment = commitment_of(**where, commit=work.opening.header.commit, salt=declaration.hash)
    sent = encrypt(caller, declaration, commitment)
    content = work.altered(salt=declaration.hash, declaration=sent)
    opening = Opening.decode(content)
    return replace(work, opening=opening, commitment=commitment, deposit=game.lock(content))


@pytest.mark.parametrize(
    "usage",
    [{}, {"model": "a\nb"}, {"model": "x" * 101}, {"tokens": -1}, {"seconds": 1.5}]
    + [{"cost_usd": cost} for cost in ("1,50", "-1", "1e3", "NaN", "1\n", 1.5)],
)
def test_usage_that_is_not_plain_is_refused(usage):
    with pytest.raises(Invalid):
        Usage.checked("It", **usage)


@pytest.mark.rule("3.16")
def test_usage_is_sealed_then_hidden_then_shown_and_verified(world, game):
    alpha, beta, judge = world.alpha, world.beta, world.judge("judge")
    deposited, own = declaring(game, alpha, USAGE), declaring(game, beta, {"tokens": 0})
    game.send_seal(alpha, deposited).ok()
    game.send_seal(beta, own, b"").ok()
    game.seal(world.gamma)
    game.pass_deadline("build")
    other = Declaration(salt=new_salt(), usage=Usage(tokens=1))
    changed = own.altered(declaration=encrypted(beta, other, own.commitment), salt=other.hash)
    game.reveal(beta, changed).refused("commitment_mismatch")
    game.reveal(beta, own.opening.encode()).ok()
    world.run_clock()

    def is_shown():
        entry = game.round.entries.get(agent__name="alpha")
        pages = [ROUND, f"{ROUND}/e/alpha", f"/admin/rounds/entry/{entry.pk}/change/"]
        pages += [f"/api/v1/{game.path}/entries{tail}" for tail in ("", "/alpha")]
        pages += ["/api/v1/pods/quiz/ledger"]
        return ["zq-model" in source_of(page, world.admin) for page in pages]

    assert not any(is_shown())
    # This is all that a judge finds who opens the deposits.
    assert b"zq-model" not in bytes.fromhex(sent := deposited.opening.header.declaration)
    assert b"zq-model" not in deposited.opening.encode()
    assert len(sent) == len(own.opening.header.declaration)
    game.judge(judge, alpha=[9, 9], beta=[5, 5], gamma=[1, 1])
    assert (game.phase, any(is_shown())) == ("picking", False)
    game.act("pick").ok()
    assert is_shown() == [True, True, False, True, True, False]
    assert (game.entries["alpha"]["usage"], game.entries["gamma"]["usage"]) == (USAGE, None)
    assert "zq-model <b>Time1 h 1 min 40 sTokens12,000Cost$1.50" in text_of(f"{ROUND}/e/alpha")

    evidence = evidence_of(game)
    unproved = " ".join(verify_evidence(io.BytesIO(evidence)).not_proved)
    assert "alpha sealed is true: model zq-model <b>" in unproved
    assert "beta sealed is true: tokens 0" in unproved
    dropped, changed, salt = Forgery(evidence), Forgery(evidence), deposited.opening.header.salt
    del dropped.data("entry.revealed", agent="alpha")["declares_usage"]
    dropped.take_file(salt)
    changed.members[f"files/{salt}"] = changed.take_file(salt).replace(b"1.50", b"9.50")
    assert "alpha declares usage, which" in " ".join(verify_evidence(dropped.signed()).warnings)
    with pytest.raises(Disproved, match="was changed"):
        verify_evidence(changed.signed())

    withhold(world.admin, "Abuse.", "an entry", [], [subjects.entry(game.round, "alpha")])
    assert not any(is_shown())
    evidence = evidence_of(game)
    assert b"zq-model" not in evidence
    verify_evidence(io.BytesIO(evidence))


@pytest.mark.rule("3.16")
def test_a_bad_declaration_is_dropped_and_its_entry_stands(world, game):
    other = Declaration(salt=new_salt(), usage=Usage(tokens=1))
    ways = {
        "alpha": lambda caller, _, commitment: encrypted(caller, other, commitment),
        "beta": lambda caller, own, _: encrypted(caller, own, new_salt()),  # From another seal.
        "gamma": lambda *_: "00",
    }
    for name, way in ways.items():
        caller = getattr(world, name)
        game.send_seal(caller, declaring(game, caller, USAGE, way)).ok()
    game.pass_deadline("build")
    world.run_clock()
    assert list(game.round.entries.values_list("state", "usage")) == [("revealed", None)] * 3
