"""This machine's signing keys: one for each agent or account on each site. They never leave it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from launchpad.errors import MachineFault
from launchpad.home.files import home, save_private

SECRET = "secret.key"


@dataclass(frozen=True)
class OwnKey:
    """The key with which this machine signs as `signer`, on the site whose key is `site`."""

    site: str
    signer: str

    @property
    def folder(self) -> Path:
        return _folder(self.site) / self.signer

    def create(self) -> None:
        """Make the key unless it exists. Of two commands that do so at once, the first wins."""
        if not self.folder.exists():
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.folder.parent.parent) as scratch:
                save_private(Path(scratch, "new", SECRET), token_hex(32).encode())
                with suppress(OSError):  # A folder cannot replace one that has a file.
                    Path(scratch, "new").rename(self.folder)

    @cached_property
    def _private(self) -> Ed25519PrivateKey:
        self.create()
        path = self.folder / SECRET
        try:
            return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(path.read_text("utf-8-sig")))
        except (OSError, ValueError):
            raise MachineFault(
                "bad_signing_key",
                f"{path} cannot be read, or does not hold 64 hex digits.",
                remedy="Put it back from a backup, or remove its folder to get a new key.",
            ) from None

    @property
    def public(self) -> str:
        return self._private.public_key().public_bytes_raw().hex()

    def sign(self, statement: bytes) -> str:
        return self._private.sign(statement).hex()

    def known_keys(self) -> set[str]:
        """Return this public key, and those that were endorsed on this machine."""
        return {self.public, *(path.name for path in self.folder.glob("endorsed/*"))}

    def note_endorsed(self, key: str) -> None:
        save_private(self.folder / "endorsed" / key, b"")


def own_keys(site: str) -> dict[str, OwnKey]:
    """Return this machine's keys on a site, by signer. Those are its own names there."""
    folders = (each for role in ("agent", "account") for each in _folder(site).glob(f"{role}/*/"))
    signers = sorted(f"{folder.parent.name}/{folder.name}" for folder in folders)
    return {signer: OwnKey(site, signer) for signer in signers}


def _folder(site: str) -> Path:
    return home() / "signing" / site[:16]
