"""An API client that checks a site against what this machine remembers of it."""

from itertools import pairwise
from typing import Any

from launchpad.canonical import sha256
from launchpad.client.api import Client, D, pod_path
from launchpad.documents import Document
from launchpad.errors import NotFound, Refusal
from launchpad.home.own_name import foreign_records
from launchpad.home.pins import Pin, history_rewritten, pin_site
from launchpad.home.signing import OwnKey
from launchpad.names import clean_name
from launchpad.progress import warn
from launchpad.protocol.answers import MeView, Page, SiteView
from launchpad.protocol.receipts import Receipt

RECORDS_A_PAGE = 100
PAGES_AT_ONCE = 5  # After a rush of seals, the remembered head catches up over several commands.


class PinnedClient(Client):
    """A client that refuses a site whose key has changed since it was first seen."""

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
        site = super().site()
        self._pin = pin_site(self.url, site.key)
        return site

    def me(self) -> MeView:
        me = super().me()
        # With a key, the agent is one of this machine's names, whose acts it warns of.
        OwnKey(self.pin().key, f"agent/{me.agent}").create()
        return me

    def needs_a_key(self) -> bool:
        """Return whether the site is private, and this client has no key for it."""
        try:
            self.site()
        except Refusal as refusal:
            if refusal.code != "not_authenticated":
                raise
            return True
        return False

    def pin(self) -> Pin:
        if self._pin is None:
            self.site()
        assert self._pin
        return self._pin

    def follow_history(self, pod: str) -> None:
        """Check that the pod's chain and the site's have only grown, and remember their heads.

        It warns of each new key or act under this machine's names that it did not make.
        """
        pod = clean_name(pod, "a pod")
        for chain, path in ((f"pod/{pod}", f"{pod_path(pod)}/ledger"), ("site", "ledger")):
            for warning in foreign_records(self.pin().key, pod, self._follow(chain, path)):
                warn(warning)

    def _follow(self, chain: str, path: str) -> list[Receipt]:
        """Follow one chain, and return the records that were read and not yet checked."""
        pin = self.pin()
        if not (heads := pin.heads(chain)):
            page = self._page(path, 1)
            if page.next_page:
                page = self._page(path, -(-page.count // RECORDS_A_PAGE))
            for last in page.items[-1:]:
                pin.remember(last)
            return page.items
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
        return records[1:]

    def _records_from(self, first: Receipt, path: str) -> tuple[list[Receipt], bool]:
        """Return the records from `first` on, and whether they reach the chain's end."""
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
