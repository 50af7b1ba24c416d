"""Reads a whole pod file, and gathers all that is wrong with it in one pass."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

from launchpad import limits
from launchpad.errors import Invalid, TooLarge
from launchpad.podfile.findings import Finding, Findings, in_file_order
from launchpad.podfile.front_matter import Settings, read_front_matter
from launchpad.podfile.lines import Line, from_first_text, joined, split_lines
from launchpad.podfile.pod import PodFile, RoundBrief
from launchpad.podfile.rounds import RoundDraft, check_for_lost_round, read_rounds
from launchpad.podfile.sections import Section, split_sections
from launchpad.rulebook.terms import Windows

_PROBLEMS_IN_MESSAGE = 10
_ORCHESTRATED = (
    "This pod is orchestrated (`mode: orchestrated`). That is another game, outside the v0.1 "
    "rules: Hotpod runs only competitive rounds, with sealed entries."
)


@dataclass(frozen=True)
class Reading:
    pod: PodFile | None
    problems: list[Finding]
    notes: list[Finding]
    _settings: Settings | None = field(default=None, repr=False)
    _rounds: list[RoundDraft] = field(default_factory=list, repr=False)

    def summary(self) -> dict[str, Any]:
        """Return the pod as JSON, with null for whatever could not be read."""
        settings = self._settings
        windows = settings.windows if settings else {}
        named = {"entrants": settings.entrants, "judges": settings.judges} if settings else {}
        return {
            "title": settings.title if settings else None,
            "payout": list(settings.payout) if settings and settings.payout else None,
            "hours": {name: _hours(windows.get(name)) for name in ("build", "reveal", "rank")},
            **{key: list(names) for key, names in named.items() if names is not None},
            **({"reruns": "site"} if settings and settings.site_reruns else {}),
            "rounds": [
                {
                    "number": round.number,
                    "title": round.title,
                    "prize": round.prize,
                    "criteria": [asdict(criterion) for criterion in round.criteria],
                }
                for round in self._rounds
            ],
            "problems": [str(problem) for problem in self.problems],
            "notes": [str(note) for note in self.notes],
        }


def read_pod_file(content: bytes, now: datetime) -> Reading:
    text = _text_of(content)
    if isinstance(text, Finding):
        return Reading(None, [text], [])
    findings = Findings()
    settings, body = read_front_matter(split_lines(text), now, findings)
    pitch, rounds = _read_body(body, findings)
    if settings.orchestrated_on_line:
        # Its other keys belong to that game, so listing them would only bury the cause.
        findings = Findings([Finding(settings.orchestrated_on_line, _ORCHESTRATED)])
    pod = None if findings.problems else _pod(settings, pitch, rounds)
    problems, notes = in_file_order(findings.problems), in_file_order(findings.notes)
    return Reading(pod, problems, notes, settings, rounds)


def require_pod_file(content: bytes, now: datetime) -> tuple[PodFile, list[str]]:
    """Return the pod and its notes, or raise a refusal that lists its problems."""
    reading = read_pod_file(content, now)
    if reading.pod is None:
        problems = [str(problem) for problem in reading.problems]
        raise Invalid(
            "invalid_pod_file",
            "\n".join(["The pod file is not valid:", *problems[:_PROBLEMS_IN_MESSAGE]]),
            remedy="`launchpad pod check DIR --no-run` lists its problems.",
            problems=problems,
        )
    return reading.pod, [str(note) for note in reading.notes]


def _text_of(content: bytes) -> str | Finding:
    try:
        limits.check_size("The file", len(content), limits.POD_FILE_BYTES)
        text = content.decode("utf-8-sig")
    except TooLarge as refusal:
        return Finding(None, refusal.message)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return Finding(line, "This is not UTF-8 text. Save the file as UTF-8.")
    if "\0" in text:
        line = len(split_lines(text.partition("\0")[0]))
        return Finding(line, "This line holds a NUL character. Save the file as plain UTF-8 text.")
    return text if text.strip() else Finding(1, "The file is empty.")


def _read_body(body: list[Line], findings: Findings) -> tuple[str, list[RoundDraft]]:
    preamble, sections = split_sections(body, findings)
    pitches = [section for section in sections if section.heading.round is None]
    rounds = [section for section in sections if section.heading.round is not None]
    written = from_first_text(body) or body
    if not pitches:
        line = written[0].number if written else None
        findings.problem(line, "The `# Pitch` section is missing. It says what the pod builds.")
    elif stray := [line for line in preamble if not line.is_blank and not line.is_literal]:
        findings.note(stray[0].number, "Text before the first section is ignored.")
    if not rounds:
        line = written[-1].number if written else None
        findings.problem(line, "There is no round. Add a section `# Round 1: Title`.")
    check_for_lost_round(preamble, findings)
    return _read_pitch(pitches, findings) if pitches else "", read_rounds(rounds, findings)


def _read_pitch(sections: list[Section], findings: Findings) -> str:
    first, *others = sections
    for other in others:
        findings.problem(other.heading.line, f"`# Pitch` is already on line {first.heading.line}.")
    check_for_lost_round(first.lines, findings)
    if not (pitch := joined(first.lines)):
        findings.problem(first.heading.line, "The pitch is empty. Say what the pod builds.")
    return pitch


def _pod(settings: Settings, pitch: str, rounds: list[RoundDraft]) -> PodFile:
    """Build the pod from a file without problems, in which every value was read."""
    assert settings.title is not None
    assert settings.payout is not None
    assert settings.pick is not None
    windows = {name: window for name, window in settings.windows.items() if window is not None}
    return PodFile(
        title=settings.title,
        pitch=pitch,
        payout=settings.payout,
        pick=settings.pick,
        windows=Windows(**windows),
        opens_at=settings.opens_at,
        runner=settings.runner,
        rounds=tuple(RoundBrief(**vars(round)) for round in rounds),
        entrants=settings.entrants,
        judges=settings.judges,
        preview=settings.preview,
        site_reruns=settings.site_reruns,
    )


def _hours(window: timedelta | None) -> float | None:
    if window is None:
        return None
    hours = window / timedelta(hours=1)
    return int(hours) if hours.is_integer() else hours
