"""Sizing up a pack before git unpacks it, since a few kilobytes can stand for terabytes."""

import struct
import zlib
from collections.abc import Iterator

from launchpad import limits
from launchpad.errors import TooLarge

_HEADER = struct.Struct(">4sII")
_OFFSET_DELTA, _REF_DELTA = 6, 7
_CHUNK = 4 * limits.KIB  # Inflates to at most about 4 MiB.
_PIECE = 16 * limits.KIB  # It fits in a pipe, so git reads one while the next is checked.


class DamagedPack(Exception):
    pass


def most_unpacked(packed: int) -> int:
    return max(limits.UNPACKED_BYTES, limits.UNPACKED_TIMES * packed)


def checked_pieces(pack: bytes) -> Iterator[bytes]:
    """Yield the pack in pieces, each once its objects are known to be within the limits."""
    total, most, given = 0, most_unpacked(len(pack)), 0
    try:
        for begins, size in _object_sizes(memoryview(pack)):
            if begins - given >= _PIECE:
                yield pack[given:begins]
                given = begins
            total += size
            limits.check_size(
                "A file in the bundle's history",
                size,
                limits.FILE_BYTES,
                remedy="Take it out of every commit.",
            )
            limits.check_size("The bundle's history, unpacked,", total, most)
    except (IndexError, struct.error, zlib.error):
        raise DamagedPack from None
    yield pack[given:]


def _object_sizes(pack: memoryview) -> Iterator[tuple[int, int]]:
    """Yield each object's place and size before inflating it. See gitformat-pack(5)."""
    signature, _, count = _HEADER.unpack_from(pack)
    if signature != b"PACK":
        raise DamagedPack
    if count > limits.BUNDLE_OBJECTS:
        raise TooLarge(
            "too_large", f"The bundle is over the limit of {limits.BUNDLE_OBJECTS:,} objects."
        )
    at = _HEADER.size
    for _ in range(count):
        begins, kind = at, pack[at] >> 4 & 7
        kind_and_size, at = _number(pack, at)
        size = kind_and_size >> 7 << 4 | kind_and_size & 15
        yield begins, size
        if kind == _OFFSET_DELTA:
            _, at = _number(pack, at)
        elif kind == _REF_DELTA:
            at += 20
        start, at = _inflate(pack, at, size)
        if kind in (_OFFSET_DELTA, _REF_DELTA):
            _, after_base_size = _number(start, 0)
            yield begins, _number(start, after_base_size)[0]


def _number(data: bytes | memoryview, at: int) -> tuple[int, int]:
    """Read a number of seven bits a byte, lowest first. Return it and the place after it."""
    number = 0
    for place in range(10):
        number |= (data[at + place] & 127) << 7 * place
        if data[at + place] < 128:
            return number, at + place + 1
    raise DamagedPack


def _inflate(pack: memoryview, at: int, size: int) -> tuple[bytes, int]:
    """Return an object's first bytes, and the place where the next object starts."""
    stream, start = zlib.decompressobj(), b""
    while not stream.eof:
        chunk = pack[at : at + _CHUNK]
        inflated = stream.decompress(chunk)
        start, size, at = (start + inflated[:20])[:20], size - len(inflated), at + len(chunk)
        if size < 0 or not chunk:
            raise DamagedPack
    return start, at - len(stream.unused_data)
