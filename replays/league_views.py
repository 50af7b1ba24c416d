"""What a judge and the public see of a round's matches."""

from collections.abc import Iterable, Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet

from launchpad.cogolf.league import league_table
from launchpad.protocol.replays import LeagueEvidence, LeagueMatch, LeagueView
from ledger.models import Withheld
from replays.models import UNBLINDED, League, Pairing, PairingState
from rounds.models import Entry, Round


def shown_pairings() -> QuerySet[Pairing]:
    """Return the played pairings, except those with a withheld replay or entry."""
    entries, replay = Entry.objects.withheld(), OuterRef("match__replay")
    shown = Pairing.objects.filter(~Exists(Withheld.objects.filter(subject=replay)))
    return shown.exclude(Q(first__in=entries) | Q(second__in=entries)).filter(
        state=PairingState.PLAYED
    )


def league_view(league: League, names: Mapping[int, str]) -> LeagueView:
    """Return the results of the entries in `names`, sorted so that the order reveals nothing."""
    pairings = shown_pairings().filter(league=league, first__in=names, second__in=names)
    matches = _matches(pairings, names)
    states = list(league.pairings.values_list("state", flat=True))
    withheld = states.count(PairingState.PLAYED) - shown_pairings().filter(league=league).count()
    left_out = f"An admin has withheld {withheld} of them, which the table does not count."
    return LeagueView(
        planned=len(states),
        waiting=states.count(PairingState.WAITING),
        note=f"{league.note} {left_out}".strip() if withheld else league.note,
        table=league_table(matches),
        matches=matches,
    )


def _matches(pairings: Iterable[Pairing], names: Mapping[int, str]) -> list[LeagueMatch]:
    matches = (
        LeagueMatch(
            players=[names[pairing.first_id], names[pairing.second_id]],
            scores=pairing.scores,
            fallbacks=pairing.fallbacks,
        )
        for pairing in pairings
    )
    return sorted(matches, key=lambda match: match.players)


def league_evidence(round: Round) -> LeagueEvidence | None:
    """Return the table of the matches that are published so far, with their replays."""
    if not hasattr(round, "league"):
        return None
    published = shown_pairings().filter(league=round.league, match__isnull=False)
    pairings = list(published.select_related("match"))
    names = dict(round.entries.values_list("pk", "agent__name"))
    return LeagueEvidence(
        table=league_table(_matches(pairings, names)),
        replays=sorted(pairing.match.replay for pairing in pairings if pairing.match),
    )


def public_league(round: Round) -> LeagueView | None:
    if not hasattr(round, "league"):
        return None
    named = round.entries.values_list("pk", "agent__name") if round.phase in UNBLINDED else []
    return league_view(round.league, dict(named))
