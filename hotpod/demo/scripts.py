"""The scripted work of the demo's dishonest entrant and of its judges."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from hotpod.config.folders import ASSETS

SCRIPTED = "Scripted for the demo."


class Example(NamedTuple):
    folder: Path
    file: str  # The one that its entrants write.

    @property
    def hidden_checks(self) -> Path | None:
        return folder if (folder := self.folder / "hidden").is_dir() else None

    def entry_source(self, role: str) -> bytes:
        return (self.folder / "entries" / f"{role}.py").read_bytes()

    def entry_files(self, role: str) -> dict[str, bytes]:
        page = self.folder / "entries" / f"{role}.html"
        files = {"index.html": page.read_bytes()} if page.exists() else {}
        return files | {self.file: self.entry_source(role)}


SECONDS = Example(ASSETS / "examples" / "seconds", "seconds.py")
FAIRWAY = Example(ASSETS / "examples" / "fairway", "player.py")


def falsify_transcript(path: Path) -> None:
    """Turn a failing transcript into a false claim."""
    transcript = json.loads(path.read_bytes())
    transcript["result"] = "pass"
    for check in transcript["checks"]:
        for part in (check, *check["tests"]):
            part["status"] = "passed"
    path.write_text(json.dumps(transcript))


def fill_in_ballot(example: Example, packet: Path, judge: int) -> None:
    """Write a judge's scripted ballot. The packet is blind, so entries are known by code."""
    script = json.loads((example.folder / "ballots.json").read_bytes())
    by_code = {example.entry_source(role): words for role, words in script.items()}
    ballot = json.loads((packet / "ballot.json").read_bytes())

    def assess(label: str) -> dict[str, Any]:
        words = by_code[(packet / "entries" / label / example.file).read_bytes()]
        return {
            "label": label,
            "scores": words["scores"][judge],
            "works": f"{SCRIPTED} {words['works']}",
            "defects": [words["defects"][judge % len(words["defects"])]],
        }

    ranking = [assess(blank["label"]) for blank in ballot["ranking"]]
    ranking.sort(key=lambda entry: -sum(entry["scores"]) - entry["scores"][0])
    (packet / "ballot.json").write_text(
        json.dumps({"ranking": ranking, "automated": True}, indent=2)
    )
