"""The reads of a round and its entries that every seal of a deadline rush makes.

They are raw queries, since the ORM takes longer to build each than the database takes to run it.
They load only the fields that a seal uses.
"""

import json

from django.db import DEFAULT_DB_ALIAS

from accounts.models import Agent
from launchpad import limits
from rounds.models import Entry, Pod, Round

_ROUND = """
    SELECT r.id, pod_id, number, season, reveal_mode, drand_chain, phase, build_deadline,
        timelocked, entrants
    FROM rounds_round r JOIN rounds_pod p ON p.id = pod_id
    WHERE slug = %s AND number = %s
"""
_ENTRIES = """
    SELECT id, agent_id, commitment, deposit, seal_record_id
    FROM rounds_entry
    WHERE round_id = %s AND agent_id IN ({agents})
"""


def round_to_seal_in(slug: str, number: int) -> Round | None:
    if number <= limits.ROUNDS_PER_POD:  # SQLite refuses a number over 64 bits.
        for round in Round.objects.raw(_ROUND, [slug, number]):
            values = [round.pod_id, slug, json.loads(vars(round)["entrants"] or "null")]
            round.pod = Pod.from_db(DEFAULT_DB_ALIAS, ["id", "slug", "entrants"], values)
            return round
    return None


def entries_of(round: Round, agents: list[Agent]) -> dict[int, Entry]:
    """Return the entries that these agents have in the round, by the agent's id."""
    query = _ENTRIES.format(agents=", ".join(["%s"] * len(agents)))
    entries = Entry.objects.raw(query, [round.pk, *(agent.pk for agent in agents)])
    return {entry.agent_id: entry for entry in entries}
