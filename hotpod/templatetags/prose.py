"""Filters for users' Markdown. HTML in it stays text, and it loads nothing."""

import re
from functools import lru_cache

from django import template
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()

# A little Markdown can make a lot of HTML: short rows of a table are filled up with cells, and
# each use of a reference repeats its address. Past these bounds, a text is shown as it was typed.
CHARACTERS = 64_000
TABLE_CELLS = 20_000
ADDRESS_CHARACTERS = 256_000

_MARKDOWN = MarkdownIt("js-default", {"maxNesting": 12}).disable("image")
_CODE = re.compile(r"`([^`\n]+)`")
_ATTRIBUTES = {
    "link_open": {"rel": "nofollow ugc noreferrer"},
    "table_open": {"tabindex": "0"},  # It may scroll, so the keyboard must reach it.
}


@register.filter
def markdown(text: str, top_heading: int = 3) -> SafeString:
    """Render Markdown. Its highest heading becomes `top_heading`, to fit the page's outline."""
    lines = text.splitlines()
    cells = len(lines) * max((line.count("|") for line in lines), default=0)
    html = _html(text, top_heading) if len(text) <= CHARACTERS and cells <= TABLE_CELLS else None
    return format_html('<p class="verbatim">{}</p>', text) if html is None else mark_safe(html)


@lru_cache(maxsize=64)  # An open round's page is fetched again and again.
def _html(text: str, top_heading: int) -> str | None:
    blocks = _MARKDOWN.parse(text)
    tokens = [token for block in blocks for token in [block, *(block.children or [])]]
    addresses = sum(len(str(value)) for token in tokens for value in token.attrs.values())
    if addresses > ADDRESS_CHARACTERS:
        return None
    headings = [token for token in blocks if token.type.startswith("heading_")]
    shift = top_heading - min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
    for token in tokens:
        token.attrs.pop("style", None)  # The content security policy would refuse it.
        token.attrs.update(_ATTRIBUTES.get(token.type, {}))
    html: str = _MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {})
    return html


@register.filter
def with_code(sentence: str) -> SafeString:
    """Escape plain text, and set what stands between backticks as code."""
    return mark_safe(_CODE.sub(r"<code>\1</code>", conditional_escape(sentence)))
