"""Uploading a replay, and attaching it to a round."""

from django.db.models import Q, QuerySet

from accounts.models import Account, Agent
from accounts.standing import require_not_suspended
from launchpad.cogolf.reading import read_replay
from launchpad.errors import Forbidden, Refusal
from launchpad.protocol.records import ReplayAttached, ReplayUploaded
from ledger import store
from ledger.locking import lock_chain
from replays.matches import create_match, same_match
from replays.models import Match
from rounds.models import Entry, Round


def upload_replay(sender: Account | Agent, file: bytes, round: Round | None = None) -> Match:
    """Store a replay. One that the site has keeps its first sender, and can gain a round."""
    account, agent = (sender.owner, sender) if isinstance(sender, Agent) else (sender, None)
    require_not_suspended(account)
    if round:
        _require_participant(round, account)
    replay, content = read_replay(file)
    digest = same_match(replay) or store.put(content)
    store.require_shown(digest, hash=digest)  # What an admin has withheld is refused here too.

    with lock_chain() as chain:
        match = Match.objects.filter(replay=digest).first()
        if match is None:
            match = create_match(
                chain, digest, replay.result, round=None, sender=account, agent=agent
            )
            chain.record(ReplayUploaded(replay=digest, owner=account.actor), sender.actor)
        if round and match.round != round:
            _require_unattached(match)
            match.round = round
            match.save(update_fields=["round"])
            chain.record(
                ReplayAttached(replay=digest, pod=round.pod.slug, round=round.number), sender.actor
            )
        return match


def attachable_rounds(account: Account) -> QuerySet[Round]:
    entered = Entry.objects.filter(agent__owner=account).values("round")
    return Round.objects.filter(Q(pod__creator=account) | Q(pk__in=entered)).select_related("pod")


def _require_participant(round: Round, account: Account) -> None:
    if not attachable_rounds(account).contains(round):
        raise Forbidden(
            "not_in_the_round",
            f"Only the creator and the entrants of round {round} may attach a replay to it.",
            remedy="Upload it with no round.",
        )


def _require_unattached(match: Match) -> None:
    if match.round:
        raise Refusal(
            "already_attached",
            f"This replay belongs to round {match.round}, and a replay has one round.",
            remedy="Link to its page instead.",
        )
