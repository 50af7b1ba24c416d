"""Signing an act as it is made. The act counts already, so a failure here is only a warning."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from launchpad.client.pinned import PinnedClient
from launchpad.client.signing import Signers
from launchpad.errors import Invalid, Problem
from launchpad.progress import warn
from launchpad.protocol.acts import NAMES, Act
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.records import JudgeDeclined, RoundSettled
from launchpad.protocol.requests import PickForm
from launchpad.protocol.rounds import RoundView
from launchpad.protocol.signatures import OwnAct


def sign_receipt(
    client: PinnedClient,
    round: RoundView,
    receipt: Receipt,
    check: Callable[[], None] | None = None,
) -> bool:
    """Sign the act of a receipt that was just saved, unless `check` refuses it."""
    with _or_warning(round, receipt.record.kind):
        if check:
            check()
        Signers(client).sign(round, receipt)
        return True
    return False


def sign_decline(client: PinnedClient, round: RoundView) -> bool:
    return _sign_own(client, round, JudgeDeclined.kind, lambda act, own: True)


def sign_pick(client: PinnedClient, round: RoundView, form: PickForm) -> bool:
    def is_as_sent(act: Act, own: OwnAct) -> bool:
        assert isinstance(act, RoundSettled)
        reasons = {file.get("agent"): file.get("text") for file in own.files}
        return (
            reasons == form.reasons
            and act.reason_files.keys() == form.reasons.keys()
            and act.order[: len(reasons)] == list(form.reasons)
            and not act.reasons
        )

    return _sign_own(client, round, RoundSettled.kind, is_as_sent)


def _sign_own(
    client: PinnedClient, round: RoundView, kind: str, is_as_sent: Callable[[Act, OwnAct], bool]
) -> bool:
    signers = Signers(client)
    with _or_warning(round, kind):
        for act, own in signers.own_acts(round):
            if act.kind == kind and is_as_sent(act, own):
                signers.keep_receipt(round, own.receipt)
                signers.sign(round, own.receipt)
                return True
        raise Invalid("bad_receipt", f"The ledger does not have the {NAMES[kind]} as you sent it.")
    return False


def publish_key(client: PinnedClient, role: Literal["agent", "account"]) -> None:
    """Put a key on the ledger ahead of its first act, so that no other can come first."""
    signers = Signers(client)
    try:
        signers.warn_about_keys(signers.publish(getattr(signers.listed, role)))
    except Problem as problem:
        warn(f"This machine's signing key is not on the ledger yet. {problem.with_remedy}")


@contextmanager
def _or_warning(round: RoundView, kind: str) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        warn(
            f"Your {NAMES[kind]} was not signed, so it is marked as the site's word. "
            f"{problem.message} `launchpad sign {round.pod} {round.number}` shows it, "
            "and can sign it."
        )
