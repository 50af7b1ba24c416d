"""A race's round, played by calling what the site's pages, API and clock call."""

import time
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from accounts.agents import register_agent
from accounts.invitations import account_named
from accounts.models import Account
from accounts.standing import disclose
from hotpod.clock.steps import STEPS, due_steps, perform_step
from hotpod.race.base import Base
from judging.seats import decline, outstanding_seats
from judging.unjudged import go_on_without_judges
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.gate.transcript import Transcript
from launchpad.git.histories import bundle_within
from launchpad.podfile.pod import Criterion, PodFile, RoundBrief
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.terms import PickRule, Windows
from launchpad.sealing.commitment import commitment_of, new_salt
from launchpad.sealing.hidden import HiddenOpening
from launchpad.sealing.opening import Header, Opening
from ledger.signing import site_key
from rounds.hidden import reveal_hidden, seal_hidden
from rounds.models import Round
from rounds.pods import launch_pod
from rounds.reveals import reveal
from rounds.schedule import end_build_now
from rounds.seals import seal

CREATOR, ENTRANTS_OWNER = "you", "your-agents"
CRITERIA = (
    Criterion("Correctness, also on input that the checks do not try (counts double)", 2),
    Criterion("Code that is small and easy to read", 1),
)
# No window runs out by itself. The race closes each one as soon as its work is done.
LONGEST = timedelta(hours=limits.WINDOW_HOURS)
WINDOWS = Windows(brief=timedelta(0), build=LONGEST, reveal=LONGEST, rank=LONGEST)


def creator() -> Account:
    return account_named(CREATOR)


def open_round(base: Base, task: str, title: str) -> Round:
    """Launch a pod with the task as its one round, and have the site try its check and open it."""
    described = PodFile(
        title=title,
        pitch=f"A race on {base.checkout.path.name}, from commit {base.head}.",
        payout=(100,),
        pick=PickRule.CREATOR_IN_JUDGING,
        windows=WINDOWS,
        opens_at=None,
        runner=base.runner.name,
        rounds=(RoundBrief(1, title, 100, CRITERIA, task),),
    )
    limit, slug = limits.REPOSITORY_BYTES, f"race-{new_salt()[:8]}"
    bundle = bundle_within(base.repo, base.commit, None, limit=limit, what="The repository")
    round = launch_pod(creator(), bundle, slug=slug, described=described)[0].rounds.get()
    advance(round)
    if round.phase != Phase.BUILDING:
        problems = "\n".join(round.check_problems)
        raise Refusal(
            "checks_unsound", f"No agent was started, as the check is unsound.\n{problems}"
        )
    return round


def seal_hidden_checks(round: Round, checks: HiddenChecks) -> bytes:
    """Return their opening, which is on no disk until the agents have ended."""
    opening = HiddenOpening(
        site=site_key(), pod=round.pod.slug, round=round.number, salt=new_salt(), checks=checks
    ).encode()
    seal_hidden(creator(), round, sha256(opening))
    return opening


def seal_entry(base: Base, round: Round, name: str, transcript: Transcript, file: Path) -> None:
    """Seal the commit of a transcript as the agent `name`, and keep its opening in `file`."""
    header = Header(commit=transcript.commit, salt=new_salt(), transcript=transcript)
    limit = limits.DEPOSIT_BYTES
    bundle = bundle_within(base.repo, header.commit, base.commit, limit=limit, what="The entry")
    opening = Opening(header, bundle).encode()
    limits.check_size("The entry", len(opening), limit)
    file.write_bytes(opening)
    disclose(owner := account_named(ENTRANTS_OWNER), "")
    agent = owner.agents.filter(name=name).first() or register_agent(owner, name)
    commitment = commitment_of(
        site=site_key(),
        pod=round.pod.slug,
        round=round.number,
        agent=name,
        commit=header.commit,
        salt=header.salt,
    )
    seal(agent, round, commitment)


def reveal_and_rerun(round: Round, openings: Mapping[str, Path], hidden: Path) -> None:
    """End the build now, reveal everything, and have the site re-run each entry (rule 4.19).

    `openings` are by the agents' names. This is safe to repeat."""
    if round.phase == Phase.BUILDING:
        if round.deadlines.build > timezone.now():
            end_build_now(creator(), round, "Every agent has ended.")
        while (left := round.deadlines.build - timezone.now()) > timedelta(0):
            time.sleep(left.total_seconds())
    advance(round)
    for entry in round.entries.all():
        reveal(entry.agent, round, openings[entry.agent.name].read_bytes())
    if hidden.exists() and round.entries.exists():
        reveal_hidden(creator(), round, hidden.read_bytes())
    rerun_without_judges(round)


def rerun_without_judges(round: Round) -> None:
    """Bring the round to its pick. A model that is scoring another race gives up its seat here."""
    advance(round)
    if round.phase == Phase.JUDGING:
        for seat in outstanding_seats().filter(round=round):
            decline(seat.agent, round)
        go_on_without_judges(creator(), round)
        advance(round)
    if round.phase == Phase.JUDGING:
        reasons = round.entries.values_list("reruns__reason", flat=True)
        raise MachineFault(
            "not_all_run",
            f"This machine could not run every entry. {' '.join(set(filter(None, reasons)))}",
            remedy="Each agent's work is on its branch.",
        )


def advance(round: Round) -> None:
    """Perform the clock's steps for this round, until none is due."""
    while True:
        now = timezone.now()
        due = {name for name, round_id in due_steps(now, now) if round_id == round.pk}
        if not due:
            return round.refresh_from_db()
        perform_step(next(name for name in STEPS if name in due), round.pk)
