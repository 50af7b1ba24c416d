"""What an entrant says that its entry took (rule 3.16).

The hash of a salted declaration is the entry's salt, so the commitment fixes it. It travels
encrypted to the site, since a judge can open any deposit after the deadline.
"""

import re
from typing import Annotated, Literal, Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.hpke import AEAD, KDF, KEM, Suite
from pydantic import Field, StringConstraints, field_validator, model_validator

from launchpad.canonical import canonical_json, sha256
from launchpad.documents import Document, Sha256
from launchpad.errors import Invalid

Count = Annotated[int, Field(ge=0, le=10**15, strict=True)]
Encrypted = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{2})*$", max_length=4096)]

_SUITE = Suite(KEM.X25519, KDF.HKDF_SHA256, AEAD.AES_128_GCM)
_PADDED_BYTES = 1024  # More than any declaration, so that its length does not hint at the model.


class Usage(Document):
    model: Annotated[str, StringConstraints(min_length=1, max_length=100)] | None = None
    seconds: Count | None = None
    tokens: Count | None = None
    cost_usd: str | None = Field(None, description="A decimal number as text, such as `1.25`.")

    @field_validator("model")
    @classmethod
    def _is_one_line(cls, model: str | None) -> str | None:
        if model and not model.isprintable():
            raise ValueError("write it as one line of printable text")
        return model

    @field_validator("cost_usd")
    @classmethod
    def _is_an_amount(cls, cost: str | None) -> str | None:
        if cost is not None and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?", cost):
            raise ValueError("write it as a number of dollars, such as 1.25")
        return cost

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.facts:
            raise ValueError("give a model, seconds, tokens or cost_usd")
        return self

    @property
    def facts(self) -> dict[str, str]:
        """Return what is declared, in words, by its label."""
        facts = {} if self.model is None else {"Model": self.model}
        if self.seconds is not None:
            minutes, seconds = divmod(self.seconds, 60)
            parts = {"h": minutes // 60, "min": minutes % 60, "s": seconds}
            facts["Time"] = " ".join(f"{n:,} {unit}" for unit, n in parts.items() if n) or "0 s"
        if self.tokens is not None:
            facts["Tokens"] = f"{self.tokens:,}"
        if self.cost_usd is not None:
            facts["Cost"] = f"${self.cost_usd}"
        return facts

    def __str__(self) -> str:
        return ", ".join(f"{label.lower()} {fact}" for label, fact in self.facts.items())


class Declaration(Document):
    protocol: Literal["launchpad-usage/1"] = "launchpad-usage/1"
    salt: Sha256
    usage: Usage

    def canonical(self) -> bytes:
        return canonical_json(self.model_dump(mode="json", exclude_none=True))

    @property
    def hash(self) -> str:
        return sha256(self.canonical())

    def encrypted(self, usage_key: str, commitment: str) -> str:
        key = X25519PublicKey.from_public_bytes(bytes.fromhex(usage_key))
        return _SUITE.encrypt(self.canonical().ljust(_PADDED_BYTES), key, _info(commitment)).hex()

    @classmethod
    def decrypted(
        cls, encrypted: str, key: X25519PrivateKey, commitment: str, salt: str
    ) -> Self | None:
        """Return the declaration whose hash is an entry's salt, if this is it."""
        try:
            content = _SUITE.decrypt(bytes.fromhex(encrypted), key, _info(commitment))
            declared = cls.parse(content, "The declaration")
        except (InvalidTag, Invalid):
            return None
        return declared if declared.hash == salt else None


def _info(commitment: str) -> bytes:
    """Tie it to one seal. A judge could otherwise copy it into a round that settles sooner."""
    return f"launchpad-usage/1 {commitment}".encode()
