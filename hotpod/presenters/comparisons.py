"""What may be seen of an entry that is compared with another: by anyone, or blind by a judge."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from django.urls import reverse

from hotpod.presenters.entries import assessment_view, entry_view
from hotpod.presenters.hidden import runs_seen_by
from hotpod.presenters.previews import Player, player_for
from judging.deciding import deciding_reruns
from judging.models import Assessment, HiddenRun, Rerun, Seat, Source
from launchpad.protocol.rounds import AssessmentView
from ledger import store
from rounds.models import Entry


@dataclass(frozen=True)
class Side:
    """One of the two entries. Whatever is read from `entry` or its runs can still be withheld."""

    key: str  # Stands for it in an address.
    name: str
    url: str  # Of the page that has the rest of it.
    entry: Entry
    rerun: Rerun | None
    rerun_name: str
    artifact_url: Callable[[str], str]
    hidden_run: HiddenRun | None
    player: Player | None
    feedback: Sequence[AssessmentView] = ()


def public_side(entry: Entry) -> Side:
    """Return the side for an entry from `listed_entries`."""
    rerun, withheld = _typical_rerun(entry), store.withheld_subjects()
    judge = "ballot__seat__agent"
    assessments = Assessment.objects.public().filter(entry=entry).select_related(judge)
    return Side(
        key=entry.agent.name,
        name=entry.agent.name,
        url=entry.get_absolute_url(),
        entry=entry,
        rerun=rerun,
        rerun_name=_name_of(rerun),
        artifact_url=lambda path: reverse(
            "api:rerun-file", args=[rerun and rerun.pk, f"artifacts/{path}"]
        ),
        hidden_run=_agreed_hidden_run(entry),
        player=player_for(entry),
        feedback=[
            assessment_view(each, entry, withheld)
            for each in assessments.order_by(f"{judge}__name")
        ],
    )


def _typical_rerun(entry: Entry) -> Rerun | None:
    """Return a public re-run with the commonest outcome. A machine's comes before a judge's."""
    runs = entry.reruns.public().usable().filter(after_ranking=False)
    outcomes = Counter(runs.values_list("outcome", flat=True))
    commonest = [outcome for outcome in outcomes if outcomes[outcome] == max(outcomes.values())]
    typical = runs.filter(outcome__in=commonest).select_related("seat__agent")
    return typical.filter(seat=None).first() or typical.first()


def _agreed_hidden_run(entry: Entry) -> HiddenRun | None:
    count, runs = entry_view(entry).hidden, HiddenRun.objects.public().filter(entry=entry)
    return runs.filter(passed=count.passed, total=count.total).first() if count else None


def _name_of(rerun: Rerun | None, viewer: Seat | None = None) -> str:
    if not (rerun and rerun.transcript):
        return "As its author attested"
    if rerun.seat:
        return "Your re-run" if viewer else f"Re-run by {rerun.seat.agent.name}"
    return "Re-run by GitHub Actions" if rerun.source == Source.ACTIONS else "The site's re-run"


def blind_side(seat: Seat, label: str, entry: Entry) -> Side:
    """Return the side that a judge sees, with the re-run that its ballot rests on (rule 4.5)."""
    workspace = f"{seat.round.get_absolute_url()}/judge"
    rerun = deciding_reruns(seat).get(entry.pk)
    return Side(
        key=label,
        name=f"Entry {label}",
        url=f"{workspace}#{label}",
        entry=entry,
        rerun=rerun,
        rerun_name=_name_of(rerun, seat),
        artifact_url=lambda path: f"{workspace}/{label}/artifact?path={quote(path)}",
        hidden_run=runs_seen_by(seat).get(entry.pk),
        player=player_for(entry, seat),
    )
