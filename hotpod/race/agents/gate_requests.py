"""Lets an agent run the gate from inside its sandbox, by leaving a file that the race answers."""

import os
import shlex
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from launchpad.errors import Problem

COMMAND = "hotpod-gate"
POLL_SECONDS = 0.05
# An answer's first line is the exit code.
_SCRIPT = """#!/bin/sh
request=$(mktemp {folder}/request.XXXXXXXX) || exit 2
answer={folder}/answer.${{request##*.}}
until [ -f "$answer" ]; do sleep 0.1; done
{{ read -r code; cat; }} <"$answer"
rm -f "$answer"
exit "$code"
"""


@contextmanager
def answering(folder: Path, programs: Path, gate: Callable[[], tuple[bool, str]]) -> Iterator[None]:
    """Put the command in `programs`, and answer the requests that it leaves in `folder`."""
    script = programs / COMMAND
    script.write_text(_SCRIPT.format(folder=shlex.quote(str(folder))))
    script.chmod(0o755)
    done = threading.Event()
    # Held open, so that a link in the folder's place cannot lead our writes elsewhere.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

    def serve() -> None:
        while not done.wait(POLL_SECONDS):
            with suppress(OSError):  # The agent may delete its requests, or the folder.
                names = [n for n in os.listdir(descriptor) if n.startswith("request.")]  # noqa: PTH208
                if names:  # They all ask about the same files, so one run answers them.
                    answer = _answer(gate)
                    for name in names:
                        with suppress(OSError):
                            _reply(descriptor, name, answer)

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        os.close(descriptor)


def _answer(gate: Callable[[], tuple[bool, str]]) -> bytes:
    try:
        passed, text = gate()
        code = 0 if passed else 1
    except Problem as problem:
        code, text = problem.exit_code, problem.with_remedy
    except Exception as error:  # Without an answer, the agent would wait until its time is over.
        code, text = 2, f"The gate could not run: {error!r}"
    return f"{code}\n{text.rstrip()}\n".encode(errors="replace")


def _reply(folder: int, request: str, answer: bytes) -> None:
    key = request.removeprefix("request.")
    with suppress(FileNotFoundError):
        os.unlink(request, dir_fd=folder)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with os.fdopen(os.open(f"draft.{key}", flags, 0o600, dir_fd=folder), "wb") as file:
        file.write(answer)
    os.rename(f"draft.{key}", f"answer.{key}", src_dir_fd=folder, dst_dir_fd=folder)
