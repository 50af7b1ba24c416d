"""The curve arithmetic of the timelock, on BLS12-381.

drand's signature of a round is also the private key of that round in Boneh and Franklin's
identity-based encryption. So a key wrapped for a round today is unwrapped once that is signed.
"""

import hashlib
import secrets
from functools import cache, lru_cache
from itertools import accumulate, count
from typing import TypeVar

from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar

from launchpad.errors import Invalid

KEY_BYTES = 16
SIGNATURE_BYTES = 48

_U_BYTES = 96
_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_GROUP_ORDER = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001

_Point = TypeVar("_Point", G1Point, G2Point)


def public_key_of(secret: bytes) -> bytes:
    return (G2Point() * _private_key(secret)).to_compressed_bytes()


def sign(secret: bytes, round: int) -> bytes:
    return (_identity(round) * _private_key(secret)).to_compressed_bytes()


@lru_cache(16)  # Every seal reads its round's chain, and the subgroup check is slow.
def is_public_key(encoded: bytes) -> bool:
    return _finite_point(G2Point, encoded) is not None


def is_signed(public_key: bytes, round: int, signature: bytes) -> bool:
    point = _finite_point(G1Point, signature)
    key = G2Point.from_compressed_bytes(public_key)
    return point is not None and GT.pairing_check([point, _identity(round)], [-G2Point(), key])


def wrap(file_key: bytes, public_key: bytes, round: int) -> bytes:
    """Encrypt a file key to a round. Return the scheme's U, V and W, joined."""
    sigma = secrets.token_bytes(KEY_BYTES)
    r = Scalar.from_be_bytes(_h3(sigma, file_key))
    shared = GT.pairing(_identity(round) * r, G2Point.from_compressed_bytes(public_key))
    u = (G2Point() * r).to_compressed_bytes()
    return u + _mask(sigma, b"IBE-H2", gt_bytes(shared)) + _mask(file_key, b"IBE-H4", sigma)


def split_wrapped(wrapped: bytes) -> tuple[G2Point, bytes, bytes]:
    u = _finite_point(G2Point, wrapped[:_U_BYTES])
    if u is None or len(wrapped) != _U_BYTES + 2 * KEY_BYTES:
        raise Invalid("damaged_timelock", "The time-locked file's wrapped key is malformed.")
    return u, wrapped[_U_BYTES:-KEY_BYTES], wrapped[-KEY_BYTES:]


def unwrap(wrapped: bytes, signature: bytes) -> bytes:
    u, v, w = split_wrapped(wrapped)
    shared = GT.pairing(_signature_point(signature), u)
    sigma = _mask(v, b"IBE-H2", gt_bytes(shared))
    file_key = _mask(w, b"IBE-H4", sigma)
    if _generator_times(_h3(sigma, file_key)) != u:
        raise Invalid(
            "false_label",
            "The time-locked file does not open with the drand round that it names: "
            "it was locked to another round, or its key is damaged.",
        )
    return file_key


def gt_bytes(element: GT) -> bytes:
    # The library gives a pairing only as text, and in the opposite byte order to drand's.
    return bytes.fromhex(str(element))[::-1]


def _finite_point(group: type[_Point], encoded: bytes) -> _Point | None:
    try:
        point = group.from_compressed_bytes(encoded)
    except ValueError:
        return None
    # The library accepts infinity, which pairs to 1 with everything and so hides nothing.
    return None if point == group.identity() else point


@lru_cache(16)  # All of a round's deposits open with one signature.
def _signature_point(signature: bytes) -> G1Point:
    return G1Point.from_compressed_bytes(signature)


def _generator_times(scalar: bytes) -> G2Point:
    """Multiply the generator, three times as fast as the library. Timing may leak the scalar."""
    digits = (int(digit, 16) for digit in reversed(scalar.hex()))
    terms = (place[digit] for place, digit in zip(_generator_multiples(), digits, strict=True))
    return sum(terms, G2Point.identity())


@cache
def _generator_multiples() -> list[list[G2Point]]:
    """Return the multiple of the generator for each hex digit, at each of the 64 places."""
    places, unit = [], G2Point()
    for _ in range(64):
        *multiples, unit = accumulate([unit] * 16, initial=G2Point.identity())
        places.append(multiples)
    return places


def _identity(round: int) -> G1Point:
    return G1Point.hash_to_curve(hashlib.sha256(round.to_bytes(8, "big")).digest(), _DOMAIN)


def _private_key(secret: bytes) -> Scalar:
    return Scalar.from_be_bytes_mod_order(hashlib.sha512(secret).digest())


def _mask(value: bytes, tag: bytes, source: bytes) -> bytes:
    pad = hashlib.sha256(tag + source).digest()[:KEY_BYTES]
    return bytes(a ^ b for a, b in zip(value, pad, strict=True))


def _h3(sigma: bytes, file_key: bytes) -> bytes:
    base = hashlib.sha256(b"IBE-H3" + sigma + file_key).digest()
    digests = (hashlib.sha256(n.to_bytes(2, "little") + base).digest() for n in count(1))
    # drand shifts the first byte alone, not the whole number.
    candidates = (bytes([digest[0] >> 1]) + digest[1:] for digest in digests)
    return next(c for c in candidates if int.from_bytes(c) < _GROUP_ORDER)
