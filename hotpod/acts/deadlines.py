"""How a preview describes deadlines that move."""

from launchpad.rulebook.schedule import Deadlines
from launchpad.times import stamp

_NAMES = {"judges": "judges' deadline"}


def deadline_moves(round: str, before: Deadlines, after: Deadlines) -> dict[str, object]:
    """Return one round's part of templates/final/deadlines.html."""
    moves = [
        (_NAMES.get(name, f"{name} deadline"), stamp(old), stamp(new))
        for name, old in vars(before).items()
        if (new := getattr(after, name)) != old
    ]
    return {"round": round, "moves": moves}
