"""A Node project's environment, installed by the project's own package manager."""

import json
import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from launchpad.gate.archives import Member
from launchpad.gate.dependencies.npm import KINDS
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.environments.layers import (
    Files,
    Installed,
    Layer,
    Layers,
    Source,
    exports,
    helper,
    script,
    texts,
)
from launchpad.gate.environments.node_manifests import manifests, rewritten_lock, workspaces
from launchpad.gate.environments.project import LOCKS_FOLDER, Project, dig, joined, reading
from launchpad.gate.environments.sides import Sides
from launchpad.gate.suite.spec import NodeSpec, words_in

LOCKS = {
    "npm": ["npm-shrinkwrap.json", "package-lock.json"],
    "pnpm": ["pnpm-lock.yaml"],
    "yarn": ["yarn.lock"],
}
MADE_UP_PACKAGE = "launchpad-{}"
# The last part of a listing's address, or the part before a tarball's name.
FAILED_PACKAGE = re.compile(
    r"https?://\S*?/((?:@[a-z\d][a-z\d._-]*(?:/|%2[fF]))?[a-z\d][a-z\d._-]*)"
    r"(?:/-/\S+|[:\"\\]*(?!\S))"
)
INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")
PATH = ["/work/node_modules/.bin", "/deps/manager/node_modules/.bin"]
# Each manager uses what is installed, and neither checks it nor looks for another of itself.
VARIABLES = {"npm_config_update_notifier": "false", "npm_config_engine_strict": "false"}
PNPM = {
    "npm_config_manage_package_manager_versions": "false",
    "npm_config_package_manager_strict": "false",
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_pm_on_fail": "ignore",
    "pnpm_config_verify_deps_before_run": "false",
}
YARN_1 = {"YARN_IGNORE_PATH": "1", "YARN_IGNORE_ENGINES": "true", "SKIP_YARN_COREPACK_CHECK": "1"}
YARN_2 = {"YARN_IGNORE_PATH": "1", "YARN_NODE_LINKER": "node-modules", "YARN_ENABLE_TELEMETRY": "0"}


def install(sides: Sides, spec: NodeSpec) -> Installed:
    sides.layers.runner.require("npm")
    name, _, version = spec.manager.partition("@")
    kind = "berry" if name == "yarn" and not version.startswith("1.") else name
    variables = VARIABLES | {"pnpm": PNPM, "yarn": YARN_1, "berry": YARN_2}.get(kind, {})
    prelude = exports(variables, PATH)
    sources: list[Source] = []
    if version:
        package = f"@yarnpkg/cli-dist@{version}" if kind == "berry" else spec.manager
        command = exports({"PACKAGE": package}) + script("node-manager.sh")
        sources.append(sides.layers.fetch(f"Fetching {spec.manager}", command, []))

    def fetched(project: Project) -> Layer:
        lock_name, lock = _lock(project, sides.base, name)
        settings = {"MANAGER": kind, "LOCK": lock_name}
        # Without node_modules/.bin on the path, no package can stand in for a program here.
        command = exports(variables | settings, PATH[1:]) + script("node-install.sh")
        inputs = [*sources, texts(manifests(project)), lock, helper("node-facts.cjs")]
        return sides.layers.fetch("Installing the Node packages", command, inputs)

    locks = {}
    if _has_dependencies(sides.base) or _has_dependencies(sides.entry) or kind == "berry":
        base, entry = fetched(sides.base), fetched(sides.entry)
        known, facts = json.loads(base.facts), json.loads(entry.facts)
        _require_same_tools(sides, known["commands"], facts["commands"])
        if not any(lock in sides.base for lock in LOCKS[name]):
            locks = {f"{LOCKS_FOLDER}/{LOCKS[name][-1]}": known["lock"]}
        sources.append(entry)
        if facts["scripted"]:
            command = prelude + _install_scripts(facts["scripted"], INSTALL_SCRIPTS[:-1])
            sources.append(sides.layers.build("Running the packages' scripts", command, sources))
    if own := [folder for folder in workspaces(sides.base) if _has_scripts(sides.base, folder)]:
        command = prelude + _install_scripts(own[1:] + own[:1], INSTALL_SCRIPTS)
        inputs = [*sources, sides.as_tested]
        sources.append(sides.layers.build("Running the project's scripts", command, inputs))
    offline = {"npm_config_offline": "true"}
    return Installed(sources, PATH, variables | offline, locks)


def look_up(layers: Layers, package: str) -> None:
    command = f"cd /tmp; npm pack --dry-run --ignore-scripts --fetch-retries=0 {unquote(package)}@*"
    layers.fetch("Asking the registry", command, [])


def _lock(project: Project, base: Project, manager: str) -> tuple[str, Files]:
    """Return the project's own lock, or else the pod's, or else none, with the name it goes by."""
    found = [(project, name) for name in LOCKS[manager]]
    found.append((base, f"{LOCKS_FOLDER}/{LOCKS[manager][-1]}"))
    name = LOCKS[manager][-1]
    for holder, path in found:
        if path in holder:

            def members(holder: Project = holder, path: str = path) -> Iterator[Member]:
                yield Member(name, rewritten_lock(holder.text(path), name).encode())

            return name, Files(holder.files[path].blob, members)
    return name, texts({})


def _has_dependencies(project: Project) -> bool:
    folders = workspaces(project)
    return len(folders) > 1 or any(project.json("package.json").get(kind) for kind in KINDS)


def _has_scripts(project: Project, folder: str) -> bool:
    with reading(path := joined(folder, "package.json")):
        scripts = dig(project.json(path), "scripts")
        wanted = [scripts[name] for name in INSTALL_SCRIPTS if name in scripts]
        # These only set up git's hooks, and a sandbox has no git repository.
        hooks = {"husky", "simple-git-hooks", "lefthook", "install"}
        return any(words_in(each) - hooks for each in wanted) or "binding.gyp" in project


def _install_scripts(folders: list[str], names: tuple[str, ...]) -> str:
    return exports({"SCRIPTS": " ".join(names)}) + (
        f"set -- {shlex.join(folders)}\n{script('node-scripts.sh')}"
    )


def _require_same_tools(sides: Sides, base: dict[str, str], entry: dict[str, str]) -> None:
    """Refuse an entry whose packages would replace a program that a step runs."""
    words = sides.suite.words | {"node", "sh"}
    with reading("package.json"):
        tables = [
            dig(sides.base.json(joined(f, "package.json")), "scripts")
            for f in workspaces(sides.base)
        ]
        while more := {w for t in tables for n in words & t.keys() for w in words_in(t[n])} - words:
            words |= more
    for command in sorted(base.keys() | entry.keys()):
        was, now = base.get(command, "nothing"), entry.get(command, "nothing")
        if command.rpartition("/")[2] in words and was != now:
            raise refused(
                f"The checks run {command}. The base has it from {was}, the entry from {now}.",
                "An entry cannot change how it is tested. Keep the base's version of that package.",
            )
