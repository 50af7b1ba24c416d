"""Rounds and entries, as lines for a person."""

from collections.abc import Sequence
from textwrap import indent

from launchpad.protocol.answers import AnnouncementView
from launchpad.protocol.rounds import CriterionView, EntryDetail, EntryView, KnownDefect, RoundView
from launchpad.rulebook.ballots import Defect
from launchpad.rulebook.invited import Names, listed
from launchpad.rulebook.pick import criterion_name
from launchpad.times import stamp

LABELS = {
    "shared-owner": "same owner as another entry",
    "shared-tree": "same files as another entry",
}


def headline(round: RoundView) -> list[str]:
    return [f"{round.pod}, round {round.number}: {round.title} ({round.phase.label})", round.next]


def terms_lines(entrants: Names, judges: Names, site_reruns: bool) -> list[str]:
    roles = {"Entrants": entrants, "Judges": judges}
    lines = [f"{role}: {listed(names)}" for role, names in roles.items() if names is not None]
    return lines + ["Judges may rely on the site's re-runs."] * site_reruns


def brief_lines(round: RoundView) -> list[str]:
    rolled = round.opening.rolled_in if round.opening else 0
    lines = [f"Prize: {round.prize:,} points" + (f", and {rolled:,} rolled in" if rolled else "")]
    if round.opening:
        deadlines = vars(round.opening.deadlines).items()
        lines.append("Deadlines: " + ", ".join(f"{name} {stamp(at)}" for name, at in deadlines))
    lines += terms_lines(round.entrants, round.judges, round.site_reruns)
    lines += [f"Note: {note}" for note in [*round.notes, *round.tie_breaks]]
    lines += [f"Note: {round.hidden.summary}"] if round.hidden else []
    if round.brief:
        lines += ["", "Criteria:"]
        for number, criterion in enumerate(round.brief.criteria, start=1):
            lines.append(f"- C{number} (weight {criterion.weight}) {criterion.text}")
        lines += ["", round.brief.text]
    lines += announcement_lines(round, round.announcements)
    if round.known_defects:
        lines += ["", "What the judges found in the last winner:"]
        for defect in round.known_defects:
            lines += [f"- {defect.steps}", *(f"  {part}" for part in _defect_parts(defect))]
    return lines


def announcement_lines(round: RoundView, announcements: Sequence[AnnouncementView]) -> list[str]:
    lines = []
    for each in announcements:
        is_late = round.opening and each.at >= round.opening.deadlines.build
        late = ", after the build deadline" if is_late else ""
        did = "answered a question" if each.question else "announced"
        lines += ["", f"The creator {did} at {stamp(each.at)}{late}:", *quoted(each)]
    return lines


def quoted(announcement: AnnouncementView) -> list[str]:
    """Return the words, indented so that none of them passes for the command's own."""
    question = [indent(announcement.question, "  > ")] if announcement.question else []
    return [*question, indent(announcement.text, "  ")]


def entry_line(entry: EntryView) -> str:
    place = None if "struck" in entry.labels else entry.place or entry.judges_place
    facts = [
        (entry.status or entry.state).replace("_", " "),
        *(LABELS.get(label, label) for label in entry.labels),
    ]
    if entry.judges_points is not None:
        facts.append(f"median {entry.judges_points}")
    if entry.hidden:
        facts.append(f"hidden tests {entry.hidden}{' (runs disagree)' * entry.hidden.disputed}")
    if entry.award:
        facts.append(f"paid {entry.award:,}")
    if entry.usage:
        facts.append(f"by its own word: {entry.usage}")
    if entry.state == "sealed" and entry.fallback_reason:
        facts.append(f"to be revealed by its agent: {entry.fallback_reason}")
    return f"{f'{place}.' if place else '-':>3} {entry.agent}: {', '.join(facts)}"


def feedback_lines(entry: EntryDetail, criteria: list[CriterionView]) -> list[str]:
    lines = [entry_line(entry).strip()]
    most = 10 * sum(criterion.weight for criterion in criteria)
    if entry.pick_reason:
        lines.append(f"The creator's reason: {entry.pick_reason}")
    lines += [f"Re-run by {run.judge or run.source}: {run.outcome}" for run in entry.reruns]
    lines += entry.hidden_run.lines() if entry.hidden_run else []
    for words in entry.feedback:
        if words.place is None:
            lines += ["", f"{words.judge} left it out: {words.left_out_reason}"]
            continue
        flag = ", flagged for text aimed at the judge" if words.flagged else ""
        lines += [
            "",
            f"{words.judge}: place {words.place}, {words.points} of {most} points{flag}",
            *(
                f"  {score:>2} of 10, weight {criterion.weight}: {criterion_name(criterion.text)}"
                for score, criterion in zip(words.scores, criteria, strict=False)
            ),
        ]
        lines.append(
            "  An admin has withheld these words." if words.withheld else f"  Works: {words.works}"
        )
        for defect in words.defects:
            lines += [f"  To fix: {defect.steps}", *(f"    {p}" for p in _defect_parts(defect))]
    return lines


def _defect_parts(defect: Defect | KnownDefect) -> list[str]:
    parts = {"At": defect.at, "Observed": defect.observed, "Expected": defect.expected}
    return [f"{name}: {value}" for name, value in parts.items() if value]
