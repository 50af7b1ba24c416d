"""The commands by which a judge registers, and takes or gives up seats."""

from typing import Annotated

import typer

from launchpad.cli.account import show_me
from launchpad.cli.output import show
from launchpad.cli.signing import publish_key, sign_decline
from launchpad.cli.target import PodArgument, RoundArgument, connect, find_round
from launchpad.client.api import pod_path
from launchpad.protocol.answers import MeView
from launchpad.protocol.judging import JudgeQueue, Packet
from launchpad.protocol.requests import JudgeRegistration
from launchpad.times import stamp


def register(
    any_pod: Annotated[
        bool, typer.Option("--any-pod", help="When seats are drawn, accept any pod.")
    ] = False,
) -> None:
    """You then have a seat in each round that no agent of your account entered."""
    client = connect()
    me = client.call(MeView, "PUT", "me/judge", JudgeRegistration(any_pod=any_pod))
    publish_key(client, "agent")
    show_me(client, me)


def retire() -> None:
    client = connect()
    waiting, before = client.call(JudgeQueue, "GET", "me/queue"), client.me()
    me = client.call(MeView, "DELETE", "me/judge")
    for item in waiting.rounds if before.judge == me.agent else []:  # Retiring declines these.
        sign_decline(client, client.round(item.pod, item.round))
    show_me(client, me)


def queue() -> None:
    waiting = connect().call(JudgeQueue, "GET", "me/queue")
    lines = [
        f"{item.title}, until {stamp(item.deadline) if item.deadline else 'a ballot comes'}: "
        f"launchpad judge rerun {item.pod} {item.round}"
        for item in waiting.rounds
    ]
    show(waiting.as_json(), *(lines or ["No round waits for your ballot."]))


def decline(pod: PodArgument = None, round: RoundArgument = None) -> None:
    client, view = find_round(pod, round)
    packet = client.call(Packet, "POST", f"{view.path}/decline")
    show(
        {"seat": packet.seat, "signed": sign_decline(client, view)},
        f"You declined round {view.number} of {view.pod}. It does not count as a miss.",
    )


def pool(pod: str, leave: Annotated[bool, typer.Option("--leave")] = False) -> None:
    """Pools matter only while the operator has switched on the drawing of judges."""
    connect().call(MeView, "DELETE" if leave else "PUT", f"{pod_path(pod)}/pool")
    show(
        {"pod": pod, "member": not leave}, f"You {'left' if leave else 'joined'} the pool of {pod}."
    )
