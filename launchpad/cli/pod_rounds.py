"""The commands by which a creator publishes, moves or cancels a round, or declines a merge."""

from datetime import datetime
from typing import Annotated

import typer

from launchpad.cli.pick import act_on_round
from launchpad.cli.target import PodArgument, ReasonOption, RoundArgument
from launchpad.errors import Invalid
from launchpad.podfile.values import parse_time
from launchpad.protocol.requests import Reason, ScheduleForm

NamedPod = Annotated[str, typer.Argument(help="The pod.")]
NamedRound = Annotated[int, typer.Argument(min=1, help="The round.")]


def publish(pod: NamedPod, round: NamedRound) -> None:
    """This freezes the brief. Otherwise the site publishes it when the previous round has ended."""
    act_on_round(pod, round, "publish")


def schedule(
    reason: ReasonOption,
    pod: PodArgument = None,
    round: RoundArgument = None,
    build: Annotated[str | None, typer.Option(metavar="TIME", help="The build deadline.")] = None,
    close: Annotated[
        str | None, typer.Option(metavar="TIME", help="One close for judging and the pick.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Accept that the close can still move.")
    ] = False,
) -> None:
    """A time needs its offset, as in 2030-01-31T18:00Z or 2030-01-31T19:00+01:00."""
    form = ScheduleForm.checked(
        "The schedule",
        reason=reason,
        build_deadline=_instant("--build", build),
        close=_instant("--close", close),
        accept_warning=yes,
    )
    act_on_round(pod, round, "schedule", form)


def _instant(flag: str, text: str | None) -> datetime | None:
    try:
        return None if text is None else parse_time(text.strip())
    except ValueError as error:
        raise Invalid(
            "invalid_time",
            f"{flag} {error}",
            remedy="A timezone is written as in 2030-01-31T18:00Z or 2030-01-31T19:00+01:00.",
        ) from None


def close_build(pod: PodArgument = None, round: RoundArgument = None) -> None:
    """Every named entrant must have sealed, with no deposit. The later deadlines stay."""
    act_on_round(pod, round, "close-build")


def cancel(pod: NamedPod, round: NamedRound, reason: ReasonOption) -> None:
    """Its prize rolls into the next round. Remove its checks first, or later rounds need them."""
    act_on_round(pod, round, "cancel", Reason.checked("The reason", reason=reason))


def decline(pod: NamedPod, round: NamedRound, reason: ReasonOption) -> None:
    """The winner keeps its points, and the next round opens without its work."""
    act_on_round(pod, round, "decline-merge", Reason.checked("The reason", reason=reason))
