"""The admin log: the records on the site's chain that the operator caused (rule 7.3)."""

from typing import Any

from django.db.models import QuerySet

from launchpad.documents import require_reason
from ledger.locking import SITE, LockedChain
from ledger.models import Record

PREFIX = "admin."
COMMAND_LINE = "operator"  # Whoever runs the `hotpod` command on the server.


def log_action(
    site_chain: LockedChain, actor: str, action: str, reason: str, /, **facts: Any
) -> Record:
    return site_chain.record(PREFIX + action, actor, reason=require_reason(reason, "7.3"), **facts)


def admin_log() -> QuerySet[Record]:
    return Record.objects.filter(chain=SITE, kind__startswith=PREFIX).order_by("-index")
