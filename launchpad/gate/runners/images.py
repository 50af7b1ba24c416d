"""Turns what a person types after --runner into `local` or a pinned image."""

import re
from pathlib import Path

from launchpad.errors import Invalid
from launchpad.gate.transcript import RUNNER_PATTERN

RUNNER_HELP = "`local`, an image by tag or digest, or the path of a Dockerfile."

_WORD = r"[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*"
_TAG = re.compile(rf"(?:[\w.-]+(?::\d+)?/)?{_WORD}(?:/{_WORD})*(?::\w[\w.-]{{0,127}})?", re.ASCII)
_MEANT_AS_A_PATH = re.compile(r"^[./~]|(?:Docker|Container)file[^/]*$|\.dockerfile$")


def pin_runner(wanted: str, context: Path) -> str:
    """Return `local`, NAME@sha256:DIGEST, or the id of an image that no registry has.

    A tag is pulled unless the engine has it. A Dockerfile is built, with the folder `context`.
    """
    if re.fullmatch(RUNNER_PATTERN, wanted):
        return wanted
    dockerfile = _dockerfile_at(wanted, context)
    if not (dockerfile or _TAG.fullmatch(wanted)) or wanted.startswith("sha256:"):
        raise Invalid(
            "invalid_runner",
            f"The runner {wanted!r} is not `local`, an image or a Dockerfile.",
            remedy="Write an image as golang:1.24, or as NAME@sha256: and 64 hex digits.",
        )
    from launchpad.gate.runners import image_store  # The engine's client is slow to load.

    return image_store.build(dockerfile, context) if dockerfile else image_store.resolve(wanted)


def _dockerfile_at(wanted: str, context: Path) -> Path | None:
    file = next((path for path in (Path(wanted), context / wanted) if path.is_file()), None)
    if not _MEANT_AS_A_PATH.search(wanted):
        # A script named `node` must not be taken for the image of that name.
        return file if file and re.search(r"[./]", wanted) else None
    if file is None:
        raise Invalid(
            "invalid_runner",
            f"There is no Dockerfile at {wanted}.",
            remedy="Give the path of the file itself, from here or from the repository's top.",
        )
    return file
