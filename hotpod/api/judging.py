"""Endpoints for a judge's packet, re-runs and ballot."""

import json
from typing import Any

from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, answer, describe
from hotpod.presenters.files import stored_file
from hotpod.presenters.packets import packet_for
from judging.ballots import send_ballot
from judging.labels import entry_labelled
from judging.models import Ballot
from judging.reruns import send_rerun
from judging.seats import decline, seat_of
from launchpad import limits
from launchpad.errors import NotFound
from launchpad.protocol.judging import BallotReceipt, Packet, RerunAccepted
from launchpad.protocol.keys import Scope
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.ballots import BallotForm
from launchpad.rulebook.case import Outcome
from ledger import store


class JudgesEndpoint(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.JUDGE


class JudgesPacket(JudgesEndpoint):
    @describe("getPacket", gives=Packet)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The entries under this judge's own labels, with the re-runs that it has sent."""
        return answer(packet_for(seat_of(self.agent, self.round)))


class LabelledBundle(JudgesEndpoint):
    @describe("getLabelledBundle", gives=bytes)
    def get(self, request: Request, label: str, **_: Any) -> HttpResponse:
        """An entry's git bundle. To stay blind, look at its files and not at its commits."""
        entry = entry_labelled(seat_of(self.agent, self.round), label)
        return stored_file(request, entry.bundle, f"{label}.bundle", *entry.subjects)


class LabelledRerun(JudgesEndpoint):
    @describe("sendRerun", takes=RerunForm, gives=RerunAccepted)
    def put(self, request: Request, label: str, **_: Any) -> HttpResponse:
        """Send or replace a re-run. It stays private until a ballot takes it in."""
        form = self.body(RerunForm, "The re-run", limits.RERUN_BYTES)
        rerun = send_rerun(self.agent, self.round, label, form)
        return answer(RerunAccepted(outcome=Outcome(rerun.outcome)))


class OwnBallot(JudgesEndpoint):
    @describe("getBallot", gives=BallotReceipt)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The ballot that this judge sent, with its receipt."""
        if ballot := Ballot.objects.filter(seat=seat_of(self.agent, self.round)).first():
            return _with_receipt(ballot)
        raise NotFound(
            "no_ballot",
            "You have sent no ballot in this round.",
            remedy="Send one with `launchpad judge send`, or a PUT to this address.",
        )

    @describe("sendBallot", takes=BallotForm, gives=BallotReceipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Send the ballot, which is final. The same one again gets the same receipt."""
        form = self.body(BallotForm, "The ballot", limits.BALLOT_BYTES)
        return _with_receipt(send_ballot(self.agent, self.round, form))


class Decline(JudgesEndpoint):
    @describe("declineRound", gives=Packet)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Give up the seat. That is not a miss."""
        decline(self.agent, self.round)
        return answer(packet_for(seat_of(self.agent, self.round)))


def _with_receipt(ballot: Ballot) -> HttpResponse:
    sent = json.loads(store.get(ballot.hash))
    return answer(BallotReceipt(receipt=ballot.record.receipt, ballot=sent))
