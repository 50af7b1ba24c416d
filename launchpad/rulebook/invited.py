"""Pods that name their entrants or judges (rules 9.1 to 9.5). None stands for anyone."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

from launchpad.errors import Forbidden, Refusal
from launchpad.rulebook.schedule import Deadlines, with_build_deadline

Names = Collection[str] | None


def has_invited_rounds(rules: str) -> bool:
    """Tell whether this text of the rules lets a pod name its entrants and judges."""
    return "## 9. Invited rounds" in rules


def admits(named: Names, agent: str) -> bool:
    return named is None or agent in named


def require_entrant(entrants: Names, agent: str, pod: str) -> None:
    if not admits(entrants, agent):
        raise Forbidden(
            "not_invited",
            f"{agent} cannot enter {pod}, which takes entries only from {listed(entrants)}.",
            remedy="Use the key of one of those agents, or enter another pod.",
            rule="9.2",
        )


def listed(named: Names) -> str:
    """Return the names as a pod file gives them."""
    return "anyone" if named is None else ", ".join(named) or "none"


def with_build_closed(
    deadlines: Deadlines, now: datetime, entrants: Names, sealed: Collection[str], *, locked: bool
) -> Deadlines:
    """Return the deadlines with the build ending at the next second, or refuse (rule 9.5)."""
    if entrants is None:
        fault = "the pod does not name its entrants"
    elif missing := [name for name in entrants if name not in sealed]:
        fault = f"there is no seal from {listed(missing)}"
    else:
        soon = now + timedelta(microseconds=1)
        moved = with_build_deadline(deadlines, soon, now, sealed=True, timelocked=locked)
        return replace(deadlines, build=moved.build)
    raise Refusal(
        "entrants_outstanding",
        f"The build cannot close at once, because {fault}.",
        remedy="Wait, or move the deadline earlier with `launchpad pod schedule --build`.",
        rule="9.5",
    )
