"""Changes a preview's files as they are served, so that they work in a frame, and stay in it."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container

from hotpod.config.folders import ASSETS

PAGE, SCRIPT = "text/html", "text/javascript"
TEXTS = (PAGE, "text/css", SCRIPT)
PRELUDE = b'<script>"use strict";{%bdocument.currentScript.remove()}</script>' % b"".join(
    (ASSETS / "static" / "previews" / name).read_bytes()
    for name in ("policy.js", "guards.js", "storage.js")
)

_ABSOLUTE_PATH = re.compile(rb"""(?<=["'`(=])/([\w.@~+/-]+)""")
_DOCTYPE = re.compile(rb"(?>\s+|<!--.*?-->|<\?[^>]*>)*(<!doctype[^>]*>)", re.I | re.S)
# The names of frames, and of a hint at which Firefox would connect to another host.
_DISARMED = re.compile(rb"""</?(i?frame|object)(?=[\s/>])|\bpreconnect(?=[\s"'>])""", re.I)
_EMBED = re.compile(rb"<embed(?=[\s/>])", re.I)


def adapted(content: bytes, media_type: str, files: Container[str], root: str) -> bytes:
    """Move absolute paths to the preview's files under `root`, and guard each page."""

    def moved(found: re.Match[bytes]) -> bytes:
        return root.encode() + found[1] if found[1].decode() in files else found[0]

    if media_type == PAGE and content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        content = content.decode("utf-16", errors="replace").encode()
    if media_type in TEXTS and root != "/":
        content = _ABSOLUTE_PATH.sub(moved, content)
    return _guarded(content.removeprefix(BOM_UTF8)) if media_type == PAGE else content


def _guarded(page: bytes) -> bytes:
    # Only a copy of the doctype goes before the prelude, as a browser may end a comment elsewhere.
    doctype = found[1] if (found := _DOCTYPE.match(page)) else b""
    # U+FEFF makes a name unknown. It does not show, and in a script it is a space.
    page = _DISARMED.sub(rb"\g<0>" + BOM_UTF8, page)
    return doctype + PRELUDE + _EMBED.sub(b"<wbr", page)  # Neither has an end tag.
