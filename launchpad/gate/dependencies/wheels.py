"""Python wheels, from a requirements file in which every line has its hashes."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from launchpad.gate.archives import Member
from launchpad.gate.dependencies.recipe import PACKAGES, Manifests, Recipe, refused
from launchpad.gate.sandbox import inside_file

REQUIREMENTS = ("requirements.lock", "requirements.txt")
PIN = (
    "Pin every package, with its hashes, in requirements.lock:"
    " `uv pip compile --universal --generate-hashes requirements.txt -o requirements.lock`"
    " (`pip install uv` gets uv)."
)

_PINNED = re.compile(
    r"""\w[\w.-]* ?(\[[\w., -]*\])? ?== ?[\w.!+-]+ ?(;[\w .<>=!~'"()*+-]+)?""", re.A
)
_HASH = re.compile(r" --hash[= ](sha256:[0-9a-f]{64})\b")
# The operator chooses the index.
_IGNORED = ("-i ", "--index-url", "--extra-index-url", "--trusted-host", "--only-binary")
# Each has a colon, which no requirement can put in the log.
_INDEX_FAULT = re.compile(
    r"Could not fetch URL \S+: (?!404)|ERROR: +HTTP error (?!404)|exceeded with url:"
    r"|(ReadTimeout|Protocol|SSL)Error:|error: incomplete-download"
)


def wheels_recipe(manifests: Manifests) -> Recipe | None:
    found = manifests.read(*REQUIREMENTS)
    if not found or not (lines := list(_pinned_lines(*found))):
        return None
    if len(lines) > PACKAGES:
        raise refused(f"{found[0]} is over the limit of {PACKAGES:,} packages.")
    return Recipe(
        "python3",
        ".python-packages",
        inside_file("install-wheels.sh").decode(),
        [Member("requirements.txt", "\n".join(lines).encode())],
        lambda log: bool(_INDEX_FAULT.search(log)),
        own_pip,
    )


def _pinned_lines(name: str, text: str) -> Iterator[str]:
    for written in re.sub(r"\\\r?\n", " ", text).splitlines():
        line = " ".join(written.partition("#")[0].split())
        if not line or line.startswith(_IGNORED):
            continue
        requirement, hashes = _HASH.sub("", line), _HASH.findall(line)
        if not hashes or " --" in requirement or not _PINNED.fullmatch(requirement):
            raise refused(f"{name} has {line!r:.99}, which is not NAME==VERSION with a hash.", PIN)
        yield " ".join([requirement, *(f"--hash={each}" for each in hashes)])


def own_pip() -> Iterator[Member]:
    """Yield the files of our own pip, since many images have Python without it."""
    folder = Path(str(files("pip")))
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix not in (".pyc", ".exe"):
            yield Member(path.relative_to(folder.parent).as_posix(), path.read_bytes())
