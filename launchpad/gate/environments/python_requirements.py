"""Reads what a Python project needs. Only names, versions and hashes leave here, and no address."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.environments.project import ONLY_REGISTRY, Project, dig, joined, reading

LOCKS = ("uv.lock", "poetry.lock", "pylock.toml", "pdm.lock")

_HASH = re.compile(r"\s--hash[= ](sha256:[0-9a-f]{64})\b")
_INCLUDE = re.compile(r"(-r|--requirement|-c|--constraint)[ =]*(\S+)")
_FOLDER = re.compile(r"(?:(?:-e|--editable)[ =]*(?:file:)?|file:|(?=\.))([\w./-]+)(?:\[(.*)\])?")
_EXTRA = re.compile(r"""extra == ["']([^"']*)["']""")
_TRUE, _FALSE = 'python_version >= "0"', 'python_version < "0"'


class Pin(NamedTuple):
    version: str
    hashes: tuple[str, ...] = ()
    marker: str = ""

    def line(self, name: str) -> str:
        marker = f" ; {self.marker}" if self.marker else ""
        return f"{name}=={self.version}{marker}" + "".join(f" --hash={h}" for h in self.hashes)


Pins = dict[str, list[Pin]]  # A lock may have a version for each range of Pythons.


@dataclass
class Listed:
    """What some requirements files hold."""

    requirements: list[Requirement] = field(default_factory=list)
    constraints: list[Requirement] = field(default_factory=list)
    pins: Pins = field(default_factory=dict)
    folders: dict[str, list[str]] = field(default_factory=dict)  # To install, with their extras.


def requirement(text: str, where: str) -> Requirement:
    try:
        parsed = Requirement(text)
    except InvalidRequirement:
        raise refused(f"{where} has {text!r:.99}, which is not a package's name.") from None
    if parsed.url or parsed.name.endswith((".whl", ".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz")):
        raise refused(f"{where} takes {parsed.name} from {parsed.url!r:.99}.", ONLY_REGISTRY)
    parsed.name = canonicalize_name(parsed.name)
    return parsed


def read_files(project: Project, paths: Iterable[str]) -> Listed:
    listed, seen = Listed(), set()
    waiting = [(path, listed.requirements) for path in paths]
    while waiting:
        path, target = waiting.pop()
        if path not in seen:
            seen.add(path)
            waiting += read_lines(project.text(path), path, listed, target)
    return listed


def read_lines(
    text: str, path: str, listed: Listed, target: list[Requirement]
) -> list[tuple[str, list[Requirement]]]:
    """Add one file's lines to `listed`, and return the files that it includes."""
    included = []
    for written in re.sub(r"\\\r?\n", " ", text).splitlines():
        line = " ".join(re.sub(r"(^|\s)#.*", "", written).split())
        if found := _INCLUDE.fullmatch(line):
            kind = listed.constraints if "-c" in found[1] else target
            included.append((joined(posixpath.dirname(path), found[2]), kind))
        elif found := _FOLDER.fullmatch(line):
            extras = re.findall(r"[\w.-]+", found[2] or "")
            listed.folders.setdefault(joined(found[1]), []).extend(extras)
        elif re.match(r"(-e|--editable)\b|\w[\w+]*://", line):
            raise refused(f"{path} has {line!r:.99}.", ONLY_REGISTRY)
        elif line and not line.startswith("-"):  # Other options choose an index, or a mode.
            target.append(parsed := requirement(_HASH.sub("", line), path))
            exact = [each.version for each in parsed.specifier if each.operator == "=="]
            if exact and "*" not in exact[0]:
                pin = Pin(exact[0], tuple(_HASH.findall(line)), str(parsed.marker or ""))
                listed.pins.setdefault(parsed.name, []).append(pin)
    return included


def read_lock(project: Project) -> Pins:
    """Read uv's, Poetry's, PDM's or the standard lock. All list packages in much the same way."""
    pins: Pins = {}
    path = next((name for name in LOCKS if name in project), "")
    with reading(path):
        lock = project.toml(path)
        packages = [*lock.get("package", []), *lock.get("packages", [])]
        counts = Counter(package["name"] for package in packages)
        for package in filter(_is_published, packages):
            files = [*package.get("wheels", []), *package.get("files", []), dig(package, "sdist")]
            hashes = [f.get("hash") or f"sha256:{dig(f, 'hashes', 'sha256')}" for f in files]
            pin = Pin(
                str(Version(package["version"])),
                tuple(each for each in hashes if re.fullmatch("sha256:[0-9a-f]{64}", each)),
                _marker_of(package) if counts[package["name"]] > 1 else "",
            )
            pins.setdefault(canonicalize_name(package["name"], validate=True), []).append(pin)
    return pins


def _is_published(package: dict[str, Any]) -> bool:
    source = package.get("source", {})
    from_index = not source or "registry" in source or source.get("type") == "legacy"
    return from_index and "version" in package and not {"vcs", "directory"} & package.keys()


def _marker_of(package: dict[str, Any]) -> str:
    found = package.get("resolution-markers") or package.get("marker") or package.get("markers")
    markers = [found] if isinstance(found, str) else found or []
    either = markers.values() if isinstance(markers, dict) else markers
    return str(Marker(" or ".join(f"({each})" for each in either))) if either else ""


def groups_in(pyproject: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the dependency groups, in the standard table and in each tool's older one."""
    poetry = dig(pyproject, "tool", "poetry")
    tables = [
        pyproject.get("dependency-groups", {}),
        dig(pyproject, "tool", "pdm", "dev-dependencies"),
        {"dev": dig(pyproject, "tool", "uv", "dev-dependencies")},
        {"dev": poetry_requirements(dig(poetry, "dev-dependencies"))},
        {n: poetry_requirements(dig(g, "dependencies")) for n, g in dig(poetry, "group").items()},
        {n: dig(e, "dependencies") for n, e in dig(pyproject, "tool", "hatch", "envs").items()},
    ]
    groups: dict[str, list[Any]] = {}
    for table in tables:
        for name, items in table.items():
            groups.setdefault(canonicalize_name(name), []).extend(items)
    return {name: items for name, items in groups.items() if items}


def in_groups(pyproject: dict[str, Any], names: Iterable[str]) -> Iterator[str]:
    groups, waiting, seen = groups_in(pyproject), list(names), set()
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in seen:
            seen.add(name)
            items = groups.get(name, [])
            yield from (item for item in items if isinstance(item, str))
            waiting += [item["include-group"] for item in items if isinstance(item, dict)]


def poetry_requirements(table: dict[str, Any]) -> list[str]:
    lines = []
    for name, given in table.items():
        if isinstance(given, list):  # One for each range of Pythons, which the lock settles.
            given = "*"
        details = {"version": given} if isinstance(given, str) else given
        if name != "python" and "version" in details and not details.get("optional"):
            marker = f" ; {details['markers']}" if "markers" in details else ""
            extras = ",".join(details.get("extras", []))
            lines.append(f"{name}[{extras}]{poetry_versions(details['version'])}{marker}")
    return lines


def poetry_versions(text: str) -> str:
    """Write a range such as ^1.2 in the standard way. One that cannot be is left open."""
    if found := re.fullmatch(r"([\^~])\s*(\d[\d.]*\d|\d)\S*", text := text.strip()):
        parts = [int(part) for part in found[2].split(".")]
        first = next((i for i, part in enumerate(parts) if part), len(parts) - 1)
        kept = parts[: first + 1 if found[1] == "^" else 2]
        return f">={text[1:].strip()},=={'.'.join(map(str, kept))}.*"
    if text == "*" or re.search(r"[|^]|~(?!=)", text):
        return ""
    return f"=={text}" if text[:1].isdigit() else re.sub(r"(?<=\d) +(?=[<>!])", ",", text)


def declared_in(pyproject: dict[str, Any]) -> list[str]:
    """Return the requirements of a project that is not built, as its metadata would list them."""
    optional = dig(pyproject, "project", "optional-dependencies")
    lines = [*dig(pyproject, "project", "dependencies")]
    lines += poetry_requirements(dig(pyproject, "tool", "poetry", "dependencies"))
    for extra, items in optional.items():
        for wanted, _, marker in (item.partition(";") for item in items):
            lines.append(f'{wanted} ; ({marker or _TRUE}) and extra == "{extra}"')
    return lines


def without_own(wanted: list[Requirement], own: dict[str, list[str]]) -> list[str]:
    """Replace each requirement on one of the project's own packages with what that one needs."""
    lines, seen, waiting = set(), set(), list(wanted)
    while waiting:
        each = waiting.pop()
        if each.name not in own:
            lines.add(str(each))
        elif (key := (each.name, frozenset(each.extras))) not in seen:
            seen.add(key)
            waiting += _chosen(own[each.name], {canonicalize_name(x) for x in each.extras})
    return sorted(lines)


def _chosen(lines: Iterable[str], extras: Collection[str]) -> Iterator[Requirement]:
    for line in lines:
        named = [canonicalize_name(extra) for extra in _EXTRA.findall(line)]
        if not named or any(extra in extras for extra in named):
            settled = _EXTRA.sub(
                lambda found: _TRUE if canonicalize_name(found[1]) in extras else _FALSE, line
            )
            yield requirement(settled, "The project's metadata")
