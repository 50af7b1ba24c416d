"""The cached layers of an environment. Each holds the files that one sandbox wrote.

A layer is either fetched, with a network and none of the entry's code, or built, with no
network."""

import re
import shlex
import tarfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from launchpad import limits
from launchpad.canonical import sha256
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.dependencies import cache
from launchpad.gate.dependencies.network import LOG_SHOWN, RegistryFault, network_settings
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.jobs import Ending, Job, run_job
from launchpad.gate.logs import REASONS
from launchpad.gate.sandbox import Runner, inside_file
from launchpad.gate.supervisor import Delivery
from launchpad.gate.turns import TURNS
from launchpad.progress import Progress

# What each tool prints when the registry is at fault.
_REGISTRY_FAULT = re.compile(
    r"Request failed after \d+ retr|error sending request|HTTP status \w+ error \((?!404)"  # uv
    r"|Could not fetch URL \S+: (?!404)|exceeded with url:|URLError:|HTTP Error (?!404)"  # Python
    r"|(?m:^npm (error|ERR!) code (E(CONN|NOTFOUND|AI_|NET|HOST|\w*TIME|5|40[137]|429)|\w*CERT))"
    r"|(connect|getaddrinfo|read) E[A-Z_]{4,}|socket hang up|ERR_PNPM_FETCH_(?!404)\d+\s"
    r"|(Request failed \\?\"|Response Code: )(?!404)\d|trouble with your network"  # yarn
    r"|dial tcp[ :]|reading http\S+: (?!404|410)\d|: tls: |read tcp "  # go
    r"|spurious network error|failed to get successful HTTP response from \S+.*got (?!404)"  # cargo
)
# After these, npm and pnpm leave an optional package out, and go on as if all were well.
_GAVE_UP = re.compile(r"attempt 3 failed with|\b1 retries left")


class Source(Protocol):
    """Files for a sandbox, under a key that changes whenever they do."""

    @property
    def key(self) -> str: ...

    def delivery(self) -> Delivery: ...


@dataclass(frozen=True)
class Layer:
    key: str
    archive: Path

    def delivery(self) -> Delivery:
        return Delivery(self.archive, "/", as_entry=True, keep_times=True)

    @cached_property
    def facts(self) -> str:
        """Return what its script wrote to /deps/facts."""
        with tarfile.open(self.archive) as archive:
            first = archive.next()
            file = archive.extractfile(first) if first and first.isreg() else None
            return file.read(limits.REPORT_BYTES * 2).decode(errors="replace") if file else ""


@dataclass(frozen=True)
class Files:
    """Files that are made only if the layer that needs them is not in the cache."""

    key: str
    members: Callable[[], Iterable[Member]]
    folder: str = "/work"

    def delivery(self) -> Delivery:
        return Delivery(archive_of(self.members()), self.folder, as_entry=True)


def texts(files: Mapping[str, str], folder: str = "/work") -> Files:
    members = [Member(path, text.encode(errors="replace")) for path, text in sorted(files.items())]
    return Files(sha256(repr((folder, members)).encode()), lambda: members, folder)


def helper(name: str) -> Files:
    """Return one of our scripts, to be found under /tmp."""
    return texts({name: script(name)}, "/tmp")


def script(name: str) -> str:
    return inside_file(f"environments/{name}").decode()


@dataclass(frozen=True)
class Installed:
    """One ecosystem's part of an environment."""

    sources: Sequence[Source]
    path: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    locks: Mapping[str, str] = field(default_factory=dict)  # Pins that the project lacks.


def exports(variables: Mapping[str, str], path: Sequence[str] = ()) -> str:
    lines = [f"export {name}={shlex.quote(value)}\n" for name, value in variables.items()]
    return "".join(lines) + (f'export PATH={":".join(path)}:"$PATH"\n' if path else "")


@dataclass(frozen=True)
class Layers:
    """Makes layers in one runner."""

    runner: Runner
    cutoff: str  # What no lock pins is resolved as of this time, so that all machines agree.
    protected: Sequence[str]  # A build cannot add files with these names to the project.

    def fetch(self, doing: str, command: str, sources: Sequence[Source]) -> Layer:
        return self._make(doing, command, sources, network=True)

    def build(self, doing: str, command: str, sources: Sequence[Source]) -> Layer:
        return self._make(doing, command, sources, network=False)

    def _make(self, doing: str, command: str, sources: Sequence[Source], network: bool) -> Layer:
        pruned = [] if network else _find_tests(self.protected)
        line = ["/bin/sh", "-c", script("layer.sh"), "layer", command, *pruned]
        inputs = [self._toolchain, *line, *(source.key for source in sources)]
        key = sha256("\0".join(inputs).encode())
        with cache.lock(key):
            if found := cache.find(key):
                return Layer(key, found)
            settings, certificates = network_settings() if network else ({}, [])
            job = Job(
                line,
                settings | {"CUTOFF": self.cutoff},
                [*certificates, *(source.delivery() for source in sources)],
                network=network,
                keep_from="/",
                keep="--no-recursion --null -T /tools/written",
                keep_bytes=limits.ENVIRONMENT_BYTES,
                spare_bytes=2 * limits.ENVIRONMENT_BYTES,  # A tool keeps a copy in its own cache.
            )
            with Progress(doing), TURNS.together(), run_job(self.runner, job) as ending:
                _require_success(doing, ending, network)
                return Layer(key, cache.keep(key, ending.kept))

    @cached_property
    def _toolchain(self) -> str:
        return self.runner.toolchain()


def _find_tests(patterns: Sequence[str]) -> list[str]:
    tests = [
        ["-o", "-path", f"/work{each}"] if each.startswith("/") else ["-o", "-name", each]
        for each in patterns
    ]
    return [word for test in tests for word in test]


def _require_success(doing: str, ending: Ending, network: bool) -> None:
    failed = ending.exit_code != 0
    suspect = _REGISTRY_FAULT if failed else _GAVE_UP
    if network and (ending.reason == "time_limit" or suspect.search(ending.log)):
        raise RegistryFault(ending.log)
    if failed and ending.reason:
        limit = f"An environment may take {limits.ENVIRONMENT_BYTES // limits.MIB:,} MiB."
        raise refused(f"{doing} failed: {REASONS[ending.reason]}.", limit)
    if failed:
        raise refused(f"{doing} failed:\n{ending.log.strip()[-LOG_SHOWN:]}")
