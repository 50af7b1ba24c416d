"""Changes a preview's files as they are served, so that they work in a frame, and stay in it."""

import json
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container
from pathlib import Path

from hotpod.config.folders import ASSETS
from launchpad.canonical import sha256

PAGE, SCRIPT = "text/html", "text/javascript"
TEXTS = (PAGE, "text/css", SCRIPT)
# This invisible mark makes a tag unknown and an address local. A script reads it as a space.
MARK = "\ufeff"
# The start of an address on another host. Python and JavaScript read these two patterns alike.
_ELSEWHERE = (
    r"[\0- ]*(?!&quot;|&#x2F;[^/\\&\t\n\r])"  # Escaped markup, and a path as Mustache escapes it.
    r"(?:[/\\][\t\n\r]*[/\\&]"  # A reference, which starts with &, could be any character.
    r"|(?:h[tps\t\n\r]*|b[lob\t\n\r]*)?[:&])"  # An SVG `use` of a blob would show the blob's links.
)
# A match ends where the mark goes. `href = "…"` is likely a script's assignment, so there
# the mark goes before the quote, and leaves the string as it is.
_LINK = (
    rf"""(?<![\w.-])href(?:=\s*(?!\s)["']?(?={_ELSEWHERE})|\s+=(?=\s*(?!\s)["']?{_ELSEWHERE}))"""
    # An SVG animation could change an href.
    r"""|attributeName(?=\s*=(?!\s*(?:(["'])(?!href)[\w-]+\1|(?!href)[\w-]+[\s>])))"""
)
PRELUDE = b'<script>"use strict";{%b%bdocument.currentScript.remove()}</script>' % (
    f"const [ELSEWHERE, LINK] = {json.dumps([_ELSEWHERE, _LINK])};".encode(),
    b"".join(
        (ASSETS / "static" / "previews" / name).read_bytes()
        for name in ("builtins.js", "policy.js", "links.js", "guards.js", "storage.js")
    ),
)
# An adapted file's ETag holds this version, so that no browser keeps older guards.
VERSION = sha256(PRELUDE + Path(__file__).read_bytes())[:8]

_ABSOLUTE_PATH = re.compile(rb"""(?<=["'`(=])/([\w.@~+/-]+)""")
_DOCTYPE = re.compile(rb"(?>\s+|<!--.*?-->|<\?[^>]*>)*(<!doctype[^>]*>)", re.I | re.S)
_FRAME = re.compile(rb"</?(i?frame|object)(?=[\s/>])", re.I)
_EMBED = re.compile(rb"<embed(?=[\s/>])", re.I)
_LINKS = re.compile(_LINK.encode(), re.I)  # links.js says why links are marked.
# An XML file could spell a link with these declarations, or in an encoding that has these bytes.
_DECLARATION = re.compile(
    rb"""<!ATTLIST|<!ENTITY(?!\s++[\w.-]++\s++(["'])(?:(?!\1|&#(?:0*+60|x0*+3[cC]);)[^<%])*\1)"""
)
_NOT_TEXT = b"\0\x1b"


def adapted(content: bytes, media_type: str, files: Container[str], root: str) -> bytes:
    """Move absolute paths to the preview's files under `root`, and guard each document."""

    def moved(found: re.Match[bytes]) -> bytes:
        return root.encode() + found[1] if found[1].decode() in files else found[0]

    is_xml = media_type.endswith("xml")
    if (is_xml or media_type == PAGE) and content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode("utf-8-sig")
    if is_xml:
        return _marked(content.translate(None, _NOT_TEXT), _DECLARATION, _LINKS)
    if media_type in TEXTS and root != "/":
        content = _ABSOLUTE_PATH.sub(moved, content)
    return _guarded(content.removeprefix(BOM_UTF8)) if media_type == PAGE else content


def _guarded(page: bytes) -> bytes:
    # Only a copy of the doctype goes before the prelude, as a browser may end a comment elsewhere.
    doctype = found[1] if (found := _DOCTYPE.match(page)) else b""
    page = _marked(page, _FRAME, _LINKS)
    return doctype + PRELUDE + _EMBED.sub(b"<wbr", page)  # Neither has an end tag.


def _marked(text: bytes, *patterns: re.Pattern[bytes]) -> bytes:
    for pattern in patterns:
        text = pattern.sub(rb"\g<0>" + MARK.encode(), text)
    return text
