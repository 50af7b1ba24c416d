"""What the judges found, laid out by entry and judge. It reads only public ballots and re-runs."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page
from django.db.models import F, Q
from django.http import HttpRequest

from hotpod.pages.paging import page_of
from hotpod.pages.plot import Plot, Scale
from hotpod.presenters.entries import assessment_view, entry_view, listed_entries
from judging.models import Assessment, Ballot, Rerun, Source
from launchpad.protocol.rounds import AssessmentView, EntryView
from ledger.store import withheld_subjects
from rounds.models import Entry, Round

JUDGES_PER_PAGE = 9
MACHINES = {Source.ACTIONS: "GitHub Actions", Source.HOUSE: "The house"}


@dataclass(frozen=True)
class EntryResult:
    entry: EntryView
    feedback: list[AssessmentView]
    has_model_output: bool
    plot: Plot | None
    # One cell for each judge, then one for each machine. The flag is set in a judge's.
    reruns: list[tuple[bool, list[Rerun]]]


@dataclass(frozen=True)
class Results:
    ballots: Page[Any]
    machines: list[str]
    scale: Scale
    rows: list[EntryResult]

    @property
    def plotted(self) -> list[EntryResult]:
        return [row for row in self.rows if row.plot]


def podium_of(round: Round) -> list[EntryView]:
    return [entry_view(entry) for entry in listed_entries(round).filter(Q(place__lte=3))]


def results_of(request: HttpRequest, round: Round, entries: list[Entry]) -> Results:
    """Return the results for entries from `listed_entries`, and one page of judges."""
    public = Ballot.objects.public().filter(seat__round=round).select_related("seat__agent")
    ballots = page_of(request, public.order_by("seat__agent__name"), JUDGES_PER_PAGE, key="judges")
    judges = {ballot.seat.agent.name: n for n, ballot in enumerate(ballots, start=1)}
    weights = round.brief.weights
    feedback = _feedback(entries, list(ballots))
    cells = _reruns(entries, [ballot.seat_id for ballot in ballots])
    by_models = Assessment.objects.with_model_output().filter(entry__in=entries)
    with_output = set(by_models.values_list("entry", flat=True))
    machines = [source for source in MACHINES if any(column == source for _, column in cells)]
    columns = [*(ballot.seat_id for ballot in ballots), *machines]
    scale, rows = Scale(least=sum(weights), most=10 * sum(weights)), []
    for entry in entries:
        view, said = entry_view(entry), feedback[entry.pk]
        points = {judges[each.judge]: each.points for each in said if each.points}
        plot = scale.plot(points, view.judges_points) if points or view.judges_points else None
        if view.commit:
            reruns = [(each not in machines, cells[entry.pk, each]) for each in columns]
            rows.append(EntryResult(view, said, entry.pk in with_output, plot, reruns))
    return Results(ballots, [MACHINES[source] for source in machines], scale, rows)


def _feedback(entries: list[Entry], ballots: list[Ballot]) -> dict[int, list[AssessmentView]]:
    assessments = Assessment.objects.public().filter(entry__in=entries, ballot__in=ballots)
    withheld, by_entry = withheld_subjects(), defaultdict(list)
    judge, by_id = "ballot__seat__agent", {entry.pk: entry for entry in entries}
    for assessment in assessments.select_related(judge).order_by(f"{judge}__name"):
        entry = by_id[assessment.entry_id]
        by_entry[entry.pk].append(assessment_view(assessment, entry, withheld))
    return by_entry


def _reruns(entries: list[Entry], seats: list[int]) -> dict[tuple[int, object], list[Rerun]]:
    public = Rerun.objects.public().filter(entry__in=entries)
    cells: dict[tuple[int, object], list[Rerun]] = defaultdict(list)
    for rerun in public.filter(seat__in=seats) | public.filter(seat=None):
        cells[rerun.entry_id, rerun.seat_id or rerun.source].append(rerun)
    for rerun in public.filter(ballots__seat__in=seats).annotate(relying=F("ballots__seat")):
        cells[rerun.entry_id, vars(rerun)["relying"]].append(rerun)
    return cells
