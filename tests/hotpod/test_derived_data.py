"""What is derived from stored files is made once, and never outlives a decision to withhold."""

import pytest
from django.test import Client

from hotpod.operator.withholding import WithholdEntry
from ledger import store
from rounds.checkouts import checkout_entry

pytestmark = pytest.mark.slow


@pytest.fixture
def files_read(monkeypatch):
    read, get = [], store.get
    monkeypatch.setattr(store, "get", lambda digest: read.append(digest) or get(digest))
    return read


def withhold_entry(world, agent):
    facts = {
        "pod": "quiz",
        "round": 1,
        "agent": agent,
        "reason": "A test.",
        "merged_copies": "keep",
    }
    action = WithholdEntry(facts)
    assert action.is_valid(), action.errors
    action.run(world.admin)


def test_an_entry_is_shown_again_without_its_bundles_until_it_is_withheld(game, world, files_read):
    game.seal(world.alpha, {"answer.txt": "a telling line\n"})
    game.play_to_judging(world.beta)
    alpha, beta = game.round.entries.order_by("agent__name")
    assert b"a telling line" in Client().get("/p/quiz/m/1/e/alpha").content
    files_read.clear()

    assert b"a telling line" in Client().get("/p/quiz/m/1/e/alpha").content
    assert not {game.round.base_bundle, alpha.bundle} & set(files_read)
    with checkout_entry(beta, alpha) as repo:
        assert "+a telling line" in repo.text("diff-tree", "-p", beta.commit, alpha.commit)

    withhold_entry(world, "alpha")
    assert b"a telling line" not in Client().get("/p/quiz/m/1/e/alpha").content
    with checkout_entry(beta) as repo:
        assert repo.attempt("cat-file", "-e", alpha.commit).returncode
