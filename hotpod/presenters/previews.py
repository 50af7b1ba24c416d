"""What may be seen of entries' previews. templates/parts/player.html shows a `Player`."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from hotpod.previews.addresses import Ticket
from hotpod.previews.building import awaiting_previews
from hotpod.previews.models import Preview
from judging.models import Seat
from launchpad.gate.preview import Output
from ledger import store
from rounds.models import Entry, Merge, Pod, Round

# Without the admin's reason, which may name the entrant.
WITHHELD = "An admin has withheld this content."
NOT_BUILT = "The site has not built its preview yet. Look again in a few minutes."

_WORKING = ~Q(files={}) | ~Q(outputs=[])


@dataclass(frozen=True)
class Player:
    frame_url: str = ""
    outputs: Sequence[Output] = ()
    problem: str = ""
    log: str = ""


def player_for(entry: Entry, seat: Seat | None = None) -> Player | None:
    """Return an entry's player, or None if it has nothing to show. A judge's `seat` blinds it."""
    preview = _previews().filter(entry=entry).first()
    if preview is None:
        is_due = awaiting_previews(timezone.now()).filter(pk=entry.pk).exists()
        return Player(problem=NOT_BUILT) if is_due else None
    if not (preview.files or preview.outputs or preview.problem):
        return None
    if store.is_withheld(*preview.subjects):
        return Player(problem=WITHHELD)
    frame_url = Ticket(preview.pk, seat.pk if seat else 0).frame_url if preview.files else ""
    return Player(frame_url, preview.outputs, preview.problem, preview.log)


def has_previews(round: Round) -> bool:
    """Tell whether any entry of the round has a player, or may yet get one."""
    built = Preview.objects.filter(_WORKING | ~Q(problem=""), entry__round=round)
    return built.exists() or awaiting_previews(timezone.now()).filter(round=round).exists()


def playable_winners(pod: Pod) -> QuerySet[Entry]:
    """Return the winners that the pod is built from and that have a preview, the earliest first."""
    winners = pod.rounds.exclude(merge=Merge.DECLINED).values("winner")
    built = Preview.objects.filter(_WORKING, entry__in=winners).values("entry")
    entries = Entry.objects.filter(pk__in=built).select_related("agent", "round__pod")
    return entries.order_by("round__number")


def shown_preview(ticket: Ticket) -> Preview | None:
    preview = _previews().filter(pk=ticket.preview).first()
    return None if preview is None or store.is_withheld(*preview.subjects) else preview


def _previews() -> QuerySet[Preview]:
    return Preview.objects.select_related("entry__agent", "entry__round__pod")
