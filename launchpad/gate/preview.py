"""Builds an entry's preview: the files of its web product, and the output of the pod's examples."""

import io
import posixpath
import re
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple, TypedDict

from launchpad import limits
from launchpad.errors import Refusal, TooLarge
from launchpad.gate.jobs import Job, run_job
from launchpad.gate.logs import REASONS
from launchpad.gate.product import ENVIRONMENT, stage_product
from launchpad.gate.runners import open_runner
from launchpad.gate.sandbox import inside_file
from launchpad.gate.turns import TURNS
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files, read_file, read_files
from launchpad.podfile import POD_FILE, require_pod_file
from launchpad.podfile.preview import PreviewTerms
from launchpad.text import printable

INDEX = "index.html"
LOG_CHARACTERS = 4000
TIMED_OUT = (124, 137)  # The exit codes of `timeout`.

_COLOURS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class Output(TypedDict):
    command: str
    text: str
    note: str  # How it ended or was cut, if not as usual.


@dataclass(frozen=True)
class Built:
    files: dict[str, bytes] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list)
    problem: str = ""
    log: str = ""


class _File(NamedTuple):
    path: str
    size: int
    content: IO[bytes]


def preview_terms_at(repo: Repo, base: str) -> PreviewTerms:
    """Return the terms in a base's pod file. A pod that was described on its site may have none."""
    with suppress(Refusal):
        content = read_file(repo, base, POD_FILE, limits.POD_FILE_BYTES) or b""
        return require_pod_file(content, datetime.now(UTC))[0].preview
    return PreviewTerms()


def build_preview(repo: Repo, terms: PreviewTerms, *, base: str, commit: str, runner: str) -> Built:
    """Build what the terms name. Whatever the entry does, only a MachineFault leaves no result."""
    try:
        if terms.build or terms.examples:
            with TemporaryDirectory(prefix="launchpad-gate-") as folder, TURNS.together():
                return _run(repo, terms, base, commit, runner, Path(folder))
        return _with_site(_committed(repo, commit, terms.folder), terms.folder, [])
    except Refusal as refusal:
        return Built(problem="Its files or packages cannot be had.", log=_tail(refusal.with_remedy))


def _committed(repo: Repo, commit: str, folder: str | None) -> Iterator[_File]:
    files = list_files(repo, commit, folder) if folder else []
    for file, content in read_files(repo, (file for file in files if not file.is_link)):
        yield _File(f"work/{file.path}", file.size, io.BytesIO(content))


def _run(repo: Repo, terms: PreviewTerms, base: str, commit: str, runner: str, at: Path) -> Built:
    product = stage_product(repo, base, commit, open_runner(runner), at)
    bounds = [str(limits.EXAMPLE_SECONDS), str(limits.EXAMPLE_BYTES + 1)]
    script = ["/bin/sh", "-c", inside_file("preview.sh").decode(), "preview"]
    site = f"work/{terms.folder}" if terms.folder else ""
    job = Job(
        [*script, product.prelude, terms.build, *bounds, *terms.examples],
        ENVIRONMENT,
        product.deliveries,
        keep_from="/",
        keep=f"--exclude=node_modules --exclude=work/.launchpad out {site}",
        keep_bytes=2 * limits.PREVIEW_BYTES,
    )
    with run_job(product.runner, job) as ending:
        if ending.exit_code != 0:
            why = REASONS.get(ending.reason) or f"it ended with exit code {ending.exit_code}"
            if ending.reason == "disk_limit":
                why += f", or its folder is over {limits.PREVIEW_BYTES // limits.MIB} MiB"
            return Built(problem=f"Its build failed: {why}.", log=_tail(ending.log))
        start = ending.kept.tell()
        outputs = _outputs(terms.examples, _archived(ending.kept))
        ending.kept.seek(start)
        return _with_site(_archived(ending.kept), terms.folder, outputs, _tail(ending.log))


def _archived(source: IO[bytes]) -> Iterator[_File]:
    with tarfile.open(fileobj=source, mode="r|") as archive:
        for header in archive:
            if header.isreg() and (content := archive.extractfile(header)):
                yield _File(posixpath.normpath(header.name), header.size, content)


def _outputs(commands: Iterable[str], files: Iterable[_File]) -> list[Output]:
    # A process that outlives its example can make the file grow again.
    most = limits.EXAMPLE_BYTES + 1
    kept = {file.path: file.content.read(most) for file in files if file.path.startswith("out/")}
    outputs = []
    for number, command in enumerate(commands):
        text, code = kept[f"out/{number}"], int(kept[f"out/{number}.code"] or 1)
        notes = [f"Cut at {limits.EXAMPLE_BYTES // limits.KIB} KiB."]
        notes *= len(text) > limits.EXAMPLE_BYTES
        if code in TIMED_OUT:
            notes.append(f"Stopped at its limit of {limits.EXAMPLE_SECONDS} seconds, or killed.")
        elif code:
            notes.append(f"Exit code {code}.")
        shown = _plain(text[: limits.EXAMPLE_BYTES].decode(errors="replace"))
        outputs.append(Output(command=printable(command), text=shown, note=" ".join(notes)))
    return outputs


def _with_site(
    files: Iterable[_File], folder: str | None, outputs: list[Output], log: str = ""
) -> Built:
    if not folder:
        return Built(outputs=outputs)
    try:
        site = _site_in(files, posixpath.normpath(f"work/{folder}") + "/")
    except TooLarge as refusal:
        return Built(outputs=outputs, problem=refusal.message)
    if INDEX not in site:
        missing = posixpath.normpath(f"{folder}/{INDEX}")
        return Built(outputs=outputs, problem=f"It has no {missing}.", log=log)
    return Built(site, outputs)


def _site_in(files: Iterable[_File], folder: str) -> dict[str, bytes]:
    """Read the files in a folder, except those that are hidden or that no address could name."""
    site: dict[str, bytes] = {}
    size = 0
    for file in files:
        path = file.path.removeprefix(folder)
        if path == file.path or "/." in f"/{path}" or not path.isprintable():
            continue
        size += file.size
        limits.check_size("Its preview", size, limits.PREVIEW_BYTES)
        if len(site) == limits.PREVIEW_FILES:
            message = f"Its preview is over the limit of {limits.PREVIEW_FILES:,} files."
            raise TooLarge("too_large", message)
        site[path] = file.content.read()
    return site


def _plain(text: str) -> str:
    return printable(_COLOURS.sub("", text))


def _tail(log: str) -> str:
    return _plain(log).strip()[-LOG_CHARACTERS:]
