"""Platform reveal: opening the deposits with drand's beacon (rule 3.9)."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from launchpad.disk import DiskFull
from launchpad.errors import MachineFault, Problem, Refusal
from launchpad.git.repo import Repo
from launchpad.protocol.records import BeaconVerified, RevealFellBack
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing import timelock
from launchpad.sealing.chain import Beacon
from launchpad.sealing.opening import Opening
from launchpad.sealing.relays import fetch_beacon
from launchpad.text import printable
from ledger import store
from ledger.jobs import LONGEST_BACKOFF
from ledger.locking import LockedChain
from rounds import checkouts
from rounds.forges import forge_of
from rounds.forges.forge import CheckedEntry
from rounds.locking import lock_round
from rounds.models import Entry, GitHubRepository, Round
from rounds.reveals import check_entry, close_reveal, record_reveal
from rounds.schedule import OUTAGE, give_span_back

# A beacon is a moment late as a matter of course. Agents are told only when it is later than this.
BEACON_GRACE = timedelta(seconds=20)
REASON_CHARACTERS = 500
BAD_DEPOSIT = "The deposit is bad."
BATCH = 50  # Entries that go to the forge in one push.
THREADS = 4  # Most of an entry's time is spent waiting for git and the store.

logger = logging.getLogger(__name__)


def due_to_open_deposits(now: datetime) -> QuerySet[Round]:
    waiting = Entry.objects.filter(round=OuterRef("pk")).with_deposit_to_open()
    return Round.objects.filter(Exists(waiting), phase=Phase.REVEALING)


def open_deposits(round: Round) -> None:
    if round.phase != Phase.REVEALING:
        return
    waiting = round.entries.with_deposit_to_open().select_related("agent")
    try:
        beacon = beacon_of(round)
    except Problem:
        if timezone.now() > round.deadlines.build + BEACON_GRACE:
            _fall_back(round, waiting, "drand cannot be reached. The site keeps trying.")
        raise
    try:
        _publish_all(round, list(waiting.all()), beacon)
    except (store.StorageDown, DiskFull):
        raise  # No agent could reveal either. The reveal stays open for each untried deposit.
    except Problem as problem:
        if timezone.now() >= _reveal_midpoint(round) or isinstance(problem, Refusal):
            _fall_back(round, waiting.all(), f"It is not published yet. {problem.message}")
        raise
    if waiting.all().exists():
        raise MachineFault("not_published", "Some entries could not be published.")


def close_after_a_last_try(round: Round) -> None:
    """Try the unopened deposits once more, as the fault may be over, and close the reveal."""
    if round.entries.with_deposit_to_open().exists():
        try:
            open_deposits(round)
        except (store.StorageDown, DiskFull):
            raise
        except Problem as problem:
            logger.info("the reveal of %s closes with deposits unopened: %s", round, problem)
    close_reveal(round)


def _publish_all(round: Round, entries: list[Entry], beacon: Beacon) -> None:
    host, unstored = forge_of(round.pod), list[Entry]()
    with checkouts.checkout(round.base_bundle) as base, ThreadPoolExecutor(THREADS) as pool:
        for start in range(0, len(entries), BATCH):
            host.require_ready()
            opening = {
                entry: pool.submit(_open, entry, beacon, base)
                for entry in entries[start : start + BATCH]
            }
            opened = list(_opened_entries(opening, beacon, base, unstored))
            withheld = set(round.entries.withheld().values_list("pk", flat=True))
            for checked in opened:
                if checked.entry.pk in withheld:  # Its hashes are recorded, and no forge gets it.
                    record_reveal(checked, None, by=RevealMode.PLATFORM)
            if batch := [checked for checked in opened if checked.entry.pk not in withheld]:
                for checked, published in host.publish(base, batch):
                    if isinstance(published, Refusal):
                        _fall_back(
                            round, [checked.entry], "It could not be published.", published.message
                        )
                    else:
                        record_reveal(checked, published, by=RevealMode.PLATFORM)
    if unstored:
        raise store.StorageDown


def beacon_of(round: Round) -> Beacon:
    if round.beacon_signature:
        return round.drand.verify(round.drand_round, bytes.fromhex(round.beacon_signature))
    beacon = fetch_beacon(round.drand, round.drand_round, settings.DRAND_RELAYS)
    with lock_round(round) as chain:
        if not round.beacon_signature:
            round.beacon_signature = beacon.signature.hex()
            round.save()
            chain.record(
                BeaconVerified(
                    round=round.number, drand_round=beacon.round, signature=round.beacon_signature
                )
            )
    return beacon


def _open(entry: Entry, beacon: Beacon, base: Repo) -> CheckedEntry:
    """Open and check one deposit. This runs in a thread, so it must not use the database."""
    opening = Opening.decode(timelock.decrypt(store.get(entry.deposit), beacon))
    return check_entry(entry, opening, base)


def _opened_entries(
    opening: dict[Entry, Future[CheckedEntry]], beacon: Beacon, base: Repo, unstored: list[Entry]
) -> Iterator[CheckedEntry]:
    """Yield the entries whose deposits opened. One that fails does not stop the others."""
    wait(opening.values())
    for entry, outcome in opening.items():
        try:
            if isinstance(outcome.exception(), store.StorageDown | DiskFull):
                # Once more by itself, as a larger one beside it may have filled the disk.
                with store.outage_on_failure(store.size(entry.deposit)):
                    checked = _open(entry, beacon, base)
            else:
                checked = outcome.result()
            yield checked
        except store.StorageDown:
            store.prove_writable()  # If nothing can be stored, the others need not be tried.
            unstored.append(entry)
        except Refusal as refusal:
            _fall_back(entry.round, [entry], BAD_DEPOSIT, refusal.message, deposit_is_bad=True)
        except Exception:
            logger.exception("could not open the deposit of %s", entry)
            _fall_back(entry.round, [entry], "The site could not publish it, and keeps trying.")


def _reveal_midpoint(round: Round) -> datetime:
    """Return the middle of the reveal window, counted from its deadline, which can move."""
    return round.deadlines.reveal - round.pod.windows.reveal / 2


def fallback_text(reason: str, refusal: str = "") -> str:
    return printable(f"{reason} {refusal}".strip())[:REASON_CHARACTERS]


def _fall_back(
    round: Round,
    entries: Iterable[Entry],
    reason: str,
    refusal: str = "",
    *,
    deposit_is_bad: bool = False,
) -> None:
    """Tell the agents to reveal by themselves. Their seals stand.

    With a `refusal` of the entry itself, the site stops trying. That text may quote the entry,
    which an admin can withhold, so it stays off the ledger.
    """
    told, entry_ids = fallback_text(reason, refusal), [entry.pk for entry in entries]
    with lock_round(round) as chain:
        to_notify = round.entries.sealed().filter(pk__in=entry_ids)
        if to_notify.filter(fallback_reason="").exists():
            _extend_after_late_notice(chain, round)
        to_notify = to_notify.exclude(fallback_reason=told)
        if agents := list(to_notify.values_list("agent__name", flat=True)):
            to_notify.update(fallback_reason=told, site_gave_up=bool(refusal))
            chain.record(
                RevealFellBack(
                    round=round.number,
                    agents=agents,
                    reason=fallback_text(reason),
                    deposit_is_bad=deposit_is_bad,
                )
            )


def _extend_after_late_notice(chain: LockedChain, round: Round) -> None:
    """Extend the reveal if a worker outage made an agent learn late that it must reveal."""
    since = _reveal_midpoint(round)
    if GitHubRepository.objects.filter(pod=round.pod_id, down_since__lte=since).exists():
        return  # All of this time, and more, is given back when GitHub returns.
    if round.phase == Phase.REVEALING and chain.now - since > LONGEST_BACKOFF + OUTAGE:
        give_span_back(chain, round, since, chain.now, "Opening deposits")
