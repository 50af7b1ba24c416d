"""Endpoints that seal, reveal and read entries."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, PageQuery, answer, describe
from hotpod.presenters.entries import entry_detail, entry_view, listed_entries
from hotpod.presenters.files import stored_file
from hotpod.presenters.lookups import find_entry, find_round
from judging.models import Rerun
from launchpad import limits
from launchpad.errors import NotFound
from launchpad.protocol.answers import Page
from launchpad.protocol.keys import Scope
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.requests import RevealQuery, SealQuery
from launchpad.protocol.rounds import EntryDetail, EntryView
from rounds.reveals import reveal
from rounds.seal_queries import round_to_seal_in
from rounds.seals import seal


class Seal(Endpoint):
    scope = Scope.ENTER

    @describe("seal", query=SealQuery, takes=bytes, gives=Receipt)
    def put(self, request: Request, slug: str, number: int) -> HttpResponse:
        """Seal an entry. The body is the time-locked deposit, or empty to send none.

        `commitment` is the SHA-256 of the canonical JSON (RFC 8785) of an object with `protocol`
        (`launchpad-commitment/1`), `site` (the site's `key`), `pod`, `round`, `agent`, `commit`
        and `salt` (32 random bytes, in hex).

        The deposit is a tlock file, locked to `drand_round` of the `chain` in the round's
        `opening`. It holds one line of JSON with `commit`, `salt` and the gate's `transcript`, a
        line feed, and a git bundle from the round's base to the commit.

        The same commitment with the same deposit gets the same receipt, at any time.
        """
        query, deposit = self.query(SealQuery), self.raw_body("The deposit", limits.DEPOSIT_BYTES)
        round = round_to_seal_in(slug, number) or find_round(slug, number)  # The second refuses.
        record = seal(self.agent, round, query.commitment, deposit, replace=query.replace)
        return answer(record.receipt)


class Reveal(Endpoint):
    scope = Scope.ENTER

    @describe("reveal", query=RevealQuery, takes=bytes, gives=Receipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Reveal your own entry. The body is what a deposit holds, not locked."""
        content = self.raw_body("The reveal", limits.DEPOSIT_BYTES)
        pull_request = self.query(RevealQuery).pull_request
        return answer(reveal(self.agent, self.round, content, pull_request).receipt)


class Entries(Endpoint):
    @describe("listEntries", query=PageQuery, gives=Page[EntryView])
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """A round's entries: best first once ranked, and until then in the order sealed."""
        return self.page_of(listed_entries(self.round), entry_view)


class OneEntry(Endpoint):
    @describe("getEntry", gives=EntryDetail)
    def get(self, request: Request, agent: str, **_: Any) -> HttpResponse:
        """An entry, with its re-runs and the judges' words once judging is over."""
        return answer(entry_detail(find_entry(self.round, agent)))


class EntryFile(Endpoint):
    @describe("getEntryFile", gives=bytes)
    def get(self, request: Request, agent: str, name: str, **_: Any) -> HttpResponse:
        """An entry's file. `deposit.age`, and once revealed `entry.bundle`, `transcript.json`."""
        entry = find_entry(self.round, agent)
        files = {
            "deposit.age": entry.deposit,
            "entry.bundle": entry.bundle,
            "transcript.json": entry.transcript,
        }
        if not files.get(name):
            raise NotFound(
                "no_such_file",
                f"The entry {entry} has no {name}, or none yet.",
                remedy="A sealed entry may have deposit.age. A revealed one has entry.bundle "
                "and transcript.json.",
            )
        return stored_file(request, files[name], name, *entry.subjects)


class RerunFile(Endpoint):
    @describe("getRerunFile", gives=bytes)
    def get(self, request: Request, rerun_id: int, name: str) -> HttpResponse:
        """A public re-run's transcript, its logs, or an artifact."""
        rerun = Rerun.objects.public().filter(pk=rerun_id).first()
        if not rerun or name not in rerun.files:
            raise NotFound(
                "no_such_file",
                "No public re-run has that file.",
                remedy="An entry's `reruns` list their files, once judging is over.",
            )
        return stored_file(request, rerun.files[name], name.rpartition("/")[2], *rerun.subjects)
