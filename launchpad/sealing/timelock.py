"""Standard tlock files: age files whose key opens with one drand round's signature."""

import re
import secrets
from dataclasses import dataclass

from launchpad.errors import Invalid
from launchpad.sealing import age, ibe
from launchpad.sealing.chain import Beacon, DrandChain

_KIND = "tlock"


@dataclass(frozen=True)
class Label:
    """What a file says that it is locked to. Only opening it shows that this is true."""

    round: int
    chain_hash: str

    def check_chain(self, chain: DrandChain, *, remedy: str = "") -> None:
        if self.chain_hash != chain.hash:
            raise Invalid(
                "wrong_chain",
                f"The file is locked to the drand chain {self.chain_hash}, "
                f"not to {chain.beacon_id} ({chain.hash}).",
                remedy=remedy,
            )


def encrypt(plaintext: bytes, chain: DrandChain, round: int, *, armor: bool = False) -> bytes:
    chain.check_round(round)
    file_key = secrets.token_bytes(ibe.KEY_BYTES)
    wrapped = ibe.wrap(file_key, bytes.fromhex(chain.public_key), round)
    stanza = age.Stanza(_KIND, (str(round), chain.hash), wrapped)
    ciphertext = age.encrypt(plaintext, file_key, [stanza])
    return age.with_armor(ciphertext) if armor else ciphertext


def read_label(ciphertext: bytes) -> Label:
    """Return a file's label, and refuse any damage that shows without the key."""
    label, wrapped = _lock_of(age.parse(ciphertext))
    ibe.split_wrapped(wrapped)
    return label


def decrypt(ciphertext: bytes, beacon: Beacon) -> bytes:
    file = age.parse(ciphertext)
    label, wrapped = _lock_of(file)
    label.check_chain(beacon.chain)
    if label.round != beacon.round:
        raise Invalid(
            "wrong_drand_round",
            f"The file is locked to drand round {label.round}, not to round {beacon.round}.",
        )
    return age.decrypt(file, ibe.unwrap(wrapped, beacon.signature))


def _lock_of(file: age.AgeFile) -> tuple[Label, bytes]:
    locks = [stanza for stanza in file.stanzas if stanza.kind == _KIND]
    if not locks:
        raise Invalid("not_a_timelock", "This age file is not time-locked: it has no tlock stanza.")
    # A second lock could open the file earlier than its label says.
    if len(locks) > 1:
        raise age.damaged("it has more than one tlock stanza")
    if len(locks[0].arguments) != 2:
        raise age.damaged("its tlock stanza does not hold just a round and a chain hash")
    round, chain_hash = locks[0].arguments
    if not re.fullmatch(r"[1-9][0-9]{0,19}", round) or int(round) >= 2**64:
        raise age.damaged(f"its round, {round[:30]}, is not a plain 64-bit number from 1 up")
    if not re.fullmatch(r"[0-9a-f]{64}", chain_hash):
        raise age.damaged("its chain hash is not 64 lower-case hex digits")
    return Label(int(round), chain_hash), locks[0].body
