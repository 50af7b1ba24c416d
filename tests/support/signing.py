"""A client that signs through the API. It builds each statement as docs/formats.md describes it."""

from dataclasses import dataclass, field

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from launchpad.canonical import canonical_json
from ledger.signing import site_key


def record_id(receipt):
    return {"index": receipt["record"]["index"], "hash": receipt["hash"]}


@dataclass
class SigningKey:
    signer: str
    private: Ed25519PrivateKey = field(default_factory=Ed25519PrivateKey.generate)

    @property
    def public(self):
        return self.private.public_key().public_bytes_raw().hex()

    @property
    def role(self):
        return self.signer.partition("/")[0]

    def signature(self, protocol, **facts):
        statement = {"protocol": protocol, "site": site_key(), "signer": self.signer} | facts
        return self.private.sign(canonical_json(statement)).hex()

    def key_form(self, other=None, **wrong):
        key = (other or self).public
        signature = self.signature("launchpad-key/1", key=key, **wrong)
        return {"key": key, "by": self.public, "signature": signature}

    def act_form(self, receipt, seen=(), **wrong):
        record = receipt["record"]
        named = {"act": record_id(receipt), "seen": [record_id(head) for head in seen]}
        facts = {
            "pod": record["chain"].removeprefix("pod/"),
            "round": record["data"]["round"],
            "kind": record["kind"],
        }
        signature = self.signature("launchpad-act/1", **named | facts | wrong)
        return named | {"key": self.public, "signature": signature}

    def add(self, caller, other=None):
        """Put this key on the ledger, or endorse another with it."""
        caller.put(f"me/signing-keys/{self.role}", self.key_form(other)).ok()
        return self

    def send(self, caller, game, form):
        return caller.put(f"{game.path}/acts/signatures/{self.role}", form)

    def sign_last(self, caller, game, seen=()):
        """Sign the caller's latest act in the round, and return the signature's receipt."""
        receipt = caller.get(f"{game.path}/acts/own").ok()["acts"][-1]["receipt"]
        return self.send(caller, game, self.act_form(receipt, seen)).ok()


def first_key(caller, role="agent"):
    return SigningKey(caller.get("me/signing-keys").ok()[role]).add(caller)


def marks(acts):
    """Each act's mark, by its kind and signer. A replaced seal is left out."""
    return {
        "pick" if a["act"] == "pick" else f"{a['act']} {a['signer'].partition('/')[2]}": a["mark"]
        for a in acts
        if a["counts"]
    }
