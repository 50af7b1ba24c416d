"""The lines of an entry that a judge should read first, for templates/judge/read_first.html."""

from typing import Any

from django.utils.safestring import SafeString

from hotpod.pages.highlighting import highlight
from launchpad.git.repo import Repo
from launchpad.read_first.finding import ADVICE, FINDINGS_SHOWN, Finding
from launchpad.read_first.reading import read_first
from launchpad.text import visible
from rounds.models import Entry


def lines_to_read_first(repo: Repo, entry: Entry) -> dict[str, Any]:
    round = entry.round
    findings = read_first(repo, round=round.number, base=round.base, commit=entry.commit)
    first = [
        (found, visible(found.path), zip(found.shown, _coloured(found), strict=True))
        for found in findings[:FINDINGS_SHOWN]
    ]
    return {"first": first, "unlisted": len(findings) - len(first), "advice": ADVICE}


def _coloured(finding: Finding) -> list[SafeString]:
    return [highlight(finding.path, [line.text])[0] for line in finding.shown]
