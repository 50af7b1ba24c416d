"""The models of judging."""

from judging.models.ballots import Assessment, Ballot, Verdict
from judging.models.drafts import Draft
from judging.models.hidden import HiddenRun
from judging.models.reruns import Rerun, Source
from judging.models.seats import Judge, Panel, Seat, SeatState

__all__ = [
    "Assessment",
    "Ballot",
    "Draft",
    "HiddenRun",
    "Judge",
    "Panel",
    "Rerun",
    "Seat",
    "SeatState",
    "Source",
    "Verdict",
]
