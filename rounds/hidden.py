"""Sealing and revealing a round's hidden checks (rules 8.1 to 8.4)."""

from contextlib import suppress
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Account
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import NotFound, Problem, Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.protocol import subjects
from launchpad.protocol.records import SITE, HiddenFellBack, HiddenRevealed, HiddenSealed
from launchpad.rulebook import refusals
from launchpad.rulebook.hidden import allows_hidden_checks
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing import timelock
from launchpad.sealing.hidden import HiddenOpening
from ledger import store
from ledger.models import Record
from ledger.signing import site_key
from rounds.deposits import (
    BAD_DEPOSIT,
    BEACON_GRACE,
    beacon_of,
    close_after_a_last_try,
    fallback_text,
)
from rounds.locking import lock_round, require_creator
from rounds.models import Hidden, Round
from rounds.reveals import check_reveal_is_open, close_build
from rounds.seals import check_round_takes


def seal_hidden(
    creator: Account, round: Round, commitment: str, deposit: bytes = b"", *, replace: bool = False
) -> Record:
    require_creator(creator, round.pod)
    limits.check_size("The deposit", len(deposit), limits.DEPOSIT_BYTES)
    digest, label = (sha256(deposit), timelock.read_label(deposit)) if deposit else ("", None)
    standing = Hidden.objects.filter(round=round)

    def repeated(now: datetime) -> Hidden | None:
        if same := standing.filter(commitment=commitment, deposit=digest).first():
            return same
        check_round_takes(round, label, now)
        _require_rules_allow(round)
        if standing.exists() and not replace:
            raise refusals.hidden_already_sealed()
        return None

    # Checked before the lock too, so that a seal which is sure to be refused stores no file.
    if not repeated(timezone.now()) and deposit:
        store.put(deposit)
    with lock_round(round) as chain:
        if same := repeated(chain.now):
            return same.seal_record
        record = chain.record(
            HiddenSealed(
                round=round.number,
                commitment=commitment,
                deposit=digest or None,
                replaces=standing.values_list("commitment", flat=True).first(),
            ),
            creator.actor,
        )
        Hidden(
            round=round,
            commitment=commitment,
            deposit=digest,
            seal_record=record,
            sealed_at=chain.now,
        ).save()
        round.timelocked |= bool(deposit)
        round.save()
        return record


def _require_rules_allow(round: Round) -> None:
    assert round.brief.rules
    if not allows_hidden_checks(round.brief.rules.text):
        raise Refusal(
            "not_in_these_rules",
            f"Round {round} was briefed under rules that have no hidden checks.",
            remedy="Seal them for a later round.",
            rule="7.1",
        )


def reveal_hidden(creator: Account, round: Round, content: bytes) -> Record:
    """Take the creator's own reveal. One sent early is refused before it is read or stored."""
    require_creator(creator, round.pod)
    if round.phase == Phase.BUILDING:
        close_build(round)  # The deadline holds by the time, whether or not the clock has run.
    hidden = Hidden.objects.filter(round=round).first()
    if hidden is None:
        raise refusals.no_hidden_checks(str(round))
    if hidden.reveal_record:
        return hidden.reveal_record
    check_reveal_is_open(round, timezone.now(), RevealMode.AGENT)
    return _publish(round, hidden, content, RevealMode.AGENT, creator.actor)


def _opened(round: Round, content: bytes, commitment: str) -> HiddenOpening:
    return HiddenOpening.opened(
        content, commitment, site=site_key(), pod=round.pod.slug, round=round.number
    )


def _publish(round: Round, hidden: Hidden, content: bytes, by: RevealMode, actor: str) -> Record:
    _opened(round, content, hidden.commitment)
    store.put(content)
    with lock_round(round) as chain:
        hidden.refresh_from_db()
        if hidden.reveal_record is None:
            check_reveal_is_open(round, chain.now, by)
            hidden.revealed_by = by
            hidden.reveal_record = chain.record(
                HiddenRevealed(round=round.number, commitment=hidden.commitment), actor
            )
            hidden.save()
        return hidden.reveal_record


def due_to_open_hidden(now: datetime) -> QuerySet[Round]:
    waiting = Hidden.objects.with_deposit_to_open().values("round")
    return Round.objects.filter(phase=Phase.REVEALING, pk__in=waiting)


def open_hidden(round: Round) -> None:
    hidden = Hidden.objects.with_deposit_to_open().filter(round=round).first()
    if hidden is None or round.phase != Phase.REVEALING:
        return
    try:
        beacon, deposit = beacon_of(round), store.get(hidden.deposit)
    except store.StorageDown:
        raise  # The creator could not reveal them either.
    except Problem as problem:
        if timezone.now() > round.deadlines.build + BEACON_GRACE:
            lost = problem.code == "damaged_file"
            cause = "Its stored copy is damaged." if lost else "drand cannot be reached."
            _fall_back(round, f"The deposit has not been opened. {cause}")
        raise
    try:
        _publish(round, hidden, timelock.decrypt(deposit, beacon), RevealMode.PLATFORM, SITE)
    except Refusal as refusal:
        _fall_back(round, BAD_DEPOSIT, refusal.message)


def _fall_back(round: Round, reason: str, refusal: str = "") -> None:
    """Tell the creator to reveal the hidden checks. The seal stands.

    A `refusal` says why the deposit is bad. It may quote the checks, so it stays off the ledger.
    """
    told, deposit_is_bad = fallback_text(reason, refusal), bool(refusal)
    to_notify = Hidden.objects.sealed().filter(round=round).exclude(fallback_reason=told)
    with lock_round(round) as chain:
        if round.phase == Phase.REVEALING and to_notify.update(
            fallback_reason=told, deposit_is_bad=deposit_is_bad
        ):
            chain.record(
                HiddenFellBack(round=round.number, reason=reason, deposit_is_bad=deposit_is_bad)
            )


def close_reveal_after_last_tries(round: Round) -> None:
    """Try to open the hidden checks and the entries once more, then close the reveal."""
    with suppress(Problem):
        open_hidden(round)
    close_after_a_last_try(round)


def revealed_commitment(round: Round) -> str:
    hidden = Hidden.objects.revealed().filter(round=round).first()
    if hidden is None:
        raise NotFound(
            "no_hidden_checks",
            f"Round {round} has no hidden checks that are revealed.",
            remedy=f"`launchpad round {round.pod.slug} {round.number}` says if any are sealed.",
            rule="8.3",
        )
    return hidden.commitment


def revealed_checks(round: Round) -> HiddenChecks:
    commitment = revealed_commitment(round)
    return _opened(
        round, store.get_public(commitment, subjects.hidden_checks(round)), commitment
    ).checks
