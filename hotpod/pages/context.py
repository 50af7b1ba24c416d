"""The context of every page. Only a link to a rule queries the database."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from accounts.admission import site_is_private
from launchpad import limits
from launchpad.sealing.chain import QUICKNET
from rounds.models import Brief


def site(request: HttpRequest | None = None) -> dict[str, Any]:
    context: dict[str, Any] = {
        "site_url": settings.SITE_URL,
        "site_time": timezone.now(),
        "is_private": site_is_private(),
        "own_beacon": settings.DRAND_CHAIN.hash != QUICKNET.hash,
        "rules_path": SimpleLazyObject(lambda: _rules_path(request)),
    }
    if request and "X-Background" in request.headers:  # Sent by static/site/polling.js.
        context["messages"] = []  # Showing them would use them up, and nobody reads this copy.
    return context


def _rules_path(request: HttpRequest | None) -> str:
    """Return the address of the rules. Under a round's address, it is that round's version."""
    names = request.resolver_match.kwargs if request and request.resolver_match else {}
    if "slug" not in names or not 0 < names.get("number", 0) <= limits.ROUNDS_PER_POD:
        return "/rules"
    return rules_path_of(names["slug"], names["number"])


def rules_path_of(slug: str, number: int) -> str:
    briefs = Brief.objects.filter(round__pod__slug=slug, round__number=number)
    version = briefs.values_list("rules__number", flat=True).first()
    return f"/rules/{version}" if version else "/rules"
