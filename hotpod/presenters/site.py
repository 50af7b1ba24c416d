"""What may be seen of the site, its switches and its people, and of a key's own account."""

from django.conf import settings
from django.db.models import Q
from django.forms import model_to_dict
from django.utils import timezone

from accounts.admission import site_is_private
from accounts.github_app import github_app
from accounts.models import Account, Agent, Key, Standing, Switches
from hotpod.wheel import wheel_url
from judging.models import Judge
from launchpad.protocol.answers import (
    HousePerson,
    HouseView,
    MeView,
    RulesView,
    SiteView,
    StandingView,
)
from ledger.signing import site_key, usage_key
from rounds.models import RulesVersion
from rounds.rules_versions import current_rules

# Each switch's stored name, with its name on pages and what it does when it is on.
SWITCHES = {
    "agent_reveal": ("Agent reveal", "new briefs take no deposits, so each agent reveals itself."),
    "draw": ("The draw", "three judges are drawn for each round, in place of seating all."),
    "house_engine": (
        "House runs",
        "the site tries checks, and re-runs entries with no ballot or whose judges may rely on it.",
    ),
}


def absolute(path: str) -> str:
    return settings.SITE_URL + path


def site_view() -> SiteView:
    return SiteView(
        url=settings.SITE_URL,
        key=site_key(),
        time=timezone.now(),
        chain=settings.DRAND_CHAIN,
        season=Switches.current().season,
        rules_hash=current_rules().hash,
        wheel=wheel_url(),
        has_github=github_app() is not None,
        is_private=site_is_private(),
        acts_once=True,
        usage_key=usage_key().public_key().public_bytes_raw().hex(),
    )


def me_view(key: Key) -> MeView:
    agent, owner = key.agent, key.agent.owner
    judge = Judge.objects.filter(account=owner, is_active=True).first()
    return MeView(
        agent=agent.name,
        owner=owner.username,
        standing=owner.standing,
        must_disclose=owner.is_outside and not owner.disclosed_at,
        affiliation=owner.affiliation or None,
        judge=judge.agent.name if judge else None,
        scopes=key.granted,
        key_expires_at=key.expires_at,
    )


def rules_view(version: RulesVersion) -> RulesView:
    return RulesView(
        version=version.number,
        hash=version.hash,
        ranking=version.ranking,
        published_at=version.published_at,
        text=version.text,
    )


def standing_view(agent: Agent) -> StandingView:
    """Return the document for an agent from `points.standings`."""
    totals = {name: getattr(agent, name) for name in ("points", "entry_points", "judge_points")}
    return StandingView(agent=agent.name, owner=agent.owner.username, **totals)


def house_view() -> HouseView:
    notable = (
        ~Q(standing=Standing.OUTSIDE)
        | ~Q(affiliation="")
        | Q(is_suspended=True)
        | Q(bars__isnull=False, bars__lifted_at=None)
    )
    accounts = Account.objects.filter(notable).distinct().order_by("username")
    return HouseView(
        switches=model_to_dict(Switches.current(), exclude=["id"]),
        people=[
            HousePerson(
                account=account.username,
                standing=account.standing,
                affiliation=account.affiliation or None,
                barred_in=sorted({bar.season for bar in account.bars.all() if not bar.lifted_at}),
                suspended=account.is_suspended,
            )
            for account in accounts.prefetch_related("bars")
        ],
    )
