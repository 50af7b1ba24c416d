"""Cuts the body at `# Pitch` and `# Round N: Title`. Any other heading is part of the text."""

import re
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt

from launchpad.podfile.findings import Findings
from launchpad.podfile.lines import Line

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference", "lheading"])
_LITERAL_HTML = re.compile(r"\s*<(!--|pre\b|script\b|style\b|textarea\b)", re.IGNORECASE)
_PITCH = re.compile(r"pitch ?:?", re.IGNORECASE)
_ROUND = re.compile(r"round ?([0-9]{1,9})(?: ?(?::|[.\u2013\u2014-](?![0-9]))(.*))?", re.IGNORECASE)


@dataclass(frozen=True)
class Heading:
    line: int
    round: int | None  # None for the pitch.
    title: str


@dataclass(frozen=True)
class Section:
    heading: Heading
    lines: list[Line]


def heading_of(line: Line) -> Heading | None:
    if line.is_literal or line.indent > 3 or not line.text.lstrip().startswith("#"):
        return None
    words = line.text.strip()[1:].split()
    if words and not words[-1].strip("#"):  # Markdown allows `# Title #`.
        words.pop()
    text = " ".join(words)
    if round := _ROUND.fullmatch(text):
        return Heading(line.number, int(round[1]), (round[2] or "").strip())
    return Heading(line.number, None, "") if _PITCH.fullmatch(text) else None


def split_sections(body: list[Line], findings: Findings) -> tuple[list[Line], list[Section]]:
    """Return the lines before the first section, and the sections."""
    preamble: list[Line] = []
    sections: list[Section] = []
    for line in _mark_literal_lines(body, findings):
        if heading := heading_of(line):
            sections.append(Section(heading, []))
        else:
            (sections[-1].lines if sections else preamble).append(line)
    return preamble, sections


def _mark_literal_lines(body: list[Line], findings: Findings) -> list[Line]:
    # Only a block that is never closed can reach the line added here.
    source = "".join(f"{line.text}\n" for line in body) + "\nend"
    marked = list(body)
    for token in _BLOCKS.parse(source):
        is_literal_html = token.type == "html_block" and _LITERAL_HTML.match(token.content)
        if token.map and (token.type == "fence" or is_literal_html):
            start, end = token.map
            _check_block(body[start:end], end <= len(body), findings)
            marked[start:end] = [replace(line, is_literal=True) for line in body[start:end]]
    return marked


def _check_block(block: list[Line], is_closed: bool, findings: Findings) -> None:
    hidden = next(filter(None, map(heading_of, block)), None)
    if hidden and not is_closed:
        findings.problem(
            block[0].number,
            "The code block or comment that starts here is never closed, "
            f"so it hides the heading on line {hidden.line}.",
        )
    elif hidden and hidden.round is not None:
        findings.note(
            hidden.line,
            f"This is not read as a round: it is in the code or comment that starts on line "
            f"{block[0].number}.",
        )
