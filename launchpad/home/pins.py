"""What this machine remembers of each site: its key, its chains' heads and its signers' keys."""

from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar
from urllib.parse import quote, unquote

from launchpad.canonical import canonical_json
from launchpad.documents import Document, Sha256
from launchpad.errors import Invalid, NotFound, Refusal
from launchpad.home.files import home, save_private
from launchpad.protocol.receipts import Receipt

REWRITTEN = "history_rewritten"
FIRST_KEYS = "first-keys.json"

D = TypeVar("D", bound=Document)


class _FirstKeys(Document):
    keys: dict[str, Sha256] = {}  # By signer.


class Pin(Document):
    url: str
    key: Sha256

    def heads(self, chain: str) -> list[Receipt]:
        """Return the last checked head of a chain, and any receipts not yet found in it."""
        heads = []
        for path in self._heads_folder(chain).glob("*.json"):
            with suppress(FileNotFoundError):  # Another command has just moved on from it.
                heads.append(_read(Receipt, path, self.url))
        return sorted(heads, key=lambda head: head.record.index)

    def remember(self, head: Receipt) -> None:
        head.signed_body(self.key)
        if not self.file_of(head).exists():
            save_private(self.file_of(head), canonical_json(head.as_json()))

    def first_keys(self) -> dict[str, str]:
        """Return the first signing key of each signer whose rounds were verified here."""
        path = _folder(self.url) / FIRST_KEYS
        return _read(_FirstKeys, path, self.url).keys if path.exists() else {}

    def remember_first_keys(self, keys: dict[str, str]) -> None:
        known = canonical_json({"keys": keys | self.first_keys()})
        save_private(_folder(self.url) / FIRST_KEYS, known)

    def file_of(self, head: Receipt) -> Path:
        return self._heads_folder(head.record.chain) / f"{head.hash}.json"

    def _heads_folder(self, chain: str) -> Path:
        return _folder(self.url) / f"heads-{quote(chain, safe='')}"


def pin_site(url: str, key: str) -> Pin:
    """Remember a site's key when it is first seen, and refuse any other key afterwards."""
    path = _folder(url) / "site.json"
    if not path.exists():
        save_private(path, canonical_json({"url": url, "key": key}))
    pin = _read(Pin, path, url)
    if pin.key != key:
        raise key_changed(pin, key)
    return pin


def read_pins() -> list[Pin]:
    paths = sorted(home().glob("sites/*/site.json"))
    return [_read(Pin, path, unquote(path.parent.name)) for path in paths]


def forget(url: str) -> Path:
    """Move the site's folder aside. It is kept, as a signed head may prove what the site did."""
    if not _folder(url).exists():
        known = ", ".join(unquote(path.name) for path in sorted(home().glob("sites/*")))
        raise NotFound(
            "unknown_site",
            f"This machine remembers nothing of {url}.",
            remedy=f"It remembers {known or 'no site'}.",
        )
    (aside := home() / "forgotten").mkdir(exist_ok=True)
    return _folder(url).rename(Path(mkdtemp(dir=aside)) / _folder(url).name)


def key_changed(pin: Pin, key: str) -> Refusal:
    return Refusal(
        "site_key_changed",
        f"{pin.url} now signs with the key {key}. Its key was {pin.key}.",
        remedy=f"If the site was created again, as a demo is, run {_forget_command(pin.url)}. "
        "Otherwise someone else is answering in its name.",
    )


def history_rewritten(pin: Pin, seen: Receipt) -> Refusal:
    record = seen.record
    return Refusal(
        REWRITTEN,
        f"{pin.url} has rewritten its history: the chain {record.chain} no longer continues from "
        f"record {record.index} ({record.kind}, {record.at}), which it signed.",
        remedy=f"{pin.file_of(seen)} is the proof. If the operator has said that it "
        f"restored a backup, run {_forget_command(pin.url)}, and send again any seal or ballot.",
    )


def _forget_command(url: str) -> str:
    return f"`launchpad verify --forget {url}`"


def _folder(url: str) -> Path:
    return home() / "sites" / quote(url, safe="")


def _read(model: type[D], path: Path, url: str) -> D:
    try:
        return model.parse(path.read_bytes(), str(path))
    except Invalid as damage:
        raise Invalid(damage.code, damage.message, remedy=f"Run {_forget_command(url)}.") from None
