"""Posting and listing a pod's announcements."""

from django.db.models import Min, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from accounts.models import Account
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Refusal
from launchpad.protocol import subjects
from launchpad.protocol.records import PodAnnounced
from launchpad.protocol.requests import AnnouncementForm
from launchpad.sealing.commitment import new_salt
from ledger.models import Withheld
from rounds.locking import lock_pod, require_creator
from rounds.models import Announcement, Pod, Round


def announce(creator: Account, pod: Pod, form: AnnouncementForm) -> Announcement:
    require_creator(creator, pod)
    salt, digest = salted_hash(form.text)
    with lock_pod(pod) as chain:
        require_room(pod)
        chain.record(PodAnnounced(hash=digest), creator.actor)
        return Announcement.objects.create(
            pod=pod, at=chain.now, text=form.text, salt=salt, hash=digest
        )


def require_room(pod: Pod) -> None:
    """Refuse an announcement or answer that would push another off an unfinished round."""
    since = pod.rounds.unfinished().aggregate(at=Min("brief__published_at"))["at"]
    if since and pod.announcements.filter(at__gte=since).count() >= limits.ANNOUNCEMENTS_A_ROUND:
        raise Refusal(
            "too_many_announcements",
            f"A round takes at most {limits.ANNOUNCEMENTS_A_ROUND} announcements and answers.",
            remedy="You can post again once it has ended.",
        )


def salted_hash(*texts: str) -> tuple[str, str]:
    """Return a new salt, and the hash that stands for these texts on the ledger."""
    salt = new_salt()  # Otherwise a short text that was withheld could be found by guessing.
    return salt, sha256((salt + "\0".join(texts)).encode())


def shown_announcements() -> QuerySet[Announcement]:
    """Return the announcements and answers that are not withheld, the latest first."""
    name = Concat(
        Value(subjects.ANNOUNCEMENT), "pod__slug", Value("/"), "pk", output_field=TextField()
    )
    withheld = Withheld.objects.values("subject")
    rows = Announcement.objects.alias(name=name).select_related("round")
    return rows.exclude(Q(name__in=withheld) | Q(hash__in=withheld))


def announcements_of(pod: Pod) -> QuerySet[Announcement]:
    return shown_announcements().filter(pod=pod)


def announcements_for(round: Round) -> list[Announcement]:
    """Return the pod's announcements and this round's answers, the latest first."""
    rows = shown_announcements().filter(Q(round=None) | Q(round=round), pod=round.pod_id)
    return list(rows[: limits.ANNOUNCEMENTS_A_ROUND])


def latest_announcements(pod: Pod) -> list[Announcement]:
    return list(announcements_of(pod)[:2])
