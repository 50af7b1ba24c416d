"""The front matter's keys that say how to show an entry's product."""

import posixpath
import re
from dataclasses import dataclass

from launchpad import limits
from launchpad.podfile.fields import Fields

PREVIEW_KEYS = ("preview", "preview_build", "example")
NO_FOLDER = ""

_FOLDER = re.compile(r"(\w[\w.@+-]*|\.\w[\w.-]*)(/\w[\w.@+-]*)*|\.", re.ASCII)


@dataclass(frozen=True)
class PreviewTerms:
    folder: str | None = None  # With None, it is recognised from each entry's files.
    build: str = ""
    examples: tuple[str, ...] = ()

    @property
    def fields(self) -> list[tuple[str, str | None]]:
        """The keys and values that give these terms in a pod file."""
        return [
            ("preview", "none" if self.folder == NO_FOLDER else self.folder),
            ("preview_build", self.build),
            *(("example", command) for command in self.examples),
        ]


def read_preview(fields: Fields) -> PreviewTerms:
    return PreviewTerms(
        fields.read("preview", _parse_folder),
        fields.read("preview_build", _parse_command, free_text=True) or "",
        tuple(fields.read_all("example", _parse_command, most=limits.EXAMPLES)),
    )


def _parse_folder(text: str) -> str:
    if text.lower() in ("none", "no", "off", "false"):
        return NO_FOLDER
    folder = posixpath.normpath(re.sub(r"(^|/)index\.html$", "", text.replace("\\", "/")))
    if len(folder) > 200 or not _FOLDER.fullmatch(folder):
        raise ValueError(
            "is not a folder in the repository. Write one without spaces, such as `dist` or `.`,"
            " and put a command in `preview_build`."
        )
    return folder


def _parse_command(text: str) -> str:
    if len(text) > limits.COMMAND_CHARACTERS:
        raise ValueError(f"is over the limit of {limits.COMMAND_CHARACTERS:,} characters.")
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # From a web page, as a rule.
    # As Markdown has it. A shell would run the command's output.
    return found[1] if (found := re.fullmatch(r"`([^`]+)`", text)) else text
