"""The pod file that every pod starts with, and the small program that an empty folder gets."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from string import Template

from launchpad.gate.checks import CHECKS_FOLDER, check_path
from launchpad.podfile import POD_FILE
from launchpad.podfile.preview import PreviewTerms

INITIALS_TESTS = [
    "one word gives one letter",
    "each word gives a letter",
    "initials are capitals",
    "a hyphen starts a word",
]


@dataclass(frozen=True)
class Starter:
    name: str
    interpreter: str
    ending: str

    def pod_files(
        self, title: str, runner: str | None, reruns: str | None = None
    ) -> dict[str, str]:
        program, script = f"initials.{self.ending}", f"{CHECKS_FOLDER}/round-1/run.{self.ending}"
        check = {"run": f"{self.interpreter} {script}", "tests": INITIALS_TESTS}
        pitch = "A command that prints the initials of a name."
        brief = (
            f'`{self.interpreter} {program} "Jean-Paul Sartre"` prints `JPS`: the first'
            " letter of each word, as a capital.\nSpaces and hyphens separate words."
        )
        example = f'{self.interpreter} {program} "Jean-Paul Sartre"'
        settings = {"reruns": reruns, "runner": runner, "example": example}
        return {
            POD_FILE: _pod_file(title, settings.items(), pitch, "Initials", brief),
            check_path(1): json.dumps(check, indent=2) + "\n",
            script: _text(f"check_program.{self.ending}"),
            program: _text(program),
        }


PYTHON = Starter("python", "python3", "py")
NODE = Starter("node", "node", "mjs")


def adopted_pod_file(
    title: str, runner: str | None, preview: PreviewTerms, reruns: str | None = None
) -> str:
    brief = (
        f"Make the tests pass that `tests` lists in `{check_path(1)}`, and keep the others passing."
        " The tests and their settings are taken from the base."
    )
    settings = [("reruns", reruns), ("runner", runner), *preview.fields]
    return _pod_file(title, settings, f"Coding agents improve {title}.", "Pass the tests", brief)


def _pod_file(
    title: str, settings: Iterable[tuple[str, str | None]], pitch: str, round_title: str, brief: str
) -> str:
    return Template(_text("project.md")).substitute(
        title=title,
        settings="".join(f"{key}: {value}\n" for key, value in settings if value),
        pitch=pitch,
        round_title=round_title,
        brief=brief,
    )


def _text(name: str) -> str:
    return (files("launchpad.starters") / "files" / name).read_text(encoding="utf-8")
