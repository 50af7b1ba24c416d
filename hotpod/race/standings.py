"""Which agent does best on a repository, over all of its races."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from scipy import stats

from hotpod.race.models import Attempt, Result
from hotpod.race.results import Row, has_won, table

CONFIDENCE = 0.95

Estimate = dict[str, float | None]


class Run(NamedTuple):
    """One agent's attempt in one race."""

    agent: str
    race: int
    passed: bool
    won: bool | None  # None until the pick.
    seconds: float | None
    cost_usd: float | None


def runs_on(repository: str) -> list[Run]:
    counted = Attempt.objects.filter(
        race__repository=repository, race__is_scored=True, was_stopped=False
    )
    return [
        Run(
            each.agent,
            each.race.number,
            each.result == Result.PASS,
            has_won(each) if each.race.round.ended_at else None,
            each.seconds,
            each.cost_usd,
        )
        for each in counted.select_related("race__round__winner__agent")
    ]


def standings_of(runs: Iterable[Run]) -> dict[str, Any]:
    by_agent = defaultdict(list)
    for run in runs:
        by_agent[run.agent].append(run)
    rows = [_row(agent, runs) for agent, runs in by_agent.items()]
    rows.sort(key=lambda row: [-((row[key] or {}).get("value") or 0) for key in ("wins", "passes")])
    leader = next((agent for agent in by_agent if _beats_all(agent, by_agent)), None)
    return {"agents": rows, "best": leader}


def _row(agent: str, runs: Sequence[Run]) -> dict[str, Any]:
    """Count wins for each run, so that an agent gains nothing by being entered twice."""
    return {
        "agent": agent,
        "races": len({each.race for each in runs}),
        "wins": _rate([each.won for each in runs if each.won is not None]),
        "passes": _rate([each.passed for each in runs]),
        "seconds": _mean(each.seconds for each in runs),
        "cost_usd": _mean(each.cost_usd for each in runs),
    }


def _rate(outcomes: Sequence[bool]) -> Estimate | None:
    if not outcomes:
        return None
    count, total = sum(outcomes), len(outcomes)
    low, high = stats.binomtest(count, total).proportion_ci(CONFIDENCE, method="wilson")
    return {"value": count / total, "low": low, "high": high, "count": count, "total": total}


def _mean(values: Iterable[float | None]) -> Estimate | None:
    if not (known := [value for value in values if value is not None]):
        return None
    if len(set(known)) == 1:  # Without any spread there is no interval.
        return {"value": known[0], "low": None, "high": None}
    low, high = stats.ttest_1samp(known, 0).confidence_interval(CONFIDENCE)
    return {"value": fmean(known), "low": max(0, low), "high": high}


def _beats_all(agent: str, by_agent: dict[str, list[Run]]) -> bool:
    rivals = [runs for name, runs in by_agent.items() if name != agent]
    return bool(rivals) and all(_beats(by_agent[agent], rival) for rival in rivals)


def _beats(own: Sequence[Run], rival: Sequence[Run]) -> bool:
    """Tell whether chance is unlikely to explain a lead, in the races that one of the two won."""
    shared = {each.race for each in own} & {each.race for each in rival}
    decided = {each.race for each in (*own, *rival) if each.won} & shared
    if not decided:
        return False
    wins = sum(bool(each.won) for each in own if each.race in decided)
    mine, theirs = ([each.race for each in side] for side in (own, rival))
    # Of two equal agents, the one that is entered more often wins more often.
    chance = fmean(mine.count(race) / (mine + theirs).count(race) for race in decided)
    test = stats.binomtest(wins, len(decided), chance, alternative="greater")
    return bool(test.pvalue < (1 - CONFIDENCE) / 2)


def describe_standings(standings: dict[str, Any]) -> list[str]:
    if not (agents := standings["agents"]):
        return ["No race has finished on this repository."]
    rows: list[Row] = [
        {
            "Agent": row["agent"],
            "Races": str(row["races"]),
            "Wins": _written(row["wins"], "{:.0%}"),
            "Passes the gate": _written(row["passes"], "{:.0%}"),
            "Mean time": _written(row["seconds"], "{:,.0f} s"),
            "Mean cost": _written(row["cost_usd"], "${:.2f}"),
        }
        for row in agents
    ]
    verdict = "There are too few races to tell which agent is best."
    if best := standings["best"]:
        verdict = f"{best} is best here. It has beaten each other agent too often for chance."
    return [*table(rows), "", f"The ranges are {CONFIDENCE:.0%} intervals. {verdict}"]


def _written(estimate: Estimate | None, form: str) -> str | None:
    if estimate is None:
        return None
    value = (
        "{count} of {total}".format(**estimate)
        if "count" in estimate
        else form.format(estimate["value"])
    )
    if estimate["low"] is None:
        return value
    return f"{value} ({form.format(estimate['low'])} to {form.format(estimate['high'])})"
