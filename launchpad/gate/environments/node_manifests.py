"""Rewrites a Node project's manifests for its package manager, which reads them with a network.

What is left can run no code, and names no place but the operator's registry and the project.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from launchpad.gate.dependencies.npm import KINDS
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.environments.project import ONLY_REGISTRY, Project, dig, joined, reading

REGISTRY = "http://registry.invalid/"  # The sandbox puts the operator's in its place.
MANIFESTS = 1000
ALIASES = 20

_DESCRIBING = (
    *("name", "version", "private", "workspaces", "bin"),
    *("peerDependenciesMeta", "dependenciesMeta"),
)
_SOURCES = (*KINDS, "overrides", "resolutions", "catalog", "catalogs", "packageExtensions")
# What shapes node_modules, in .npmrc, .yarnrc.yml, pnpm-workspace.yaml and package.json's `pnpm`.
_SETTING = re.compile(
    r"packages|catalogs?|overrides|packageextensions|patcheddependencies|\w*peer\w*|\w*hoist\w*"
    r"|\w*workspacepackages|excludelinksfromlockfile|ignoredoptionaldependencies|dedupe\w+"
    r"|installlinks|force|compressionlevel|allow(unused|nonapplied)patches"
)
_TARBALL = re.compile(r"https?://[^\s\"]*?/((?:@[\w.~-]+(?:/|%2[fF]))?[\w.~-]+/-/[\w@./+~-]+\.tgz)")
_ELSEWHERE = re.compile(
    r"(?i)://|\\|(^|[@:\s\"'])(git|git\+\w+|ssh|https?|github|gitlab|bitbucket|gist|exec)(:|%3a)"
    r"|^git@|^[\w-][\w.-]*/[\w.-]+(#.*)?$"
)
_FOLDER = re.compile(r"(?:file|link|portal):(.+)|(\.\.?/.*)")


def load_yaml(text: str) -> Any:
    """Return the last document, since pnpm may put one about itself before the project's."""
    import yaml  # Slow to load, and few runs need it.

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        # Aliases of aliases can stand for any amount of text, so a few are allowed.
        if sum(isinstance(each, yaml.AliasEvent) for each in yaml.parse(text, loader)) > ALIASES:
            raise ValueError(f"it has more than {ALIASES} aliases")
        return [None, *yaml.load_all(text, loader)][-1]
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def workspaces(project: Project) -> list[str]:
    """List the folders of the project's own packages, the top one first."""
    with reading("The list of workspaces"):
        listed = project.json("package.json").get("workspaces", [])
        patterns = [*(listed.get("packages", []) if isinstance(listed, dict) else listed)]
        patterns += project.parsed("pnpm-workspace.yaml", load_yaml).get("packages") or []
        folders = ["."]
        for folder in map(posixpath.dirname, project.named("package.json")):
            matched = [each for each in patterns if _matches(folder, joined(each.lstrip("!")))]
            if folder and matched and not any(each.startswith("!") for each in matched):
                folders.append(folder)
    return folders


def _matches(folder: str, pattern: str) -> bool:
    same_depth = "**" in pattern or folder.count("/") == pattern.count("/")
    found = fnmatchcase(folder, pattern) or fnmatchcase(folder, pattern.replace("**/", ""))
    return same_depth and found and "node_modules" not in folder.split("/")


def manifests(project: Project) -> dict[str, str]:
    """Return every file that the package manager reads, apart from the lock."""
    files: dict[str, str] = {}
    waiting = workspaces(project)
    while waiting:
        folder = waiting.pop()
        path = joined(folder, "package.json")
        if path in project and path not in files:
            if len(files) > MANIFESTS:
                raise refused(f"The project is over the limit of {MANIFESTS:,} packages.")
            with reading(path):
                manifest = _manifest(project.json(path), path)
                files[path] = json.dumps(manifest)
                waiting += _linked_folders(manifest, folder)
                files |= dict.fromkeys(_commands(manifest, folder), "#!/usr/bin/env node\n")
    for name in ("pnpm-workspace.yaml", ".yarnrc.yml"):
        if name in project:
            with reading(name):
                files[name] = json.dumps(_settings(project.parsed(name, load_yaml), name))
    lines = project.text(".npmrc").splitlines()
    files[".npmrc"] = "".join(f"{x}\n" for x in lines if _is_setting(x.partition("=")[0]))
    return files | {path: project.text(path) for path in project.named("*.patch")}


def _manifest(package: dict[str, Any], path: str) -> dict[str, Any]:
    kept = {key: package[key] for key in (*_DESCRIBING, *_SOURCES) if key in package}
    _require_registry({key: kept.get(key) for key in _SOURCES}, path)
    return kept | ({"pnpm": _settings(package["pnpm"], path)} if "pnpm" in package else {})


def _settings(given: dict[str, Any], path: str) -> dict[str, Any]:
    kept = {key: value for key, value in given.items() if _is_setting(key)}
    _require_registry({key: kept.get(key) for key in _SOURCES}, path)
    return kept


def _is_setting(key: str) -> bool:
    return bool(_SETTING.fullmatch(re.sub(r"[\s-]|\[\]", "", key).lower()))


def _linked_folders(manifest: dict[str, Any], folder: str) -> list[str]:
    wanted = [spec for kind in KINDS for spec in (manifest.get(kind) or {}).values()]
    return [joined(folder, found[1] or found[2]) for found in map(_FOLDER.match, wanted) if found]


def _commands(manifest: dict[str, Any], folder: str) -> list[str]:
    """Make a stand-in file for each of a workspace's commands, so that it gets linked."""
    given = manifest.get("bin", {}) if folder != "." else {}
    paths = [
        joined(folder, each) for each in ([given] if isinstance(given, str) else given.values())
    ]
    return [path for path in paths if re.fullmatch(r"\w[\w./@-]*\.[cm]?js", path)]


def _require_registry(value: Any, path: str) -> None:
    for key, text in _strings(value, ""):
        if _ELSEWHERE.search(text.strip().replace(REGISTRY, ".")):
            raise refused(f"{path} takes {key!r:.99} from {text!r:.99}.", ONLY_REGISTRY)


def _strings(value: Any, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _strings(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, key)


def rewritten_lock(text: str, name: str) -> str:
    """Point every package at the operator's registry, and refuse one from anywhere else."""
    text = _TARBALL.sub(lambda found: REGISTRY + found[1], text.replace("\r\n", "\n"))
    with reading(name):
        if name == "yarn.lock" and "\n__metadata:" not in f"\n{text}":
            for line in re.sub(r"(?m)^\s*#.*", "", text).splitlines():
                _require_registry({line.strip(): f"at {line}"}, name)
            return text
        lock = json.loads(text) if name.endswith(".json") else load_yaml(text)
        lock.pop("pnpmfileChecksum", None)  # No hook is run.
        _require_locked_from_registry(lock, name)
        return json.dumps(lock, default=str)


def _require_locked_from_registry(table: dict[str, Any], name: str, key: str = "") -> None:
    if not table.get("link"):  # The place of a workspace looks like a GitHub repository's name.
        named = ("resolved", "resolution", "version", "from", "requires", *KINDS)
        sources = {each: table.get(each) for each in named}
        _require_registry({key: [v for v in sources.values() if isinstance(v, str)]}, name)
        for each in sources.values():
            if isinstance(each, dict):
                _require_registry({k: v for k, v in each.items() if isinstance(v, str)}, name)
    if dig(table, "resolution", "type") == "git" or "://" in key.replace(REGISTRY, ""):
        raise refused(f"{name} has {key!r:.99}, which is not from a registry.", ONLY_REGISTRY)
    for inner_key, inner in table.items():
        if isinstance(inner, dict) and inner_key not in ("funding", "bin", "engines", "license"):
            _require_locked_from_registry(inner, name, str(inner_key))
