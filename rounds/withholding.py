"""Withholding a pod's title and pitch, and undoing any decision to withhold (rule 7.4)."""

from contextlib import nullcontext

from django.db.models import QuerySet

from accounts.administration import admin_action, withhold
from accounts.models import Account
from launchpad.errors import NotFound
from launchpad.protocol import subjects
from launchpad.protocol.admin_records import AdminRestore, AdminWithhold
from ledger.admin_log import admin_log
from ledger.models import Record, Withheld
from rounds.locking import lock_pod
from rounds.models import Pod


def withhold_pod_words(admin: Account, reason: str, pod: Pod) -> None:
    with lock_pod(pod):
        withhold(admin, reason, f"the title and pitch of {pod}", [], [subjects.pod_words(pod.slug)])
        Pod.objects.filter(pk=pod.pk).update(words_withheld=True)


def decisions_in_force() -> QuerySet[Record]:
    return admin_log().filter(index__in=Withheld.objects.values("decision"))


def restore(admin: Account, reason: str, decision: int) -> None:
    rows = Withheld.objects.filter(decision=decision)
    words = rows.filter(subject__startswith=subjects.POD).first()
    pod = Pod.objects.get(slug=words.subject.removeprefix(subjects.POD)) if words else None
    record = decisions_in_force().filter(index=decision).first()
    what = record.read(AdminWithhold).what if record else ""
    with (
        lock_pod(pod) if pod else nullcontext(),
        admin_action(admin, AdminRestore(reason=reason, what=what, decision=decision)),
    ):
        if not rows.exists():
            raise NotFound(
                "nothing_to_restore",
                f"Record {decision} of the admin log withholds nothing now.",
                remedy="The operator's page lists what is withheld.",
            )
        # A subject has one row, so a later decision that names it too takes that row over.
        for other in decisions_in_force().exclude(index=decision):
            named = other.read(AdminWithhold)
            shared = rows.filter(subject__in=named.subjects or named.hashes)
            shared.update(decision=other.index, reason=named.reason)
        rows.delete()
        if pod:
            Pod.objects.filter(pk=pod.pk).update(words_withheld=False)
