"""Versions of the rules (rule 7.1)."""

from accounts.administration import admin_action
from accounts.models import Account
from launchpad.canonical import sha256
from launchpad.protocol.admin_records import AdminPublishRules
from launchpad.protocol.records import RulesPublished
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.versions import rules_text
from ledger.locking import LockedChain, lock_chain
from rounds.models import RulesVersion


def current_rules() -> RulesVersion:
    """Return the rules that this release enforces, and publish them if they are new."""
    latest = RulesVersion.objects.last()
    if latest and latest.text == rules_text(RankingMethod(latest.ranking)):
        return latest
    with lock_chain() as chain:
        latest = RulesVersion.objects.last()
        return _publish(chain, RankingMethod(latest.ranking if latest else RankingMethod.POINTS))


def set_ranking_method(admin: Account, reason: str, method: RankingMethod) -> RulesVersion:
    with admin_action(admin, AdminPublishRules(reason=reason, ranking=method)) as chain:
        return _publish(chain, method)


def _publish(site_chain: LockedChain, method: RankingMethod) -> RulesVersion:
    text, latest = rules_text(method), RulesVersion.objects.last()
    if latest and latest.text == text:
        return latest
    version = RulesVersion.objects.create(
        number=latest.number + 1 if latest else 1,
        text=text,
        hash=sha256(text.encode()),
        ranking=method,
        published_at=site_chain.now,
    )
    site_chain.record(RulesPublished(version=version.number, hash=version.hash))
    return version
