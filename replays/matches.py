"""Turning a checked replay into a match's rows."""

import json
import re
from collections.abc import Sequence

from accounts.models import Account, Agent
from launchpad.cogolf.caps import cut
from launchpad.cogolf.parts import SLOTS
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.result import Result
from launchpad.text import printable
from ledger import store
from ledger.locking import LockedChain
from replays.models import NAME_CHARACTERS, Match, Side
from rounds.models import Entry, Round

# These would reorder the page's own text around a name.
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def create_match(
    chain: LockedChain,
    digest: str,
    result: Result,
    *,
    round: Round | None,
    sender: Account | None = None,
    agent: Agent | None = None,
    entries: Sequence[Entry | None] = (None, None),
) -> Match:
    """Create a match for a stored replay. The caller writes the ledger record."""
    match = Match.objects.create(
        replay=digest,
        ending=result.reason,
        holes_played=result.holes_played,
        round=round,
        sender=sender,
        agent=agent,
        added_at=chain.now,
    )
    Side.objects.bulk_create(
        Side(
            match=match,
            slot=slot,
            name=_listed_name(result.names[slot]),
            entry=entries[slot],
            score=result.scores[slot],
            hole_scores=result.hole_scores[slot],
            breaches=result.breaches[slot],
            par_fails=result.par_fails[slot],
        )
        for slot in SLOTS
    )
    return match


def _listed_name(name: str) -> str:
    """Return a player's name, cleaned and shortened for lists."""
    words = printable(_DIRECTION_MARKS.sub("", name)).split()
    return cut(" ".join(words), NAME_CHARACTERS) or "\N{REPLACEMENT CHARACTER}"


def same_match(replay: Replay) -> str | None:
    """Return the hash of a stored replay that equals this one, ignoring the order of keys."""
    alike = Match.objects.all()
    for slot in SLOTS:
        name, scores = _listed_name(replay.result.names[slot]), replay.result.hole_scores[slot]
        alike = alike.filter(sides__slot=slot, sides__name=name, sides__hole_scores=scores)
    for digest in alike.order_by("pk").values_list("replay", flat=True):
        if Replay.model_validate(json.loads(store.get(digest))) == replay:
            return digest
    return None
