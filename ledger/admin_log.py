"""The admin log: the records on the site's chain that the operator caused (rule 7.3)."""

from django.db.models import QuerySet

from launchpad.documents import require_reason
from launchpad.protocol.admin_records import AdminRecord
from launchpad.protocol.records import SITE
from ledger.locking import LockedChain
from ledger.models import Record

PREFIX = "admin."
COMMAND_LINE = "operator"  # Whoever runs the `hotpod` command on the server.


def log_action(site_chain: LockedChain, actor: str, action: AdminRecord) -> Record:
    """Put an action on the admin log, or refuse one that gives no reason."""
    reason = require_reason(action.reason, "7.3")
    return site_chain.record(action.model_copy(update={"reason": reason}), actor)


def admin_log() -> QuerySet[Record]:
    return Record.objects.filter(chain=SITE, kind__startswith=PREFIX).order_by("-index")
