"""A round's hidden checks: the creator's seal and reveal, their file, and a judge's runs."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, answer, describe
from hotpod.api.judging import JudgesEndpoint
from hotpod.presenters.files import stored_file
from hotpod.presenters.hidden import hidden_run_view
from judging.hidden import send_hidden_run
from launchpad import limits
from launchpad.protocol.hidden import HiddenRunForm, HiddenRunView
from launchpad.protocol.keys import Scope
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.requests import SealQuery
from rounds.hidden import reveal_hidden, revealed_commitment, seal_hidden
from rounds.locking import require_creator


class HiddenFile(Endpoint):
    @describe("getHiddenChecks", gives=bytes)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The hidden checks, once they are revealed. The SHA-256 of the file is the commitment."""
        commitment = revealed_commitment(self.round)
        return stored_file(request, commitment, "hidden-checks.json", *self.round.hidden.subjects)


class HiddenSeal(Endpoint):
    scope = Scope.CREATE

    @describe("sealHiddenChecks", query=SealQuery, takes=bytes, gives=Receipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Seal hidden checks. The body is their file, locked as an entry's deposit is, or empty.

        `commitment` is the SHA-256 of the file: JSON with `protocol` (`launchpad-hidden/1`),
        `site`, `pod`, `round`, `salt` and `checks`. `checks` has `tests`, the names that count,
        and `files`, which gives each path its `content` in base64.
        """
        require_creator(self.account, self.round.pod)  # Before a body of 25 MiB is read.
        query, deposit = self.query(SealQuery), self.raw_body("The deposit", limits.DEPOSIT_BYTES)
        record = seal_hidden(
            self.account, self.round, query.commitment, deposit, replace=query.replace
        )
        return answer(record.receipt)


class HiddenReveal(Endpoint):
    scope = Scope.CREATE

    @describe("revealHiddenChecks", takes=bytes, gives=Receipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Reveal your hidden checks, from the build deadline on. The body is their file."""
        content = self.raw_body("The reveal", limits.DEPOSIT_BYTES)
        return answer(reveal_hidden(self.account, self.round, content).receipt)


class LabelledHiddenRun(JudgesEndpoint):
    @describe("sendHiddenRun", takes=HiddenRunForm, gives=HiddenRunView)
    def put(self, request: Request, label: str, **_: Any) -> HttpResponse:
        """Send or replace a run of the hidden checks. It is private until a ballot takes it in."""
        form = self.body(HiddenRunForm, "The run", limits.RERUN_BYTES)
        return answer(hidden_run_view(send_hidden_run(self.agent, self.round, label, form), set()))
