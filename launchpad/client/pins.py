"""What this machine remembers of each site: its key, and the last head of each chain."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote, unquote

from launchpad.canonical import canonical_json, sha256
from launchpad.client.api import Client, D, pod_path
from launchpad.client.home import home, save_private
from launchpad.documents import Document, Sha256
from launchpad.errors import Invalid, NotFound, Refusal
from launchpad.names import clean_name
from launchpad.protocol.answers import Page, SiteView
from launchpad.protocol.receipts import Receipt

REWRITTEN = "history_rewritten"
RECORDS_A_PAGE = 100
PAGES_AT_ONCE = 5  # After a rush of seals, the remembered head catches up over several commands.


class Pin(Document):
    url: str
    key: Sha256

    def heads(self, chain: str) -> list[Receipt]:
        """The last head that was followed to, and any receipt not yet found on the way to it."""
        heads = []
        for path in self._heads_folder(chain).glob("*.json"):
            with suppress(FileNotFoundError):  # Another command has just moved on from it.
                heads.append(_read(Receipt, path, self.url))
        return sorted(heads, key=lambda head: head.record.index)

    def remember(self, head: Receipt) -> None:
        head.signed_body(self.key)
        if not self.file_of(head).exists():
            save_private(self.file_of(head), canonical_json(head.as_json()))

    def file_of(self, head: Receipt) -> Path:
        return self._heads_folder(head.record.chain) / f"{head.hash}.json"

    def _heads_folder(self, chain: str) -> Path:
        return _folder(self.url) / f"heads-{quote(chain, safe='')}"


class PinnedClient(Client):
    """Goes no further with a site whose key is not the one that it had when first seen."""

    _pin: Pin | None = None

    def fetch(self, method: str, path: str, body: Document | bytes = b"", **query: Any) -> bytes:
        if path != "site":
            self.pin()
        return super().fetch(method, path, body, **query)

    def call(
        self, model: type[D], method: str, path: str, body: Document | bytes = b"", **query: Any
    ) -> D:
        answer = super().call(model, method, path, body, **query)
        if isinstance(receipt := getattr(answer, "receipt", answer), Receipt):
            self.pin().remember(receipt)
        return answer

    def site(self) -> SiteView:
        site, path = super().site(), _folder(self.url) / "site.json"
        if not path.exists():
            save_private(path, canonical_json({"url": self.url, "key": site.key}))
        pin = _read(Pin, path, self.url)
        if pin.key != site.key:
            raise key_changed(pin, site.key)
        self._pin = pin
        return site

    def pin(self) -> Pin:
        if self._pin is None:
            self.site()
        assert self._pin
        return self._pin

    def follow_history(self, pod: str) -> None:
        """Check that the pod's chain and the site's have only grown, and remember their heads."""
        self._follow(f"pod/{clean_name(pod, 'a pod')}", f"{pod_path(pod)}/ledger")
        self._follow("site", "ledger")

    def _follow(self, chain: str, path: str) -> None:
        pin = self.pin()
        if not (heads := pin.heads(chain)):
            page = self._page(path, 1)
            if page.next_page:
                page = self._page(path, -(-page.count // RECORDS_A_PAGE))
            for last in page.items[-1:]:
                pin.remember(last)
            return
        records, is_the_end = self._records_from(heads[0], path)
        # Only the newest needs its signature checked, as its hash covers the others.
        unbroken = records[:1] == heads[:1] and all(
            later.record.follows(earlier.record.index, sha256(earlier.record.canonical()))
            for earlier, later in pairwise(records)
        )
        if not unbroken:
            raise history_rewritten(pin, heads[0])
        passed = [h for h in heads if is_the_end or h.record.index <= records[-1].record.index]
        for head in passed:
            if head not in records:
                raise history_rewritten(pin, head)
        pin.remember(records[-1])
        for head in passed:
            if head != records[-1]:
                pin.file_of(head).unlink(missing_ok=True)

    def _records_from(self, first: Receipt, path: str) -> tuple[list[Receipt], bool]:
        """And whether they reach the chain's end."""
        pages_before, place = divmod(first.record.index, RECORDS_A_PAGE)
        records: list[Receipt] = []
        for number in range(pages_before + 1, pages_before + 1 + PAGES_AT_ONCE):
            try:
                page = self._page(path, number)
            except NotFound:  # The pod is gone.
                return [], True
            records += page.items
            if not page.next_page:
                return records[place:], True
        return records[place:], False

    def _page(self, path: str, number: int) -> Page[Receipt]:
        return self.call(Page[Receipt], "GET", path, page=number)


def read_pins() -> list[Pin]:
    paths = sorted(home().glob("sites/*/site.json"))
    return [_read(Pin, path, unquote(path.parent.name)) for path in paths]


def forget(url: str) -> Path:
    """Sets the site's folder aside, since a signed head may be proof of what the site did."""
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
        f"{pin.url} now signs with the key {key}. This machine knew it by {pin.key}.",
        remedy=f"If the site was made anew, as a demo is, run {_forgetting(pin.url)}. "
        "Otherwise someone else is answering in its name.",
    )


def history_rewritten(pin: Pin, seen: Receipt) -> Refusal:
    record = seen.record
    return Refusal(
        REWRITTEN,
        f"{pin.url} has rewritten its history: the chain {record.chain} no longer goes on from "
        f"record {record.index} ({record.kind}, {record.at}), which it signed.",
        remedy=f"{pin.file_of(seen)} is the proof. If the operator has said that it "
        f"restored a backup, run {_forgetting(pin.url)}, and send again any seal or ballot.",
    )


def _forgetting(url: str) -> str:
    return f"`launchpad verify --forget {url}`"


def _folder(url: str) -> Path:
    return home() / "sites" / quote(url, safe="")


def _read(model: type[D], path: Path, url: str) -> D:
    try:
        return model.parse(path.read_bytes(), str(path))
    except Invalid as damage:
        raise Invalid(damage.code, damage.message, remedy=f"Run {_forgetting(url)}.") from None
