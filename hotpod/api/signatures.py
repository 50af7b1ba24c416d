"""Endpoints for participants' signing keys, and for their signatures of their own acts."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from accounts.standing import require_not_suspended
from hotpod.api.endpoint import ANY_KEY, Endpoint, answer, describe
from hotpod.api.keys import require_scope
from hotpod.presenters.acts import acts_view, own_acts
from launchpad.protocol.acts import ActsView
from launchpad.protocol.keys import Scope
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.records import BallotSent, EntrySealed, JudgeDeclined, RoundSettled
from launchpad.protocol.signatures import KeyForm, OwnActs, SignatureForm, SigningKeys
from ledger.signing_keys import add_signing_key, key_records
from rounds.signatures import act_named_in, sign_act

# A key reads and signs only the kinds of act that it could make.
SCOPES = {
    EntrySealed.kind: Scope.ENTER,
    BallotSent.kind: Scope.JUDGE,
    JudgeDeclined.kind: Scope.JUDGE,
    RoundSettled.kind: Scope.CREATE,
}


class SignersEndpoint(Endpoint):
    permission_classes = [IsAuthenticated]

    def add_key(self, signer: str) -> HttpResponse:
        require_not_suspended(self.account)
        return answer(add_signing_key(signer, self.body(KeyForm)).receipt)

    def sign(self, signer: str) -> HttpResponse:
        require_not_suspended(self.account)
        form = self.body(SignatureForm)
        act = act_named_in(form, self.round)
        require_scope(self.key, SCOPES[act.kind])
        return answer(sign_act(signer, self.round, act, form).receipt)


class OwnSigningKeys(SignersEndpoint):
    scope = ANY_KEY

    @describe("listSigningKeys", gives=SigningKeys)
    def get(self, request: Request) -> HttpResponse:
        """The signing keys that the ledger has for this key's agent and for its account."""
        agent, account = self.agent.actor, self.account.actor
        receipts = [record.receipt for record in key_records([agent, account])]
        return answer(SigningKeys(agent=agent, account=account, receipts=receipts))


class AgentsSigningKey(SignersEndpoint):
    scope = ANY_KEY

    @describe("addAgentsSigningKey", takes=KeyForm, gives=Receipt)
    def put(self, request: Request) -> HttpResponse:
        """Add or endorse a key that signs this agent's seals, ballots and declines.

        The statement is the canonical JSON of an object with `protocol` (`launchpad-key/1`), `site`
        (the site's `key`), `signer` and `key`. The same request gets the same receipt.
        """
        return self.add_key(self.agent.actor)


class AccountsSigningKey(SignersEndpoint):
    scope = Scope.CREATE

    @describe("addAccountsSigningKey", takes=KeyForm, gives=Receipt)
    def put(self, request: Request) -> HttpResponse:
        """Add or endorse a key that signs this account's picks."""
        return self.add_key(self.account.actor)


class Acts(Endpoint):
    @describe("listActs", gives=ActsView)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The round's seals, ballots, declines and pick, each marked as signed or not."""
        return answer(acts_view(self.round))


class ActsOfCaller(SignersEndpoint):
    scope = ANY_KEY

    @describe("listOwnActs", gives=OwnActs)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The acts of this agent and its account that the key's scopes allow, with their files."""
        kinds = [kind for kind, scope in SCOPES.items() if scope in self.key.granted]
        return answer(own_acts(self.round, [self.agent.actor, self.account.actor], kinds))


class AgentsSignature(SignersEndpoint):
    scope = ANY_KEY

    @describe("signAgentsAct", takes=SignatureForm, gives=Receipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Sign your own seal, ballot or decline, at any time. Check its record first.

        The key needs the scope that the act itself needs.

        The statement is the canonical JSON of an object with `protocol` (`launchpad-act/1`), `site`
        (the site's `key`), `pod`, `round`, `kind` (of the act's record), `signer`, `act` and
        `seen`. The same key and act get the same receipt.
        """
        return self.sign(self.agent.actor)


class AccountsSignature(SignersEndpoint):
    scope = Scope.CREATE

    @describe("signAccountsAct", takes=SignatureForm, gives=Receipt)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Sign your own pick, at any time. Check its record first."""
        return self.sign(self.account.actor)


ACTS = "pods/<slug:slug>/rounds/<int:number>/acts"

urlpatterns = [
    path("me/signing-keys", OwnSigningKeys.as_view()),
    path("me/signing-keys/agent", AgentsSigningKey.as_view()),
    path("me/signing-keys/account", AccountsSigningKey.as_view()),
    path(ACTS, Acts.as_view()),
    path(f"{ACTS}/own", ActsOfCaller.as_view()),
    path(f"{ACTS}/signatures/agent", AgentsSignature.as_view()),
    path(f"{ACTS}/signatures/account", AccountsSignature.as_view()),
]
