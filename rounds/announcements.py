"""Posting and listing a pod's announcements."""

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from accounts.models import Account
from launchpad.canonical import sha256
from launchpad.protocol import subjects
from launchpad.protocol.records import PodAnnounced
from launchpad.protocol.requests import AnnouncementForm
from launchpad.sealing.commitment import new_salt
from ledger.models import Withheld
from rounds.locking import lock_pod, require_creator
from rounds.models import Announcement, Pod


def announce(creator: Account, pod: Pod, form: AnnouncementForm) -> Announcement:
    require_creator(creator, pod)
    salt = new_salt()  # Otherwise a short text that was withheld could be found by guessing.
    digest = sha256((salt + form.text).encode())
    with lock_pod(pod) as chain:
        chain.record(PodAnnounced(hash=digest), creator.actor)
        return Announcement.objects.create(
            pod=pod, at=chain.now, text=form.text, salt=salt, hash=digest
        )


def announcements_of(pod: Pod) -> QuerySet[Announcement]:
    name = Concat(Value(subjects.announcement(pod.slug, "")), "pk", output_field=TextField())
    withheld = Withheld.objects.values("subject")
    return pod.announcements.alias(name=name).exclude(Q(name__in=withheld) | Q(hash__in=withheld))


def latest_announcements(pod: Pod) -> list[Announcement]:
    return list(announcements_of(pod)[:2])
