"""The age v1 file format, given a file key. How that key is wrapped is the caller's business."""

import binascii
import codecs
import hmac
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from launchpad.errors import Invalid

HEADER_BYTES = 16 * 1024
CHUNK_BYTES = 64 * 1024

_NONCE_BYTES = _TAG_BYTES = 16
_COLUMNS = 64
_VERSION = b"age-encryption.org/v1\n"
_BEGIN = b"-----BEGIN AGE ENCRYPTED FILE-----"
_END = b"-----END AGE ENCRYPTED FILE-----"
# A stanza's body ends at its first short line, which may be empty.
_STANZA = re.compile(rb"->((?: [!-~]+)+)\n((?:[A-Za-z0-9+/]{64}\n)*[A-Za-z0-9+/]{0,63}\n)")
_MAC_LINE = re.compile(rb"--- ([A-Za-z0-9+/]{43})\n")


@dataclass(frozen=True)
class Stanza:
    kind: str
    arguments: tuple[str, ...]
    body: bytes


@dataclass(frozen=True)
class AgeFile:
    stanzas: list[Stanza]
    header: bytes
    mac: bytes
    nonce: bytes
    chunks: memoryview


def damaged(cause: str) -> Invalid:
    return Invalid("damaged_timelock", f"The time-locked file is damaged: {cause}.")


def encrypt(plaintext: bytes, file_key: bytes, stanzas: list[Stanza]) -> bytes:
    header = _VERSION + b"".join(map(_write_stanza, stanzas)) + b"---"
    nonce = secrets.token_bytes(_NONCE_BYTES)
    cipher = ChaCha20Poly1305(_derive(file_key, nonce, b"payload"))
    chunks = [cipher.encrypt(*pair, None) for pair in _chunks(memoryview(plaintext), CHUNK_BYTES)]
    return b"".join([header, b" ", _unpadded(_mac(file_key, header)), b"\n", nonce, *chunks])


def decrypt(file: AgeFile, file_key: bytes) -> bytes:
    if not hmac.compare_digest(file.mac, _mac(file_key, file.header)):
        raise damaged("its header was changed after it was written")
    cipher = ChaCha20Poly1305(_derive(file_key, file.nonce, b"payload"))
    chunks = _chunks(file.chunks, CHUNK_BYTES + _TAG_BYTES)
    try:
        return b"".join(cipher.decrypt(nonce, chunk, None) for nonce, chunk in chunks)
    except InvalidTag:
        raise damaged("its content was changed, cut short or added to") from None


def parse(content: bytes) -> AgeFile:
    """Read a binary or armored file, checking all that can be checked without its key."""
    if not content.startswith(_VERSION):
        content = _without_armor(content)
    stanzas, position = [], len(_VERSION)
    while stanza := _STANZA.match(content, position, HEADER_BYTES):
        kind, *arguments = stanza[1].decode().split()
        stanzas.append(Stanza(kind, tuple(arguments), _decoded(stanza[2].replace(b"\n", b""))))
        position = stanza.end()
    mac_line = _MAC_LINE.match(content, position, HEADER_BYTES)
    if not mac_line:
        raise damaged(f"its header is malformed, cut short or over {HEADER_BYTES // 1024} KiB")
    payload = memoryview(content)[mac_line.end() :]
    nonce, chunks = bytes(payload[:_NONCE_BYTES]), payload[_NONCE_BYTES:]
    _check_length(len(chunks))
    header = content[: position + len(b"---")]
    return AgeFile(stanzas, header, _decoded(mac_line[1]), nonce, chunks)


def with_armor(content: bytes) -> bytes:
    encoded = b64encode(content)
    lines = (encoded[start : start + _COLUMNS] for start in range(0, len(encoded), _COLUMNS))
    return b"\n".join([_BEGIN, *lines, _END, b""])


def _without_armor(content: bytes) -> bytes:
    text = content.removeprefix(codecs.BOM_UTF8).strip()
    if text.startswith(_BEGIN):
        if not text.endswith(_END):
            raise damaged("its armor does not finish with the END line")
        try:
            encoded = text[len(_BEGIN) : -len(_END)].translate(None, b" \t\r\n")
            content = b64decode(encoded, validate=True)
        except binascii.Error:
            raise damaged("its armor is not valid base64") from None
    if not content.startswith(_VERSION):
        cause = "it has no age v1 header" if content else "it is empty"
        raise Invalid("not_a_timelock", f"This is not a time-locked file: {cause}.")
    return content


def _check_length(size: int) -> None:
    if size == 0:
        raise damaged("it has no content, not even the one chunk of an empty message")
    last_chunk = (size - 1) % (CHUNK_BYTES + _TAG_BYTES) + 1
    # Only an empty message may end in a chunk that holds nothing but its tag.
    if last_chunk <= _TAG_BYTES and size != _TAG_BYTES:
        raise damaged("its last chunk is cut short")


def _chunks(data: memoryview, size: int) -> Iterator[tuple[bytes, memoryview]]:
    """Yield each chunk's nonce and the chunk. A nonce has the number and marks the last."""
    for number, start in enumerate(range(0, max(len(data), 1), size)):
        is_last = start + size >= len(data)
        yield number.to_bytes(11, "big") + bytes([is_last]), data[start : start + size]


def _write_stanza(stanza: Stanza) -> bytes:
    body = _unpadded(stanza.body)
    lines = (body[start : start + _COLUMNS] for start in range(0, len(body) + 1, _COLUMNS))
    return b"\n".join([" ".join(["->", stanza.kind, *stanza.arguments]).encode(), *lines, b""])


def _unpadded(data: bytes) -> bytes:
    return b64encode(data).rstrip(b"=")


def _decoded(text: bytes) -> bytes:
    if len(text) % 4 != 1 and _unpadded(data := b64decode(text + b"==")) == text:
        return data
    raise damaged("its header is not canonical base64")


def _mac(file_key: bytes, header: bytes) -> bytes:
    return hmac.digest(_derive(file_key, b"", b"header"), header, "sha256")


def _derive(file_key: bytes, salt: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), 32, salt, purpose).derive(file_key)
