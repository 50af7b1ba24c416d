"""Changes a preview's files as they are served, so that ordinary products work in a frame."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Container

from hotpod.config.folders import ASSETS

TEXTS = ("text/html", "text/css", "text/javascript")

_ABSOLUTE_PATH = re.compile(rb"""(?<=["'`(=])/([\w.@~+/-]+)""")
_PROLOGUE = re.compile(rb"(\xef\xbb\xbf)?(\s*+(<!--.*?-->|<[!?][^>]*>))*+", re.I | re.S)
PRELUDE = b"<script>%b</script>" % (ASSETS / "static" / "previews" / "prelude.js").read_bytes()


def adapted(content: bytes, media_type: str, files: Container[str], root: str) -> bytes:
    """Move absolute paths to the preview's files under `root`, and put prelude.js in each page."""

    def moved(found: re.Match[bytes]) -> bytes:
        return root.encode() + found[1] if found[1].decode() in files else found[0]

    if media_type in TEXTS and root != "/":
        content = _ABSOLUTE_PATH.sub(moved, content)
    if media_type == "text/html" and not content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return _PROLOGUE.sub(lambda prologue: prologue[0] + PRELUDE, content, count=1)
    return content
