"""What the Compare page does for every viewer: choosing two entries, and a view of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest

from hotpod.pages.compare.views import VIEWS
from hotpod.presenters.comparisons import Side
from launchpad.errors import NotFound
from rounds.models import Round

ENTRIES_PER_PAGE = 10
PLACES = ("left", "right")


@dataclass(frozen=True)
class Row:
    """A row of the table of entries. One with no key has no files to compare."""

    key: str | None
    name: str
    cells: Sequence[object]


def chosen_sides(
    request: HttpRequest, first_keys: Sequence[str], side_of: Callable[[str], Side | None]
) -> list[Side]:
    """Return the sides that the address names, and for a place that it leaves open the next key."""
    left, right = (request.GET.get(place) for place in PLACES)
    asked = [left, None if right == left else right]
    spare = (key for key in first_keys if key not in asked)
    sides = []
    for key in filter(None, [key or next(spare, None) for key in asked]):
        if not (side := key.isprintable() and side_of(key)):
            raise NotFound(
                "no_such_entry",
                f"There is no entry {key[:80]!r} to compare.",
                remedy="Open Compare again from the round's page, and choose from its table.",
            )
        sides.append(side)
    return sides


def comparison(
    request: HttpRequest,
    round: Round,
    sides: list[Side],
    rows: Sequence[Row],
    **extras: Any,
) -> dict[str, Any]:
    """Return the context of compare/page.html. `extras` join it, and can offer further views."""
    offered = {name: view for name, view in VIEWS.items() if sides and view.applies(sides, extras)}
    context = {"round": round, "sides": sides} | extras
    keys = [side.key for side in sides]
    context["rows"] = [(row, _choices(request, row.key, keys)) for row in rows]
    if offered:
        shown = name if (name := request.GET.get("show")) in offered else next(iter(offered))
        context["view_template"] = f"compare/views/{shown}.html"
        context["tabs"] = [
            (view.title, _address(request, keys, show=name), name == shown)
            for name, view in offered.items()
        ]
        context |= offered[shown].read(request, sides, extras)
    return context


def _choices(request: HttpRequest, key: str | None, keys: list[str]) -> list[tuple[str, str, bool]]:
    """Return each place, the address that puts an entry there, and whether it is there already."""
    if key is None or len(keys) < 2:
        return []
    left, right = keys
    pairs = [[key, left if key == right else right], [right if key == left else left, key]]
    return [
        (place, _address(request, pair, show=request.GET.get("show")), key == here)
        for place, pair, here in zip(PLACES, pairs, keys, strict=True)
    ]


def _address(request: HttpRequest, keys: list[str], show: str | None) -> str:
    """Return a query that keeps the table's page, and starts every other list at its first."""
    wanted = dict(zip(PLACES, keys, strict=False)) | {"show": show, "page": request.GET.get("page")}
    return f"?{urlencode({name: value for name, value in wanted.items() if value})}"
