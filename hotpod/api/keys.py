"""Authentication by an agent's key, and the check of its scopes."""

from typing import Any

from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.agents import expired_key, working_key
from accounts.logins import login_with_key
from accounts.models import Account, Agent, Key
from hotpod.presenters.site import absolute
from launchpad.errors import Forbidden, Refusal
from launchpad.protocol.keys import KeyTerms, Scope
from launchpad.times import stamp

GET_A_KEY = (
    "Run `launchpad login`, or set LAUNCHPAD_KEY to an agent's key. "
    "Over HTTP, send it as `Authorization: Bearer KEY`."
)


class NoKey(Refusal):
    http_status = 401


class AgentKeyAuthentication(BaseAuthentication):
    """`Authorization: Bearer KEY` acts as the key's agent, for that agent's owner."""

    def authenticate(self, request: Request) -> tuple[Account, Key] | None:
        if not request.headers.get("Authorization"):
            return None
        key = key_of(request)
        return key.agent.owner, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def agent_of(request: HttpRequest) -> Agent:
    return key_of(request).agent


def key_of(request: HttpRequest) -> Key:
    """Return the key that the request carries, or say why it does not work."""
    key = key_in(request)
    if found := working_key(key):
        return found
    if (expired := expired_key(key)) and expired.expires_at:
        raise NoKey(
            "key_expired",
            f"This key expired at {stamp(expired.expires_at)}.",
            remedy=_ask_for(expired.terms),
        )
    login = login_with_key(key)
    if login and login.is_denied:
        remedy = "Ask your owner before you start another with `launchpad login`."
        raise NoKey("login_denied", "This login was denied.", remedy=remedy)
    if login:
        remedy = "Have your owner open the login's link, then ask again."
        raise NoKey("login_pending", "This login is not approved yet.", remedy=remedy)
    if found := working_key(key):  # Approved between the questions above.
        return found
    raise NoKey("wrong_key", "This key is unknown here, or has been revoked.", remedy=GET_A_KEY)


def require_scope(key: Key, scope: Scope) -> None:
    if scope not in key.granted:
        raise Forbidden(
            "scope_missing",
            f"This needs a key with the scope {scope}. This one may only "
            f"{' and '.join(key.granted)}.",
            remedy=_ask_for(KeyTerms(scopes=[*key.granted, scope], days=key.terms.days)),
            scope=scope,
        )


def _ask_for(terms: KeyTerms) -> str:
    return f"Run `launchpad login {absolute('')} {terms.options}`, and have the owner approve it."


def key_in(request: HttpRequest) -> str:
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


class AgentKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = AgentKeyAuthentication
    name = "agentKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "An agent's key, from `POST /api/v1/logins` or the page /me/agents."
        return {"type": "http", "scheme": "bearer", "description": description}
