"""Plays a round's matches. A worker that is killed loses only its current match."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db.models import F, QuerySet

from accounts.models import Switches
from launchpad.cogolf.config import Config, Player
from launchpad.cogolf.deck import DECK, load_deck
from launchpad.cogolf.match.observations import ALIASES
from launchpad.cogolf.match.referee import play_match
from launchpad.cogolf.players import Program
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.writing import replay_bytes
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.runners import open_runner
from launchpad.gate.staging import Stage
from launchpad.podfile.league import league_terms
from launchpad.rulebook.phases import Phase
from ledger import store
from ledger.jobs import TURN_SECONDS
from replays.models import League, Pairing, PairingState
from rounds import checkouts
from rounds.locking import lock_round
from rounds.models import Entry, Round

ATTEMPTS = 3
# With these, no player can stall for long enough to end a match while it leads.
HOLE_SECONDS, RETRY_SECONDS = 10.0, 5.0

logger = logging.getLogger(__name__)


def due_to_play(now: datetime) -> QuerySet[Round]:
    waiting = Pairing.objects.filter(state=PairingState.WAITING)
    return Round.objects.filter(pk__in=waiting.values("league__round"))


def play_matches(round: Round) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    while time.monotonic() < turn_ends and (pairing := _begin_next(round)):
        try:
            replay = _play(round, pairing)
        except Refusal:
            with lock_round(round):
                _abandon(round, "An entry was withheld, or could not be set up.", pk=pairing.pk)
        except MachineFault as fault:
            # The job's own error is on a page, and the fault's words may name an entry.
            logger.warning("a match of %s was not played: %s", round, fault.message)
            raise MachineFault(fault.code, "The worker's machine could not play a match.") from None
        else:
            digest, result = store.put(replay_bytes(replay)), replay.result
            with lock_round(round):
                _waiting(round).filter(pk=pairing.pk).update(
                    state=PairingState.PLAYED,
                    replay=digest,
                    scores=result.scores,
                    fallbacks=result.fallbacks,
                )


def _waiting(round: Round) -> QuerySet[Pairing]:
    return Pairing.objects.filter(league__round=round, state=PairingState.WAITING)


def _begin_next(round: Round) -> Pairing | None:
    """Return the next pairing. Its attempt is counted now, in case it kills the worker."""
    with lock_round(round):
        if round.phase == Phase.CANCELLED:
            _abandon(round, "The round was cancelled.")
        elif not Switches.current().house_engine:
            _abandon(round, "This site runs no entries itself.")
        _abandon(round, "The site's machine could not play some matches.", attempts__gte=ATTEMPTS)
        if pairing := _waiting(round).order_by("attempts", "pk").first():
            _waiting(round).filter(pk=pairing.pk).update(attempts=F("attempts") + 1)
        return pairing


def _abandon(round: Round, note: str, **which: int) -> None:
    """Give up the waiting pairings that match `which`. The caller holds the round's lock."""
    if _waiting(round).filter(**which).update(state=PairingState.ABANDONED):
        League.objects.filter(round=round).update(note=note)


def _play(round: Round, pairing: Pairing) -> Replay:
    terms = league_terms(round.brief.text)
    assert terms
    config = Config(
        players=[Player(name=alias) for alias in ALIASES],
        deck=DECK,
        holes=terms.holes,
        seed=pairing.seed,
        hole_deadline_seconds=HOLE_SECONDS,
        retry_deadline_seconds=RETRY_SECONDS,
        min_hole_spacing_seconds=0.0,
    )
    with _program(pairing.first, terms.run) as one, _program(pairing.second, terms.run) as other:
        replay, remarks = play_match(config, load_deck(), [one, other], round.runner)
    if remarks.fault:
        raise remarks.fault
    return replay


@contextmanager
def _program(entry: Entry, command: str) -> Iterator[Program]:
    """Yield an entry as a player, with the files and dependencies that the gate gives it."""
    runner = open_runner(entry.round.runner)
    runner.require(command.split()[0])
    with (
        checkouts.checkout_entry(entry) as repo,
        TemporaryDirectory(prefix="launchpad-gate-") as name,
    ):
        stage = Stage(repo, entry.round.base, entry.commit, runner, Path(name))
        yield Program(["/bin/sh", "-c", command], stage.deliveries())
