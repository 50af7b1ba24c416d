"""Having a model score one entry. It sees no other, so no entry's text can sway another's score."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from launchpad.auto_judge import flags
from launchpad.auto_judge.answers import Assessment, read_assessment, schema_for
from launchpad.auto_judge.endpoint import Endpoint, PromptTooLong
from launchpad.auto_judge.prompt import Shown, messages_for
from launchpad.documents import Document
from launchpad.errors import Invalid, MachineFault
from launchpad.protocol.hidden import HiddenRunView
from launchpad.protocol.rounds import BriefView
from launchpad.rulebook.ballots import ModelOutput, RankedEntry
from launchpad.text import printable

TRIES = 3
LEAST_CHARACTERS = 1_000


class Exchange(Document):
    """The first request about an entry, and every answer since."""

    request: dict[str, Any]
    answers: list[str]


@dataclass(frozen=True)
class Scorer:
    endpoint: Endpoint
    title: str
    brief: BriefView
    characters: int
    folder: Path
    announced: str = ""  # The creator's announcements and answers, the oldest first.

    def score(
        self, label: str, diff: str, first: str = "", hidden: HiddenRunView | None = None
    ) -> RankedEntry:
        shown = Shown.within(self.characters, diff, first, hidden)
        while True:
            try:
                assessment, (*refused, answer) = self._ask_until_valid(label, shown)
                break
            except PromptTooLong:
                if shown.size <= LEAST_CHARACTERS:
                    raise
                shown = Shown.within(max(shown.size // 2, LEAST_CHARACTERS), diff, first, hidden)
        flagged, why = _flag(diff, assessment)
        retried = f"Invalid answers before this one: {len(refused)}." if refused else ""
        output = ModelOutput(
            model=self.endpoint.model,
            brief_hash=self.brief.hash,
            text=answer,
            notes=[printable(note) for note in (shown.excerpt.cut, retried, why) if note],
        )
        return assessment.ranked(label, flagged=flagged, model_output=output)

    def _ask_until_valid(self, label: str, shown: Shown) -> tuple[Assessment, list[str]]:
        """Ask until the answer is valid. Answers are saved, so no question is paid for twice."""
        criteria, path = len(self.brief.criteria), self.folder / f"{label}.json"
        first, answers, fault = self._request(shown), [], ""
        with suppress(FileNotFoundError, Invalid):
            kept = Exchange.parse(path.read_bytes(), str(path))
            if kept.request == first and kept.answers:
                answers = kept.answers
                return read_assessment(answers[-1], criteria), answers

        self.folder.mkdir(exist_ok=True)
        for _ in range(TRIES):
            answers = [*answers, self.endpoint.ask(self._request(shown, fault))]
            exchange = Exchange(request=first, answers=answers)
            path.write_text(exchange.model_dump_json(indent=2), encoding="utf-8")
            try:
                return read_assessment(answers[-1], criteria), answers
            except Invalid as invalid:
                fault = invalid.message
        raise MachineFault(
            "invalid_answer",
            f"The model gave no valid answer about {label} in {TRIES} tries. {fault}",
            remedy=f"Its answers are in {path}. Run this again, or choose another model.",
        )

    def _request(self, shown: Shown, fault: str = "") -> dict[str, Any]:
        messages = messages_for(self.title, self.brief, self.announced, shown, fault)
        return self.endpoint.request_for(messages, schema_for(len(self.brief.criteria)))


def _flag(diff: str, assessment: Assessment) -> tuple[bool, str]:
    """Return whether the entry is flagged, and a note that says why."""
    if assessment.flagged and (quote := flags.quoted_from(diff, assessment.quote or "")):
        return True, f"The model flagged it for: {quote}"
    if demand := flags.plain_demand_in(diff):
        return True, f"The automated judge flagged it for: {demand}"
    if assessment.flagged:
        return False, "The model's flag does not count, as it quotes nothing that the entry wrote."
    return False, ""
