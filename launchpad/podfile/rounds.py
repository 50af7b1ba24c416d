"""A round's section: its prize, its criteria, then its brief in free Markdown."""

from collections import deque
from dataclasses import dataclass

from launchpad import limits
from launchpad.errors import Invalid
from launchpad.podfile.criteria import ROUND_KEYS, skip_blanks, take_criteria
from launchpad.podfile.fields import Fields, split_field
from launchpad.podfile.findings import Findings
from launchpad.podfile.league import league_terms
from launchpad.podfile.lines import Line, joined
from launchpad.podfile.pod import Criterion
from launchpad.podfile.sections import Section
from launchpad.podfile.values import TITLE_CHARACTERS, parse_prize


@dataclass(frozen=True)
class RoundDraft:
    number: int
    title: str
    prize: int | None  # None if it could not be read.
    criteria: tuple[Criterion, ...]
    text: str


def read_rounds(sections: list[Section], findings: Findings) -> list[RoundDraft]:
    if len(sections) > limits.ROUNDS_PER_POD:
        findings.problem(
            sections[limits.ROUNDS_PER_POD].heading.line,
            f"This is over the limit of {limits.ROUNDS_PER_POD} rounds a pod.",
        )
    rounds: list[RoundDraft] = []
    for place, section in enumerate(sections[: limits.ROUNDS_PER_POD], start=1):
        round = _read_round(section, findings)
        # One slip is reported once, not again for each round that follows from it.
        if round.number not in (place, rounds[-1].number + 1 if rounds else 1):
            findings.problem(
                section.heading.line,
                f"Round {round.number} is where round {place} should be. "
                "Number the rounds 1, 2, 3 and so on, in order.",
            )
        rounds.append(round)
    return rounds


def check_for_lost_round(text: list[Line], findings: Findings) -> None:
    """Report a round whose mistyped heading has made it part of the text before it."""
    previous_key, previous_line = None, 0
    for line in text:
        if not line.is_blank:
            key = field[0] if (field := split_field(line)) and line.indent < 4 else None
            if previous_key == "prize" and key in ("criteria", "weights"):
                findings.problem(
                    previous_line,
                    "A round seems to start here, but the heading above it is not of the form "
                    "`# Round N: Title`, with one `#`.",
                )
            previous_key, previous_line = key, line.number


def _read_round(section: Section, findings: Findings) -> RoundDraft:
    line, number, title = section.heading.line, section.heading.round or 0, section.heading.title
    if not title:
        findings.problem(line, f"Round {number} has no title. Write `# Round {number}: Title`.")
    elif len(title) > TITLE_CHARACTERS:
        findings.problem(line, f"The title is over the limit of {TITLE_CHARACTERS} characters.")
    rest = deque(section.lines)
    fields, criteria = _take_fields(rest, findings)
    if "prize" not in fields.lines:
        findings.problem(line, f"Round {number} has no `prize:` line before its brief.")
    if "criteria" not in fields.lines:
        findings.problem(line, f"Round {number} has no `criteria:` line before its brief.")
    elif not criteria:
        findings.problem(
            fields.lines["criteria"], "No criteria follow. Put each on a line that starts `- `."
        )
    elif len(criteria) > limits.CRITERIA:
        findings.problem(
            fields.lines["criteria"],
            f"{len(criteria)} criteria are over the limit of {limits.CRITERIA}.",
        )
    if "weights" in fields.lines:
        findings.note(
            fields.lines["weights"],
            "`weights` is ignored. Weight comes from a criterion's wording, as in `counts double`.",
        )
    if not rest:
        # A later round's brief is often written once the round before it has a winner.
        report = findings.problem if number == 1 else findings.note
        report(line, f"Round {number} has no brief. Write it after the criteria and a blank line.")
    if "prize" in fields.lines:
        check_for_lost_round(list(rest), findings)
    try:
        league_terms(joined(rest))
    except Invalid as refusal:
        findings.problem(line, refusal.message)
    return RoundDraft(number, title, fields.read("prize", parse_prize), criteria, joined(rest))


def _take_fields(rest: deque[Line], findings: Findings) -> tuple[Fields, tuple[Criterion, ...]]:
    fields = Fields(ROUND_KEYS, findings)
    criteria: list[Criterion] = []
    skip_blanks(rest)
    while rest and (field := split_field(rest[0])):
        key, value = field
        # After the criteria, a line such as `Goal: ...` opens the brief.
        if "criteria" in fields.lines and key not in ROUND_KEYS:
            break
        line = rest.popleft().number
        fields.add(line, key, value)
        if key == "criteria":
            criteria += take_criteria(rest, findings)
            if value and criteria:
                findings.problem(line, "Put the text after `criteria:` on a `- ` line of its own.")
        skip_blanks(rest)
    return fields, tuple(criteria)
