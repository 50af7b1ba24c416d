"""Checks a cogolf round's table against its replays."""

from launchpad import limits
from launchpad.cogolf.league import league_table, pairings
from launchpad.cogolf.reading import read_replay
from launchpad.podfile.league import MARK
from launchpad.protocol.records import ReplayPlayed
from launchpad.protocol.replays import LeagueMatch, LeagueRow
from launchpad.verify.entries import Entry
from launchpad.verify.evidence import Evidence
from launchpad.verify.format import BRIEF, FILES
from launchpad.verify.report import count, reported_as, require, require_same


def check_league(evidence: Evidence, entries: dict[str, Entry]) -> None:
    league, report = evidence.manifest.league, evidence.report
    if league is None:
        if (
            BRIEF in evidence.archive.names
            and MARK.encode() in evidence.archive.read(BRIEF).lower()
        ):
            report.cannot_prove("The table of the round's matches, as the evidence has no replays.")
        return
    players = [agent for agent, entry in entries.items() if entry.reveal.claims_pass]
    matches = [_match_in(evidence, digest, players) for digest in league.replays]
    seats = {tuple(match.players) for match in matches}
    require(len(seats) == len(matches), "league", "Two entries met twice from the same seats.")
    table = league_table(matches)
    require_same("league", "The table of matches", _by_name(league.table), _by_name(table))
    report.league = table
    if matches:
        report.prove(
            f"The table of matches follows from {count(len(matches), 'replay')}, and each "
            "replay's result from its holes."
        )
        report.cannot_prove("That the entries made the moves in those replays. The site ran them.")
    if (missing := 2 * len(pairings(players)) - len(matches)) > 0:
        report.cannot_prove(
            f"Why the table lacks {count(missing, 'match', 'matches')}: not played yet, given up, "
            "withheld, or left out by the site."
        )


def _match_in(evidence: Evidence, digest: str, players: list[str]) -> LeagueMatch:
    which, manifest = f"The replay {digest}", evidence.manifest
    recorded = {(each.replay, each.pod, each.round) for each in evidence.site.all(ReplayPlayed)}
    is_own = (digest, manifest.pod, manifest.round) in recorded
    require(is_own, "league", f"{which} is not one that the site played in this round.")
    with reported_as("league", which):
        content = evidence.archive.read(FILES + digest, limits.REPLAY_BYTES)
        result = read_replay(content, "It").replay.result
    of_entries = len(set(result.names) & set(players)) == len(result.names)
    require(of_entries, "league", f"{which} is not between two entries that attested a pass.")
    return LeagueMatch(players=result.names, scores=result.scores, fallbacks=result.fallbacks)


def _by_name(table: list[LeagueRow]) -> dict[str, object]:
    rows = {row.name: row.as_json() | {"place": n} for n, row in enumerate(table, start=1)}
    return rows | {"rows": len(table)}
