from dataclasses import replace
from typing import NamedTuple

import pytest

from launchpad.sealing import ibe
from launchpad.verify import entries
from ledger.models import Record
from rounds.models import Round
from tests.verify import plays
from tests.verify.forgery import evidence_of


class Played(NamedTuple):
    evidence: bytes
    awards: dict
    receipts: list  # Of the seals and ballots, as the site gave them out.


def outcome_of(game):
    given = Record.objects.filter(kind__in=["entry.sealed", "hidden.sealed", "ballot.sent"])
    awards = {agent: points for agent, points in game.awards.items() if points}
    return Played(evidence_of(game), awards, [record.receipt for record in given])


@pytest.fixture(scope="session")
def rounds_played():
    return {}


@pytest.fixture
def played(db, rounds_played, request):
    """Each kind of round is played once, for all the tests that read its evidence."""

    def play(name):
        """`corrected/3` is a later round of the play `corrected`."""
        kind, _, number = name.partition("/")
        if kind not in rounds_played:
            first = getattr(plays, kind)(request.getfixturevalue("world"))
            settled = Round.objects.filter(phase="settled").values_list("number", flat=True)
            rounds_played[kind] = {n: outcome_of(replace(first, number=n)) for n in settled}
        return rounds_played[kind][int(number or 1)]

    return play


@pytest.fixture(scope="session")
def answers():
    return {}


@pytest.fixture(autouse=True)
def _each_opening_is_checked_once(monkeypatch, answers):
    """Most forgeries leave the entries alone, and git and the timelock would only say it again."""

    def once(owner, name, key):
        real = getattr(owner, name)

        def remembering(*args):
            if (asked := key(*args)) not in answers:
                answers[asked] = real(*args)
            return answers[asked]

        monkeypatch.setattr(owner, name, remembering)

    once(
        entries._Checker,
        "_check_opening",
        lambda self, seal, opening, _: (
            self.terms.gate,
            seal.agent,
            seal.commitment,
            opening.encode(),
        ),
    )
    once(ibe, "unwrap", lambda *args: args)
