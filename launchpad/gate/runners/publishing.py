"""Tells a creator when entrants and judges could not get the pod's image, and what to do."""

import re

from launchpad.gate.transcript import DEFAULT_IMAGE, LOCAL
from launchpad.podfile import POD_FILE

_OWN_REGISTRY = re.compile(r"(localhost|127\.[\d.]+)(:\d+)?/")


def notes_from_name(runner: str | None) -> list[str]:
    """Return how to publish an image whose very name shows that it is on one machine only."""
    if runner and runner.startswith("sha256:"):
        cause = f"Entrants and judges cannot pull the runner {runner}, as it names no registry."
    elif runner and _OWN_REGISTRY.match(runner):
        cause = f"Other machines cannot pull the runner {runner}, as its registry is on loopback."
    else:
        return []
    return [_with_remedy(cause, runner)]


def notes_on_publishing(runner: str, *, ask_registry: bool = True) -> list[str]:
    """Return how to publish the runner's image, unless anyone is known to be able to pull it."""
    if runner in (LOCAL, DEFAULT_IMAGE):
        return []
    if notes := notes_from_name(runner):
        return notes
    from launchpad.gate.runners.image_store import is_public  # The engine's client loads slowly.

    public = is_public(runner) if ask_registry else None
    if public:
        return []
    cause = (
        f"Entrants and judges must pull the runner {runner}, and its registry could not be asked."
        " It needs publishing only if it was never pushed, or is private."
        if public is None
        else f"Entrants and judges cannot pull the runner {runner}: it was never pushed, or is"
        " private."
    )
    return [_with_remedy(cause, runner)]


def _with_remedy(cause: str, runner: str) -> str:
    return (
        f"{cause} To publish it, choose a public NAME such as ghcr.io/YOU/runner, and run"
        f" `docker tag {runner} NAME` and `docker push NAME`. The push prints a digest: write"
        f" `runner: NAME@sha256:DIGEST` in {POD_FILE}. A round whose brief is published keeps"
        " its runner, so announce `docker pull NAME` to those who play it."
    )
