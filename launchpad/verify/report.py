"""The report of a verification, and the errors with which a verification fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from launchpad.errors import Invalid, Refusal
from launchpad.protocol.acts import ActView
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.replays import LeagueRow

REMEDY = (
    "Do not rely on this result. If a fresh download from the site fails too, "
    "keep that file and publish it."
)


@dataclass
class Report:
    site: str
    key: str
    pod: str
    round: int
    head: Receipt
    quicknet: bool
    order: list[str] = field(default_factory=list)  # As settled, before any correction.
    struck: list[str] = field(default_factory=list)
    entry_awards: dict[str, int] = field(default_factory=dict)
    judge_awards: dict[str, int] = field(default_factory=dict)
    acts: list[ActView] = field(default_factory=list)
    rests_on_site: bool = False  # Whether an act that counts has only the site's word.
    signing_keys: dict[str, str] = field(default_factory=dict)  # Each signer's first.
    known_signers: list[str] = field(default_factory=list)  # Whose keys were given, or are here.
    league: list[LeagueRow] = field(default_factory=list)
    proved: list[str] = field(default_factory=list)
    not_proved: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def placed(self) -> list[str]:
        """The entries that hold a place after the corrections, best first."""
        return [agent for agent in self.order if agent not in self.struck]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "head": self.head.as_json(),
            "acts": [act.as_json() for act in self.acts],
            "league": [row.as_json() for row in self.league],
        }

    def prove(self, fact: str) -> None:
        self.proved.append(fact)

    def cannot_prove(self, fact: str) -> None:
        self.not_proved.append(fact)

    def warn(self, warning: str) -> None:
        self.warnings.append(warning)


class Disproved(Invalid):
    """The evidence does not hold. Its code is `bad_` and the kind of fact."""

    def __init__(self, kind: str, message: str, remedy: str = REMEDY) -> None:
        super().__init__(f"bad_{kind}", message, remedy=remedy)


def fail(kind: str, message: str) -> NoReturn:
    raise Disproved(kind, message)


def require(holds: object, kind: str, message: str) -> None:
    if not holds:
        fail(kind, message)


def require_same(kind: str, what: str, stated: object, derived: object) -> None:
    if stated != derived:
        stated, derived = _first_difference(stated, derived)
        fail(kind, f"{what}: the site says {stated!s:.300}; the evidence gives {derived!s:.300}.")


def _first_difference(stated: object, derived: object) -> tuple[object, object]:
    if isinstance(stated, dict) and isinstance(derived, dict):
        key = next(k for k in [*stated, *derived] if stated.get(k, ...) != derived.get(k, ...))
        ours, theirs = _first_difference(stated.get(key, "nothing"), derived.get(key, "nothing"))
        return f"{key}: {ours}", f"{key}: {theirs}"
    return stated, derived


@contextmanager
def reported_as(kind: str, what: str) -> Iterator[None]:
    """Report a refusal by the shared rules as a fault in the evidence, which the site allowed."""
    try:
        yield
    except Disproved:
        raise
    except Refusal as refusal:
        fail(kind, f"{what}: {refusal.message}")


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def each(number: int, total: int, one: str, many: str = "") -> str:
    """Return the subject of a sentence, worded so that it covers only what was checked."""
    if number == total:
        return f"Each {one} ({total:,})"
    return f"Out of {count(total, one, many)}, {'one' if number == 1 else f'each of {number:,}'}"
