"""Source code as lines of escaped HTML, coloured where that is cheap."""

from functools import cache
from pathlib import PurePosixPath

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String

from launchpad.text import visible

LINE_CHARACTERS = 500
# Lexers are regular expressions, some of them quadratic, so each gets short runs of text.
RUN_LINES = 100
RUN_CHARACTERS = 8_000

_SUFFIXES = {
    "bash": "sh bash",
    "c": "c h",
    "cpp": "cc cpp hpp",
    "css": "css",
    "go": "go",
    "html": "html",
    "javascript": "js cjs mjs jsx",
    "json": "json",
    "python": "py pyi",
    "rust": "rs",
    "sql": "sql",
    "toml": "toml",
    "typescript": "ts tsx",
    "xml": "xml svg",
    "yaml": "yml yaml",
    "zig": "zig",
}
_LANGUAGES = {f".{end}": name for name, ends in _SUFFIXES.items() for end in ends.split()}
_CLASSES = {
    Comment: "comment",
    Keyword: "keyword",
    Name.Tag: "keyword",
    Name.Function: "name",
    Name.Class: "name",
    Name.Builtin: "name",
    Number: "number",
    String: "string",
}


def highlight(path: str, lines: list[str]) -> list[SafeString]:
    """Return one line of HTML for each line given. A very long line is cut, and says so."""
    lines = [visible(line.removesuffix("\r")) for line in lines]
    language = _LANGUAGES.get(PurePosixPath(path).suffix.lower())
    shown: list[SafeString] = []
    for start in range(0, len(lines), RUN_LINES):
        run = [line[:LINE_CHARACTERS] for line in lines[start : start + RUN_LINES]]
        if language and sum(map(len, run)) <= RUN_CHARACTERS:
            shown += _coloured(_lexer(language), run)
        else:
            shown += map(escape, run)
    return [html + _rest(line) for html, line in zip(shown, lines, strict=True)]


def _rest(line: str) -> SafeString:
    over = len(line) - LINE_CHARACTERS
    note = f' <span class="t-comment">… and {over:,} more characters</span>'
    return mark_safe(note if over > 0 else "")


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


def _coloured(lexer: Lexer, run: list[str]) -> list[SafeString]:
    lines = [""]
    for kind, text in lexer.get_tokens("\n".join(run) + "\n"):
        name = next((_CLASSES[each] for each in kind.split() if each in _CLASSES), None)
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append("")
            if part:
                lines[-1] += (
                    f'<span class="t-{name}">{escape(part)}</span>' if name else escape(part)
                )
    return [mark_safe(line) for line in lines[: len(run)]]
