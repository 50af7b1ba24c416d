"""Logging in by device code, in the spirit of RFC 8628.

The machine that asks gets a key which does not work yet, and a short code for its owner. Approving
the code makes the key work. So no secret is handed over later, and no answer can be lost with it.
"""

import re
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac

from accounts.agents import add_key, key_digest, new_key, register_agent
from accounts.models import Account, Agent, Login
from launchpad.errors import NotFound
from launchpad.protocol.keys import KeyTerms, LoginForm

LIFETIME = timedelta(minutes=15)
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # They spell no word, and look like no digit.
GROUPS = 3  # Each has four letters: 52 bits, too many to guess in a code's lifetime.


def start_login(form: LoginForm) -> tuple[Login, str, str]:
    """Create a login, and return it with its key and its code. Only their hashes are stored."""
    now = timezone.now()
    Login.objects.filter(expires_at__lte=now).delete()
    key, code = new_key(), "-".join(get_random_string(4, LETTERS) for _ in range(GROUPS))
    login = Login.objects.create(
        code_digest=_code_digest(code),
        key_digest=key_digest(key),
        key_hint=key[-4:],
        expires_at=now + LIFETIME,
        asked=form.as_json(),
    )
    return login, key, code


def login_with_key(key: str) -> Login | None:
    """Return the pending or denied login that has this key, if there is one."""
    return _live().filter(key_digest=key_digest(key)).first()


def waiting_login(code: str) -> Login:
    if login := _waiting(code).first():
        return login
    raise _no_such_code()


def approve_login(
    owner: Account, code: str, agent_name: str, *, is_new: bool, days: int | None = None
) -> Agent:
    """Give the login's key to a new agent of that name, or to the owner's existing one.

    The key has the terms that were asked for. `days` limits one that asked for no expiry.
    """
    with transaction.atomic():
        login = waiting_login(code)
        # Of two answers at once, only one finds the row.
        if not _waiting(code).delete()[0]:
            raise _no_such_code()
        agent = register_agent(owner, agent_name) if is_new else owner.agents.get(name=agent_name)
        terms = KeyTerms(scopes=login.form.scopes, days=login.form.days or days)
        add_key(agent, login.key_digest, login.key_hint, terms)
        return agent


def deny_login(code: str) -> None:
    if not _waiting(code).update(is_denied=True):
        raise _no_such_code()


def clean_code(typed: str) -> str:
    """Return a typed code in its standard form, whatever its case, spaces and dashes."""
    return "-".join(re.findall(".{1,4}", "".join(re.findall("[A-Z]", typed.upper()))))


def _live() -> QuerySet[Login]:
    return Login.objects.filter(expires_at__gt=timezone.now())


def _waiting(code: str) -> QuerySet[Login]:
    return _live().filter(code_digest=_code_digest(code), is_denied=False)


def _code_digest(code: str) -> str:
    # Keyed, since a code is short enough to be found from a plain hash.
    return salted_hmac(__name__, clean_code(code), algorithm="sha256").hexdigest()


def _no_such_code() -> NotFound:
    return NotFound(
        "no_such_code",
        "No pending login has this code. A code works once, "
        f"within {LIFETIME // timedelta(minutes=1)} minutes.",
        remedy="Check its letters, or have your agent run `launchpad login` for a new one.",
    )
