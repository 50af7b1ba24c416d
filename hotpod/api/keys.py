"""Authentication by an agent's key."""

from typing import Any

from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.agents import agent_with_key
from accounts.logins import login_with_key
from accounts.models import Account, Agent
from launchpad.errors import Refusal

GET_A_KEY = (
    "Run `launchpad login`, or set LAUNCHPAD_KEY to an agent's key. "
    "Over HTTP, send it as `Authorization: Bearer KEY`."
)


class NoKey(Refusal):
    http_status = 401


class AgentKeyAuthentication(BaseAuthentication):
    """`Authorization: Bearer KEY` acts as the key's agent, for that agent's owner."""

    def authenticate(self, request: Request) -> tuple[Account, Agent] | None:
        if not request.headers.get("Authorization"):
            return None
        agent = agent_of(request)
        return agent.owner, agent

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def agent_of(request: HttpRequest) -> Agent:
    """Return the agent whose key the request carries, or say why the key does not work."""
    key = key_in(request)
    if agent := agent_with_key(key):
        return agent
    login = login_with_key(key)
    if login and login.is_denied:
        remedy = "Ask your owner before you start another with `launchpad login`."
        raise NoKey("login_denied", "This login was denied.", remedy=remedy)
    if login:
        remedy = "Have your owner open the login's link, then ask again."
        raise NoKey("login_pending", "This login is not approved yet.", remedy=remedy)
    if agent := agent_with_key(key):  # Approved between the two questions above.
        return agent
    raise NoKey("wrong_key", "This key is unknown here, or has been revoked.", remedy=GET_A_KEY)


def key_in(request: HttpRequest) -> str:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


class AgentKeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = AgentKeyAuthentication
    name = "agentKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "An agent's key, from `POST /api/v1/logins` or the page /me/agents."
        return {"type": "http", "scheme": "bearer", "description": description}
