"""A Python project's environment: its packages, and the project itself, installed editable."""

import re
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from launchpad.gate.environments.layers import Installed, Layers
from launchpad.gate.environments.project import LOCKS_FOLDER, Project, dig, joined, reading
from launchpad.gate.environments.python_packages import Built, Packages, Venv, Wanted
from launchpad.gate.environments.python_requirements import (
    Pin,
    declared_in,
    in_groups,
    read_files,
    read_lock,
    requirement,
    without_own,
)
from launchpad.gate.environments.sides import Sides
from launchpad.gate.suite.spec import PythonSpec

VENV = "/deps/venv"
MADE_UP_PACKAGE = "launchpad-{}"
FAILED_PACKAGE = re.compile(
    r"Failed to (?:download `?|fetch: \S+/)([a-z\d][a-z\d_.-]*?)(?:/\s|==|-\d+\.)"
)
LOCK = f"{LOCKS_FOLDER}/python.txt"
BUILD_LOCK = f"{LOCKS_FOLDER}/python-build.txt"
# Each build tool that takes a version from git reads one of these in its place.
VERSION_SETTINGS = (
    "SETUPTOOLS_SCM_PRETEND_VERSION",
    "PDM_BUILD_SCM_VERSION",
    "POETRY_DYNAMIC_VERSIONING_BYPASS",
    "UV_DYNAMIC_VERSIONING_BYPASS",
    "PBR_VERSION",
)
# Where the project is one of these, pytest itself gets the published copy.
PYTEST_NEEDS = {"iniconfig", "pluggy", "packaging", "pygments"}

_TOP_PACKAGE = re.compile(r"(?:src/)?(\w+)/__init__\.py|src/(\w+)\.py")
_LINK_SOURCES = f"cd {VENV}/lib/*/site-packages; printf '/work/src\\n/work\\n' >sources.pth"


@dataclass(frozen=True)
class _Side:
    projects: list[Built]
    wanted: Wanted


def install(sides: Sides, spec: PythonSpec) -> Installed:
    packages = Packages(sides.layers, read_files(sides.base, [BUILD_LOCK]).pins)
    base = _read_side(sides, sides.base, spec, packages, None)
    tools = packages.venv(VENV, base.wanted)
    entry = _read_side(sides, sides.entry, spec, packages, base)
    venv = tools
    if entry.wanted != base.wanted:
        venv = packages.venv(VENV, _with_tools_of(tools, entry.wanted, sides.suite.words))
    # The packages come after the project, so that it cannot replace one of their files.
    layers = [*(built.layer for built in entry.projects), *venv.layers]
    if not spec.projects:
        layers.append(sides.layers.build("Linking the sources", _LINK_SOURCES, tools.layers))
    if needed := sorted(PYTEST_NEEDS & {built.name for built in base.projects}):
        published = packages.venv("/deps/pytest", Wanted(needed, base.wanted.pins))
        layers += published.layers
        tools = replace(tools, versions=tools.versions | published.versions)
    plugins = tools.plugins + [plugin for built in base.projects for plugin in built.plugins]
    variables = {"VIRTUAL_ENV": VENV, "LAUNCHPAD_PYTEST_PLUGINS": " ".join(sorted(plugins))}
    return Installed(layers, [f"{VENV}/bin"], variables, _locks(sides.base, base, tools))


def look_up(layers: Layers, package: str) -> None:
    Packages(layers, {}).venv(VENV, Wanted([package]))


def _read_side(
    sides: Sides, project: Project, spec: PythonSpec, packages: Packages, base: _Side | None
) -> _Side:
    variables = dict.fromkeys(
        VERSION_SETTINGS if spec.project_version else (), spec.project_version
    )
    built = []
    for index, folder in enumerate(spec.projects):
        pyproject = project.toml(path := joined(folder, "pyproject.toml"))
        # What the base's build turned out to need saves the entry's from finding it out again.
        same = dig(pyproject, "build-system") == dig(sides.base.toml(path), "build-system")
        known = base.projects[index].build_requires if base and same else []
        source = [sides.as_committed(project)]
        built.append(
            packages.build(VENV, source, joined("/work", folder), pyproject, variables, known)
        )
    with reading("pyproject.toml"):
        return _Side(built, _wanted(project, sides.base, spec, built))


def _wanted(project: Project, base: Project, spec: PythonSpec, built: list[Built]) -> Wanted:
    pyproject = project.toml("pyproject.toml")
    listed = read_files(project, spec.requirement_files)
    own = {each.name: each.requires for each in built}
    extras = {".": list(spec.extras)}
    for folder, more in listed.folders.items():
        extras[folder] = extras.get(folder, []) + more
    names = dict(zip(spec.projects, (each.name for each in built), strict=True))
    if "." not in names:
        names["."] = canonicalize_name(dig(pyproject, "project", "name") or "the-project")
        found = filter(None, map(_TOP_PACKAGE.fullmatch, base.files))
        own |= {canonicalize_name(each[1] or each[2]): [] for each in found}
        own[names["."]] = declared_in(pyproject)
    wanted = [Requirement(f"{name}[{','.join(extras.get(f, []))}]") for f, name in names.items()]
    lines = [*in_groups(pyproject, spec.groups), *spec.packages]
    wanted += [*listed.requirements, *(requirement(line, "pyproject.toml") for line in lines)]
    overrides = dig(pyproject, "tool", "uv", "override-dependencies")
    return Wanted(
        without_own(wanted, own),
        read_files(base, [LOCK]).pins | read_lock(project) | listed.pins,
        sorted(map(str, listed.constraints)),
        # A package that depends on this project gets this copy of it, and no published one.
        [f"{name} ; sys_platform == 'never'" for name in sorted(own)]
        + [str(requirement(line, "pyproject.toml")) for line in overrides],
    )


def _with_tools_of(base: Venv, wanted: Wanted, words: set[str]) -> Wanted:
    """Keep the base's version of pytest, its plugins, and each program that a step names."""
    tools = {
        name: Pin(version)
        for name, version in base.versions.items()
        if name in words or name == "pluggy" or name.startswith("pytest")
    }
    lines = [pin.line(name) for name, pin in sorted(tools.items())]
    return replace(
        wanted,
        requirements=[*wanted.requirements, *lines],
        pins=wanted.pins | {name: [pin] for name, pin in tools.items()},
        overrides=[line for line in wanted.overrides if Requirement(line).name not in tools]
        + lines,
    )


def _locks(project: Project, side: _Side, venv: Venv) -> dict[str, str]:
    locked = read_lock(project).keys() | {
        name for name, pins in side.wanted.pins.items() if pins[0].hashes
    }
    unlocked = {name: version for name, version in venv.versions.items() if name not in locked}
    build = {name: v for built in side.projects for name, v in built.build_versions.items()}
    return {
        path: "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))
        for path, versions in {LOCK: unlocked, BUILD_LOCK: build}.items()
        if versions
    }
