"""What may be seen of entries, their re-runs and the judges' words."""

from collections.abc import Sequence
from typing import Any

from django.db.models import (
    Exists,
    F,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Subquery,
    Sum,
    TextField,
    Value,
)
from django.db.models.functions import Concat
from django.urls import reverse

from hotpod.presenters.hidden import hidden_count, hidden_run_view, withheld_runs
from hotpod.presenters.site import absolute
from judging.models import Assessment, Ballot, HiddenRun, Rerun
from launchpad.protocol import subjects
from launchpad.protocol.rounds import AssessmentView, EntryDetail, EntryView, RerunView
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.median import points_from
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing.usage import Usage
from ledger.models import Withheld
from ledger.store import WITHHELD, withheld_subjects
from points.models import Award, Role, Strike
from points.places import standing_place
from rounds.models import Entry, EntryState, Round
from rounds.models.entries import entry_is_withheld


def listed_entries(round: Round) -> QuerySet[Entry]:
    """Return a round's entries: best first once ranked, and until then in the order sealed."""
    others = Entry.objects.filter(round=round).exclude(pk=OuterRef("pk"))
    awards = Award.objects.filter(round=round, role=Role.ENTRY, agent=OuterRef("agent"))
    hidden_runs = HiddenRun.objects.public().defer("failed")
    reason = Concat(
        Value(subjects.pick_reason(round, "")), OuterRef("agent__name"), output_field=TextField()
    )
    return (
        round.entries.select_related("agent__owner", "verdict", "placing", "pull_request")
        .prefetch_related(Prefetch("hidden_runs", hidden_runs, to_attr="public_hidden_runs"))
        .annotate(
            place=standing_place(),
            is_withheld=entry_is_withheld(),
            usage_withheld=Exists(Withheld.objects.filter(subject=OuterRef("salt"))),
            reason_withheld=Exists(
                Withheld.objects.filter(
                    Q(subject=reason) | Q(subject=OuterRef("placing__reason_file"))
                )
            ),
            is_struck=Exists(Strike.objects.filter(entry=OuterRef("pk"))),
            shares_owner=Exists(others.filter(agent__owner=OuterRef("agent__owner"))),
            shares_tree=Exists(others.revealed().filter(tree=OuterRef("tree"))),
            award=Subquery(awards.values("agent").annotate(sum=Sum("points")).values("sum")),
        )
        .order_by(
            F("place").asc(nulls_last=True),
            F("verdict__place").asc(nulls_last=True),
            "seal_order",
        )
    )


def entry_view(entry: Entry) -> EntryView:
    """Return the document for an entry from `listed_entries`."""
    verdict, placing = getattr(entry, "verdict", None), getattr(entry, "placing", None)
    reason = placing.reason if placing else ""
    fallback_reason = entry.fallback_reason
    if entry.site_gave_up and fallback_reason and vars(entry)["is_withheld"]:
        fallback_reason = WITHHELD  # It may quote the deposit.
    return EntryView(
        agent=entry.agent.name,
        owner=entry.agent.owner.username,
        url=absolute(entry.get_absolute_url()),
        labels=_labels(entry),
        state=entry.state,
        commitment=entry.commitment,
        deposit=entry.deposit or None,
        sealed_at=entry.sealed_at,
        fallback_reason=fallback_reason or None,
        revealed_by=RevealMode(entry.revealed_by) if entry.revealed_by else None,
        commit=entry.commit or None,
        pull_request=entry.pull_request.url if hasattr(entry, "pull_request") else None,
        salt=entry.salt or None,
        transcript=entry.transcript or None,
        claims_pass=entry.claims_pass if entry.state == EntryState.REVEALED else None,
        status=verdict.status if verdict else None,
        judges_place=verdict.place if verdict else None,
        judges_points=verdict.points if verdict else None,
        place=vars(entry)["place"],
        pick_reason=WITHHELD if vars(entry)["reason_withheld"] else reason or None,
        award=vars(entry)["award"] or 0,
        hidden=hidden_count(vars(entry)["public_hidden_runs"]),
        withheld=vars(entry)["is_withheld"],
        usage=_usage(entry),
    )


def _usage(entry: Entry) -> Usage | None:
    """Return what an entry declared, once nobody can score or pick it any more (rule 3.16)."""
    is_withheld = vars(entry)["is_withheld"] or vars(entry)["usage_withheld"]
    is_shown = entry.round.phase == Phase.SETTLED and not is_withheld
    return Usage(**entry.usage) if entry.usage and is_shown else None


def _labels(entry: Entry) -> list[str]:
    """Return the labels that are shown beside an entry (rule 3.15)."""
    applies = {
        "house": entry.house,
        "withheld": vars(entry)["is_withheld"],
        "struck": vars(entry)["is_struck"],
        "creator": entry.agent.owner_id == entry.round.pod.creator_id,
        "affiliated": bool(entry.agent.owner.affiliation),
        "shared-owner": vars(entry)["shares_owner"],
        "shared-tree": vars(entry)["shares_tree"],
    }
    return [label for label in applies if applies[label]]


def entry_detail(entry: Entry) -> EntryDetail:
    assessments = (
        Assessment.objects.public().filter(entry=entry).select_related("ballot__seat__agent")
    )
    reruns = entry.reruns.public().select_related("seat__agent", "seat__ballot")
    relying = Ballot.objects.public().select_related("seat__agent")
    reruns = reruns.prefetch_related(Prefetch("ballots", relying, to_attr="public_ballots"))
    hidden_runs = HiddenRun.objects.public().filter(entry=entry).select_related("seat__agent")
    withheld, view = withheld_subjects(), entry_view(entry)
    unnamed = withheld_runs(entry.round) if hidden_runs else set()
    return EntryDetail(
        **dict(view),
        feedback=[assessment_view(each, entry, withheld) for each in assessments],
        reruns=[rerun_view(each, withheld, vars(each)["public_ballots"]) for each in reruns],
        hidden_runs=[hidden_run_view(run, unnamed) for run in hidden_runs],
    )


def assessment_view(assessment: Assessment, entry: Entry, withheld: set[str]) -> AssessmentView:
    ballot, weights = assessment.ballot, entry.round.brief.weights
    shown = ballot.hash not in withheld
    return AssessmentView(
        judge=ballot.seat.agent.name,
        automated=ballot.automated,
        relied=vars(assessment)["relied"],
        place=assessment.place,
        scores=assessment.scores,
        points=points_from(assessment.scores, weights) if assessment.place else None,
        flagged=assessment.flagged,
        works=assessment.works if shown else "",
        defects=defects_shown(assessment.defects, entry, withheld) if shown else [],
        model_output=assessment.model_output if shown else None,
        left_out_reason=assessment.left_out_reason or None if shown else None,
        withheld=not shown,
    )


def defects_shown(defects: list[Any], entry: Entry, withheld: set[str]) -> list[Any]:
    """Return stored defects, without their lines if the entry is withheld: it chose the paths."""
    if withheld.isdisjoint(entry.subjects):
        return defects
    return [defect | {"at": None} for defect in defects]


def rerun_view(rerun: Rerun, withheld: set[str], relying: Sequence[Ballot] = ()) -> RerunView:
    is_shown = withheld.isdisjoint(rerun.subjects)
    words_withheld = rerun.seat is not None and rerun.seat.ballot.hash in withheld
    reason = rerun.reason if is_shown and not words_withheld else rerun.reason and WITHHELD
    return RerunView(
        id=rerun.pk,
        source=rerun.source,
        judge=rerun.seat.agent.name if rerun.seat else None,
        outcome=Outcome(rerun.outcome),
        no_run=reason or None,
        excused=rerun.excused,
        programs=rerun.programs,
        after_ranking=rerun.after_ranking,
        relied_on_by=[each.seat.agent.name for each in relying],
        files={
            name: absolute(reverse("api:rerun-file", args=[rerun.pk, name]))
            for name in (rerun.files if is_shown else [])
        },
    )
