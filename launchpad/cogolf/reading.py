"""From a file's bytes to a replay that has been checked."""

import gzip
import io
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from launchpad import limits
from launchpad.cogolf.checking import first_disagreement
from launchpad.cogolf.differences import shown
from launchpad.cogolf.replay import FORMAT, VERSION, Replay
from launchpad.cogolf.strict_json import malformed, parse_strictly, place_of
from launchpad.errors import Invalid

GZIP_MAGIC = b"\x1f\x8b"


class CheckedReplay(NamedTuple):
    replay: Replay
    # Compact, as a game writes it, so that a match has one hash however it was saved since.
    content: bytes


def read_replay_file(path: Path) -> CheckedReplay:
    with path.open("rb") as file:
        return read_replay(file.read(limits.REPLAY_BYTES + 1), str(path))


def read_replay(content: bytes, what: str = "The replay") -> CheckedReplay:
    limits.check_size(what, len(content), limits.REPLAY_BYTES)
    if content.startswith(GZIP_MAGIC):
        content = _unzipped(content, what)
    if not content.strip():
        raise Invalid("not_a_replay", f"{what} is empty.")
    document = parse_strictly(content, what)
    replay = _validated(document, what)
    if difference := first_disagreement(replay):
        raise Invalid(
            "replay_disagrees",
            f"{what} disagrees with itself at {difference.place}: {difference.fault}.",
            place=difference.place,
        )
    compact = json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()
    limits.check_size(what, len(compact), limits.REPLAY_BYTES)
    return CheckedReplay(replay, compact)


def _unzipped(content: bytes, what: str) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            content = file.read(limits.REPLAY_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Invalid("invalid_replay", f"{what} is gzipped, and damaged or cut short.") from None
    limits.check_size(f"{what}, unzipped,", len(content), limits.REPLAY_BYTES)
    return content


def _validated(document: Any, what: str) -> Replay:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Invalid(
            "not_a_replay", f'{what} is not a cogolf replay: its format is not "{FORMAT}".'
        )
    if (version := document.get("version")) != VERSION:
        raise malformed(what, "version", f"it is {shown(version)}, and only {VERSION} can be read")
    try:
        return Replay.model_validate(document)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
    steps, message = fault["loc"], fault["msg"].removeprefix("Value error, ")
    if fault["type"] in ("union_tag_invalid", "union_tag_not_found"):
        kind = fault["input"].get("kind") if isinstance(fault["input"], dict) else None
        steps, message = (*steps, "kind"), f"{shown(kind)} is not a kind of beat"
    elif steps[:1] == ("events",):
        steps = steps[:2] + steps[3:]  # Pydantic puts the beat's kind into the path.
    raise malformed(what, place_of(steps), message[0].lower() + message[1:])
