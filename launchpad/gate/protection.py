"""What an entry cannot change: the files and the settings that a check takes from the base."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import translate
from functools import cache
from typing import Any

from launchpad.errors import Refusal
from launchpad.gate.checks import POD_FOLDER, Check
from launchpad.gate.environments.project import Project, dig, reading
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile

PACKAGE_SETTINGS = (
    *("jest", "mocha", "ava", "tap", "vitest", "c8", "nyc", "babel", "tsd", "xo", "standard"),
    *("eslintConfig", "eslintIgnore", "prettier", "packageManager", "config", "wireit"),
)
PYPROJECT_SETTINGS = (
    *("pytest", "coverage", "tox", "mypy", "pyright", "ty", "ruff", "black", "isort", "flake8"),
    "pylint",
)
CARGO_SETTINGS = [
    *[("test",), ("lints",), ("workspace", "lints"), ("package", "autotests")],
    *[("lib", key) for key in ("path", "test", "doctest", "harness")],
    *[("profile", name) for name in ("dev", "test")],
]


def is_from_base(path: str, patterns: tuple[str, ...]) -> bool:
    """Tell whether a pattern matches: a name at any depth, or a /path from the top."""
    name, from_top = _compiled(patterns)
    parts = path.split("/")
    starts = ("/" + "/".join(parts[: end + 1]) for end in range(len(parts)))
    return any(map(name, parts)) or any(map(from_top, starts))


@cache
def _compiled(patterns: tuple[str, ...]) -> list[Callable[[str], object]]:
    kinds = [[p for p in patterns if p.startswith("/") == from_top] for from_top in (False, True)]
    return [re.compile("|".join(map(translate, kind)) or "(?!)").match for kind in kinds]


def taken_from_base(files: list[TreeFile], from_base: Sequence[str]) -> list[TreeFile]:
    return [file for file in files if is_from_base(file.path, tuple(from_base))]


def work_files(
    base: list[TreeFile],
    entry: list[TreeFile],
    from_base: Sequence[str],
    installed: Sequence[str] = (),
) -> list[TreeFile]:
    """Return the entry's files, but the base's wherever `from_base` matches."""
    own = [file for file in entry if not is_from_base(file.path, tuple(from_base))]
    files = [*taken_from_base(base, from_base), *own]
    return [file for file in files if file.path.partition("/")[0] not in (POD_FOLDER, *installed)]


def new_rust_modules(base: Project, entry: Project, from_base: tuple[str, ...]) -> list[TreeFile]:
    """Return the test modules that an entry adds under src/, which its crate needs to build."""
    sources = {path: re.match(r"(.*/)?src(?=/.*\.rs$)", path) for path in entry.files}
    return [
        entry.files[path]
        for path, folder in sources.items()
        if folder and path not in base and is_from_base(path, from_base)
        if not is_from_base(folder[0], from_base)
    ]


def changed_tests(repo: Repo, old: str, new: str, checks: Sequence[Check]) -> list[str]:
    """List the files in which `new` changes tests or settings that the checks take from a base."""
    patterns = tuple(pattern for check in checks for pattern in check.from_base)
    if not patterns:
        return []
    before, after = Project(repo, old), Project(repo, new)
    changed = {file.path for file in set(before.files.values()) ^ set(after.files.values())}
    paths = {path for path in changed if is_from_base(path, patterns)}
    with suppress(Refusal):  # The gate says what is wrong with a manifest that cannot be read.
        paths.update(base_settings(before, after) if any(check.suite for check in checks) else [])
    return sorted(path for path in paths if not path.startswith(f"{POD_FOLDER}/"))


def base_settings(base: Project, entry: Project) -> dict[str, bytes]:
    """Return each manifest in which the entry changed a test setting, with that change undone.

    A manifest also lists dependencies and commands, so it cannot simply come from the base."""
    readers = {"pyproject.toml": _pyproject, "setup.cfg": _setup_cfg, "Cargo.toml": _cargo}
    restored = {}
    for path in {*base.named(*readers, "package.json"), *entry.named(*readers, "package.json")}:
        if base.files.get(path) == entry.files.get(path) or path.startswith(f"{POD_FOLDER}/"):
            continue
        was, now, name = base.text(path), entry.text(path), path.rpartition("/")[2]
        if not now and "/" in path:  # The package is gone, and its tests will say so.
            continue
        if name == "package.json":
            with reading(path):
                if merged := _with_base_keys(was, now):
                    restored[path] = merged.encode()
        elif (was or "/" not in path) and _read(readers[name], was) != _read(readers[name], now):
            restored[path] = _with_base_tables(name, was, now).encode()
    return restored


def _with_base_keys(was: str, now: str) -> str:
    try:
        base, entry = dict(json.loads(was or "{}")), dict(json.loads(now or "{}"))
    except ValueError:
        return was
    merged = {
        key: value for key, value in entry.items() if key not in PACKAGE_SETTINGS or key in base
    }
    merged |= {key: base[key] for key in PACKAGE_SETTINGS if key in base}
    if scripts := dig(base, "scripts"):
        hooks = {when + name for name in scripts for when in ("pre", "post")}
        added = {name: run for name, run in dig(entry, "scripts").items() if name not in hooks}
        merged["scripts"] = added | scripts
    if merged == entry:
        return ""
    indent = re.search(r"\n([ \t]+)", now or was)  # A lint step may read this file too.
    return json.dumps(merged, indent=indent[1] if indent else 2) + "\n"


def _with_base_tables(name: str, was: str, now: str) -> str:
    """Put the base's test settings into the entry's TOML, or else return the base's whole file."""
    import tomlkit  # It is slow to load, and few entries need it.

    settings = {"pyproject.toml": [("tool", key) for key in PYPROJECT_SETTINGS]}
    read = _cargo if name == "Cargo.toml" else _pyproject
    with suppress(
        ValueError, TypeError, AttributeError, RecursionError, tomlkit.exceptions.TOMLKitError
    ):
        base, entry = tomlkit.parse(was), tomlkit.parse(now)
        for *parents, key in settings.get(name, CARGO_SETTINGS):
            wanted = dig(base, *parents, key)
            if wanted != dig(entry, *parents, key):
                table: Any = entry
                for parent in parents:
                    table = table.setdefault(parent, {})
                table.pop(key, None)
                if wanted != {}:
                    table[key] = wanted
        if name.endswith(".toml") and read(merged := tomlkit.dumps(entry)) == read(was):
            return merged
    return was


def _read(reader: Callable[[str], Any], text: str) -> Any:
    try:
        return reader(text)
    except (ValueError, RecursionError, configparser.Error):
        return text


def _pyproject(text: str) -> list[Any]:
    tools = dig(tomllib.loads(text), "tool")
    return [dig(tools, name) for name in PYPROJECT_SETTINGS]


def _setup_cfg(text: str) -> dict[str, Any]:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    tested = [name for name in parser.sections() if not name.startswith(("metadata", "options"))]
    return {name: dict(parser[name]) for name in tested}


def _cargo(text: str) -> list[Any]:
    manifest = tomllib.loads(text)
    return [dig(manifest, *keys) for keys in CARGO_SETTINGS]
