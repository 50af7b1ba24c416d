"""The reveal: its start, an agent's own reveal, and its close (rules 3.10 to 3.12)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Agent
from launchpad import limits
from launchpad.errors import NotFound, Refusal
from launchpad.git.repo import Repo, scratch_repo
from launchpad.protocol.records import SITE, BuildClosed, EntryRevealed, RevealClosed
from launchpad.rulebook import refusals
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.rulebook.reruns import compares_programs
from launchpad.sealing.opening import Header, Opening, check_opening
from launchpad.sealing.usage import Declaration
from launchpad.times import stamp
from ledger import store
from ledger.locking import LockedChain
from ledger.models import Record
from ledger.signing import site_key, usage_key
from rounds import checkouts
from rounds.forges import forge_of
from rounds.forges.forge import CheckedEntry
from rounds.locking import lock_round
from rounds.models import Entry, EntryState, GitHubRepository, Hidden, PullRequest, Round
from rounds.syncing import sync


def due_to_stop_building(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(phase=Phase.BUILDING, build_deadline__lte=now)


def close_build(round: Round) -> None:
    with lock_round(round) as chain:
        if due_to_stop_building(chain.now).contains(round):
            round.phase = Phase.REVEALING
            round.save()
            chain.record(BuildClosed(round=round.number, seals=round.entries.count()))


def reveal(agent: Agent, round: Round, content: bytes, pull_request: int | None = None) -> Record:
    """Accept an agent's own reveal. An early one is refused before it is read or stored."""
    limits.check_size("The reveal", len(content), limits.DEPOSIT_BYTES)
    if round.phase == Phase.BUILDING:
        close_build(round)  # The deadline holds by the time, whether or not the clock has run.
    entry = round.entries.filter(agent=agent).first()
    if entry is None:
        raise NotFound(
            "not_sealed",
            f"{agent} sealed no entry in round {round}.",
            remedy="Use the key of the agent that sealed it.",
            rule="3.10",
        )
    if entry.reveal_record:
        return entry.reveal_record
    if GitHubRepository.objects.filter(pod=round.pod_id, down_since__isnull=False).exists():
        sync(round.pod)  # If GitHub is back, that gives back the time it was down.
        round.refresh_from_db()
    check_reveal_is_open(round, timezone.now(), RevealMode.AGENT)
    with store.outage_on_failure(len(content)), checkouts.checkout(round.base_bundle) as base:
        checked = check_entry(entry, Opening.decode(content), base)
    return record_reveal(
        checked, forge_of(round.pod).accept(checked, pull_request), by=RevealMode.AGENT
    )


def check_entry(entry: Entry, opening: Opening, base: Repo) -> CheckedEntry:
    """Check an opening, from a deposit or from an agent, against its seal, and store it."""
    round, header = entry.round, opening.header
    # A repository of its own, so that no entry can lean on another's objects.
    with scratch_repo(borrowing_from=base) as repo:
        check_opening(
            opening,
            entry.commitment,
            site=site_key(),
            agent=entry.agent.name,
            terms=round.terms,
            repo=repo,
        )
    if declared := _declared_in(header, entry):
        store.put(declared.canonical())
    return CheckedEntry(
        entry, header, store.write(opening.bundle), store.write(header.transcript.canonical())
    )


def _declared_in(header: Header, entry: Entry) -> Declaration | None:
    """A bad declaration is dropped. It cannot cost the entry, as only the site could see why."""
    return Declaration.decrypted(header.declaration, usage_key(), entry.commitment, header.salt)


def record_reveal(
    checked: CheckedEntry, pull_request: PullRequest | None, *, by: RevealMode
) -> Record:
    entry, header, round = checked.entry, checked.header, checked.entry.round
    rules = round.brief.rules if header.programs else None
    programs = header.programs if rules and compares_programs(rules.text, round.runner) else {}
    declared = _declared_in(header, entry)
    with lock_round(round) as chain:
        entry.refresh_from_db()
        if entry.reveal_record:
            return entry.reveal_record
        check_reveal_is_open(round, chain.now, by)
        entry.state, entry.revealed_at, entry.revealed_by = EntryState.REVEALED, chain.now, by
        entry.commit, entry.salt = header.commit, header.salt
        entry.bundle, entry.transcript = checked.bundle, checked.transcript
        entry.tree, entry.claims_pass = header.transcript.bundle_hash, header.transcript.passed
        entry.usage = declared.usage.as_json() if declared else None
        if by == RevealMode.PLATFORM:
            entry.fallback_reason = ""
        entry.reveal_record = record = chain.record(
            EntryRevealed(
                round=round.number,
                agent=entry.agent.name,
                commit=entry.commit,
                tree=entry.tree,
                salt=entry.salt,
                bundle=entry.bundle,
                transcript=entry.transcript,
                claims_pass=entry.claims_pass,
                pull_request=pull_request.url if pull_request else None,
                programs=programs,
                declares_usage=bool(declared),
            ),
            entry.agent.actor if by == RevealMode.AGENT else SITE,
        )
        entry.save()
        if pull_request:
            pull_request.runs_due_at = chain.now if round.pod.runs_actions else None
            pull_request.save()
        return record


def check_reveal_is_open(round: Round, now: datetime, by: RevealMode) -> None:
    if round.phase == Phase.BUILDING:
        raise refusals.reveal_early(round.deadlines.build, now)
    # A deposit came in time. If the site is late to open it, that is not the entrant's loss.
    late = by == RevealMode.AGENT and now >= round.deadlines.reveal
    if late or round.phase != Phase.REVEALING:
        raise Refusal(
            "reveal_late",
            f"The reveal of round {round} has closed. It is {stamp(now)}.",
            remedy="What was not revealed is out of this round. You can enter the next round.",
            rule="3.12",
        )


def due_to_stop_revealing(now: datetime) -> QuerySet[Round]:
    entries = Entry.objects.filter(round=OuterRef("pk"))
    untried = Q(Exists(entries.with_deposit_to_open().filter(fallback_reason="")))
    hidden = Hidden.objects.filter(round=OuterRef("pk")).sealed()
    untried |= Q(Exists(hidden.with_deposit_to_open().filter(fallback_reason="")))
    awaits_hidden = Exists(hidden) & Exists(entries)
    all_revealed = Q(~Exists(entries.sealed()), ~awaits_hidden, on_taskmarket=False)
    # While GitHub is down nobody can reveal, and the time is given back when it returns.
    time_is_up = Q(~untried, reveal_deadline__lte=now, pod__github__down_since=None)
    return Round.objects.filter(all_revealed | time_is_up, phase=Phase.REVEALING)


def close_reveal(round: Round) -> None:
    with lock_round(round) as chain:
        if due_to_stop_revealing(chain.now).contains(round):
            _exclude_unrevealed(chain, round)


def _exclude_unrevealed(chain: LockedChain, round: Round) -> None:
    out = list(round.entries.sealed().values_list("agent__name", flat=True))
    round.entries.sealed().update(state=EntryState.OUT)
    round.phase = Phase.REVEALED
    round.save()
    chain.record(RevealClosed(round=round.number, out=out))
