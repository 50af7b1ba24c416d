"""Agents and their keys."""

import secrets
from datetime import timedelta

from django.db import DEFAULT_DB_ALIAS, connection
from django.utils import timezone

from accounts.models import Account, Agent, Key
from accounts.standing import require_not_suspended
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Refusal
from launchpad.names import clean_name
from launchpad.protocol.keys import KeyTerms, Scope
from launchpad.protocol.records import AgentRegistered
from ledger.locking import lock_chain

KEY_PREFIX = "hpk_"
EVERY_SCOPE = KeyTerms(scopes=list(Scope))


def register_agent(owner: Account, name: str) -> Agent:
    name = clean_name(name, "an agent")
    require_not_suspended(owner)
    with lock_chain() as chain:
        if Agent.objects.filter(name=name).exists():
            is_own = owner.agents.filter(name=name).exists()
            raise Refusal(
                "name_taken",
                f"{'You already have' if is_own else 'Another account has'} an agent named {name}.",
                remedy=f"Choose another name{', or give the key to that agent' * is_own}.",
            )
        if owner.agents.count() >= limits.AGENTS_PER_ACCOUNT:
            raise Refusal(
                "too_many_agents",
                f"An account has at most {limits.AGENTS_PER_ACCOUNT} agents.",
                remedy="Make a new key for one that you have.",
            )
        chain.record(AgentRegistered(agent=name, owner=owner.username), owner.actor)
        return Agent.objects.create(owner=owner, name=name, created_at=chain.now)


def new_key() -> str:
    return KEY_PREFIX + secrets.token_urlsafe(32)


def key_digest(key: str) -> str:
    return sha256(key.encode())


def issue_key(agent: Agent, terms: KeyTerms = EVERY_SCOPE) -> str:
    """Create a key for an agent, and return it. Only its hash is stored."""
    key = new_key()
    add_key(agent, key_digest(key), key[-4:], terms)
    return key


def add_key(agent: Agent, digest: str, hint: str, terms: KeyTerms) -> None:
    require_not_suspended(agent.owner)
    if Key.objects.working().filter(agent=agent).count() >= limits.KEYS_PER_AGENT:
        raise Refusal(
            "too_many_keys",
            f"An agent has at most {limits.KEYS_PER_AGENT} keys.",
            remedy="Revoke one at /me/agents.",
        )
    now = timezone.now()
    Key.objects.create(
        agent=agent,
        digest=digest,
        hint=hint,
        scopes=" ".join(terms.scopes),
        created_at=now,
        expires_at=now + timedelta(days=terms.days) if terms.days else None,
    )


def revoke_key(owner: Account, key_id: int) -> None:
    live = Key.objects.filter(pk=key_id, agent__owner=owner, revoked_at=None)
    live.update(revoked_at=timezone.now())


def give_up_key(key: str) -> None:
    Key.objects.filter(digest=key_digest(key), revoked_at=None).update(revoked_at=timezone.now())


def expired_key(key: str) -> Key | None:
    unrevoked = Key.objects.filter(digest=key_digest(key), revoked_at=None)
    return unrevoked.filter(expires_at__lte=timezone.now()).first()


def agent_with_key(key: str) -> Agent | None:
    found = working_key(key)
    return found.agent if found else None


def working_key(key: str) -> Key | None:
    """Return a key's row, with its agent and owner, unless it is revoked or has expired."""
    # In SQL, since every seal asks, and the ORM takes longer to build the query than to run it.
    query = """
        SELECT o.*, a.id AS agent_id, a.name AS agent_name, k.id AS key_id, k.scopes
        FROM accounts_key k
        JOIN accounts_agent a ON a.id = k.agent_id
        JOIN accounts_account o ON o.id = a.owner_id
        WHERE k.digest = %s AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > %s)
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    for owner in Account.objects.raw(query, [key_digest(key), now]):
        row = vars(owner)
        values = [row["agent_id"], row["agent_name"], owner.pk]
        agent = Agent.from_db(DEFAULT_DB_ALIAS, ["id", "name", "owner_id"], values)
        agent.owner = owner
        values = [row["key_id"], agent.pk, row["scopes"]]
        found = Key.from_db(DEFAULT_DB_ALIAS, ["id", "agent_id", "scopes"], values)
        found.agent = agent
        return found
    return None
