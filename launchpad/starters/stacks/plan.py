"""One way to run a project's tests, as it is guessed from the project's files."""

import shlex
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from launchpad.gate.suite.spec import Environment, Step


@dataclass(frozen=True)
class Plan:
    environment: Environment
    steps: tuple[Step, ...]
    from_base: tuple[str, ...]
    image: str = ""  # One that fits, where the default image does not.


def named_steps(commands: Iterable[tuple[str, str]]) -> tuple[Step, ...]:
    """Make steps of names and commands. A name that is used again gets a number."""
    seen: Counter[str] = Counter()
    steps = []
    for name, command in commands:
        seen[name] += 1
        steps.append(Step(name=name if seen[name] == 1 else f"{name} ({seen[name]})", run=command))
    return tuple(steps)


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def program_of(command: str) -> str:
    """Return the word that best names a command, such as `eslint` or `pytest`."""
    launchers = {"cross-env", "env", "npx", "python", "python3", "-m", "c8", "nyc", "exec"}
    launchers |= {"npm", "pnpm", "yarn", "run"}
    words = [word for word in words_of(command) if "=" not in word and word not in launchers]
    return words[0].rpartition("/")[2][:100] if words else "command"
