"""A drand chain: when its rounds are due, and whether a signature is really its own."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AliasPath, ConfigDict, Field, StringConstraints, model_validator

from launchpad.documents import Document, Sha256
from launchpad.errors import Invalid
from launchpad.sealing import ibe

SCHEME = "bls-unchained-g1-rfc9380"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_SECOND = 253_402_300_799  # The end of the year 9999, and of datetime.


def chain_hash(
    public_key: str, genesis_time: int, period: int, genesis_seed: str, beacon_id: str
) -> str:
    timing = period.to_bytes(4, "big") + genesis_time.to_bytes(8, "big")
    name = "" if beacon_id == "default" else beacon_id  # drand leaves that one name out.
    fields = timing + bytes.fromhex(public_key + genesis_seed) + name.encode()
    return hashlib.sha256(fields).hexdigest()


class DrandChain(Document):
    hash: Sha256
    public_key: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{192}$")]
    genesis_time: Annotated[int, Field(ge=0, le=_LAST_SECOND)]
    period: Annotated[int, Field(ge=1, lt=2**32)]
    genesis_seed: Sha256
    beacon_id: Annotated[str, StringConstraints(max_length=100)]

    @model_validator(mode="after")
    def _is_what_its_hash_names(self) -> Self:
        if not ibe.is_public_key(bytes.fromhex(self.public_key)):
            raise ValueError("the public key is not a finite point of the group G2")
        if self.hash != chain_hash(**self.model_dump(exclude={"hash"})):
            raise ValueError("the hash does not match the chain's other fields")
        return self

    def first_round_not_before(self, when: datetime) -> int:
        periods_rounded_up = -(-self._age_at(when) // timedelta(seconds=self.period))
        return max(1, periods_rounded_up + 1)

    def latest_round(self, when: datetime) -> int:
        """Return the last round that is due by `when`, or 0 before the chain began."""
        return max(0, self._age_at(when) // timedelta(seconds=self.period) + 1)

    def time_of(self, round: int) -> datetime:
        self.check_round(round)
        return _EPOCH + timedelta(seconds=self.genesis_time + self.period * (round - 1))

    def check_round(self, round: int) -> None:
        last = (_LAST_SECOND - self.genesis_time) // self.period + 1
        if not 1 <= round <= last:
            raise Invalid(
                "invalid_drand_round",
                f"There is no drand round {round}: rounds run from 1 to {last}, in the year 9999.",
            )

    def verify(self, round: int, signature: bytes) -> "Beacon":
        self.check_round(round)
        if not ibe.is_signed(bytes.fromhex(self.public_key), round, signature):
            raise Invalid(
                "invalid_beacon",
                f"That is not the signature of round {round} of the drand chain {self.beacon_id}.",
            )
        return Beacon(self, round, signature)

    def info(self) -> dict[str, Any]:
        """Return the chain as a relay describes it at /info."""
        return {
            "public_key": self.public_key,
            "period": self.period,
            "genesis_time": self.genesis_time,
            "hash": self.hash,
            "groupHash": self.genesis_seed,
            "schemeID": SCHEME,
            "metadata": {"beaconID": self.beacon_id},
        }

    def _age_at(self, when: datetime) -> timedelta:
        return when - _EPOCH - timedelta(seconds=self.genesis_time)


@dataclass(frozen=True)
class Beacon:
    """A round's signature that has been verified. Get one from `DrandChain.verify`."""

    chain: DrandChain
    round: int
    signature: bytes

    @property
    def randomness(self) -> bytes:
        return hashlib.sha256(self.signature).digest()


class _ChainInfo(DrandChain):
    model_config = ConfigDict(extra="ignore")

    genesis_seed: Sha256 = Field(validation_alias="groupHash")
    beacon_id: str = Field(validation_alias=AliasPath("metadata", "beaconID"), max_length=100)
    scheme: Literal["bls-unchained-g1-rfc9380"] = Field(validation_alias="schemeID", exclude=True)


def read_chain(path: Path | str) -> DrandChain:
    """Read a file in the form of `DrandChain.info`."""
    info = _ChainInfo.parse(Path(path).read_bytes(), f"The drand chain in {path}")
    return DrandChain(**info.model_dump())


QUICKNET = DrandChain(
    hash="52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
    public_key=(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
        "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
        "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
    ),
    genesis_time=1692803367,
    period=3,
    genesis_seed="f477d5c89f21a17c863a7f937c6a6d15859414d2be09cd448d4279af331c5d3e",
    beacon_id="quicknet",
)

QUICKNET_T = DrandChain(
    hash="cc9c398442737cbd141526600919edd69f1d6f9b4adb67e4d912fbc64341a9a5",
    public_key=(
        "b15b65b46fb29104f6a4b5d1e11a8da6344463973d423661bb0804846a0ecd1e"
        "f93c25057f1c0baab2ac53e56c662b66072f6d84ee791a3382bfb055afab1e6a"
        "375538d8ffc451104ac971d2dc9b168e2d3246b0be2015969cbaac298f6502da"
    ),
    genesis_time=1689232296,
    period=3,
    genesis_seed="40d49d910472d4adb1d67f65db8332f11b4284eecf05c05c5eacd5eef7d40e2d",
    beacon_id="quicknet-t",
)
