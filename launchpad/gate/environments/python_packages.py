"""Makes virtual environments with uv, and builds source packages and projects into them."""

import json
import re
import shlex
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from packaging.utils import canonicalize_name

from launchpad.gate.dependencies.recipe import PACKAGES, refused
from launchpad.gate.dependencies.wheels import own_pip
from launchpad.gate.environments.layers import (
    Files,
    Layer,
    Layers,
    Source,
    exports,
    helper,
    script,
    texts,
)
from launchpad.gate.environments.project import dig, reading
from launchpad.gate.environments.python_requirements import Pin, Pins, requirement

UV = "uv==0.14.0"
SOURCE_PACKAGES = 30
DEEPEST_BUILD = 3
OLD_BUILD_SYSTEM = {"requires": ["setuptools"], "build-backend": "setuptools.build_meta:__legacy__"}

_USE_UV = """export PATH=/deps/uv/bin:$PATH UV_CACHE_DIR=/deps/cache UV_PYTHON_DOWNLOADS=never
export UV_NO_CONFIG=1 NO_COLOR=1 UV_NO_WRAP=1 PYC_INVALIDATION_MODE=UNCHECKED_HASH
[ -z "$PIP_INDEX_URL" ] || export UV_DEFAULT_INDEX="$PIP_INDEX_URL"
trap 'rm -rf /deps/cache' EXIT
"""
_NO_WHEEL = re.compile(r"Wheels are required for `([\w.-]+)`")


@dataclass(frozen=True)
class Wanted:
    requirements: Sequence[str]
    pins: Pins = field(default_factory=dict)  # Kept unless the requirements rule them out.
    constraints: Sequence[str] = ()
    overrides: Sequence[str] = ()


@dataclass(frozen=True)
class Built:
    layer: Layer
    name: str
    requires: list[str]
    plugins: list[str]  # For pytest.
    build_requires: list[str]
    build_versions: dict[str, str]


@dataclass(frozen=True)
class Venv:
    layers: list[Layer]
    versions: dict[str, str]
    plugins: list[str]


@dataclass(frozen=True)
class Packages:
    layers: Layers
    build_pins: Pins

    def venv(self, folder: str, wanted: Wanted) -> Venv:
        """Make a virtual environment in `folder`.

        uv must not build where there is a network. So each source package is built separately, and
        uv is then told what that package requires."""
        built: dict[str, Built | None] = {}
        for _ in range(2 * SOURCE_PACKAGES):
            said = self._resolve(wanted, built)
            if said.startswith("error"):
                if not (names := set(_NO_WHEEL.findall(said)) - built.keys()):
                    raise refused(f"The Python packages cannot be resolved:\n{said[-2000:]}")
                built |= dict.fromkeys(names)
                continue
            packages = {each["name"]: each for each in tomllib.loads(said).get("packages", [])}
            again = {
                name: self._source_package(folder, packages[name], wanted.pins)
                for name in sorted(built.keys() & packages.keys())
            }
            if all(built[name] == each for name, each in again.items()):
                return self._install(folder, packages, wanted.pins, again)
            built |= again
        raise refused(f"More than {SOURCE_PACKAGES} Python packages have no wheel.")

    def build(
        self,
        venv: str,
        source: Sequence[Source],
        folder: str,
        pyproject: dict[str, Any],
        variables: Mapping[str, str],
        also_requires: Collection[str] = (),
    ) -> Built:
        """Build the project in `folder`, and install it. One under /work stays editable."""
        if venv.count("-build") >= DEEPEST_BUILD:
            raise refused("Too many source packages need each other in order to be built.")
        with reading("[build-system]"):
            system = OLD_BUILD_SYSTEM | pyproject.get("build-system", {})
            lines = {*system["requires"], *also_requires}
            requires = sorted({str(requirement(line, "[build-system]")) for line in lines})
        tools = self.venv(f"{venv}-build", Wanted(requires, self.build_pins))
        settings = {"VENV": venv, "FOLDER": folder, "SYSTEM": json.dumps(system, default=str)}
        layer = self.layers.build(
            f"Building {'the project' if folder.startswith('/work') else folder.split('/')[-1]}",
            _USE_UV + exports({**variables, **settings}) + script("python-build.sh"),
            [
                self._uv,
                *tools.layers,
                *source,
                helper("python_build.py"),
                helper("python_facts.py"),
            ],
        )
        with reading("The build's metadata"):
            facts = json.loads(layer.facts)
            if "needs" not in facts:
                (package,) = facts
                name = canonicalize_name(package["name"], validate=True)
                needs, plugins = [*map(str, package["requires"])], [*map(str, package["plugins"])]
                return Built(layer, name, needs, plugins, requires, tools.versions)
            more = {str(requirement(line, "The build")) for line in facts["needs"]}
        if more <= set(requires) or len(requires) > SOURCE_PACKAGES:
            raise refused(f"The build needs {', '.join(sorted(more))}, which cannot be installed.")
        return self.build(venv, source, folder, pyproject, variables, {*requires, *more})

    @cached_property
    def _uv(self) -> Layer:
        install = "python3 -m pip install -q --no-cache-dir --only-binary=:all: --retries=2"
        command = f"cd /tmp; {install} --disable-pip-version-check --target=/deps/uv {UV}"
        logged = f"{command} --log=log || {{ grep 'Could not fetch URL' log; exit 1; }}"
        return self.layers.fetch("Fetching uv", logged, [Files("pip", own_pip, "/tmp")])

    def _resolve(self, wanted: Wanted, built: Mapping[str, Built | None]) -> str:
        """Return a pylock.toml, or uv's explanation of why there is none."""
        if not wanted.requirements:
            return ""
        if len(wanted.requirements) > PACKAGES:
            raise refused(f"The requirements are over the limit of {PACKAGES:,} packages.")
        pins = [(name, pin) for name, each in wanted.pins.items() for pin in each]
        certain = [(name, pin) for name, pin in pins if pin.marker or len(wanted.pins[name]) == 1]
        settings = [f"[pip]\nonly-binary = [':all:']\nno-binary = {json.dumps(sorted(built))}"]
        for name, each in sorted(built.items()):
            needs = [str(requirement(line, name)) for line in (each.requires if each else [])]
            settings.append(f"[[dependency-metadata]]\nname = '{name}'")
            settings.append(f"requires-dist = {json.dumps(needs)}")
        files = {
            "wanted.txt": wanted.requirements,
            "constraints.txt": wanted.constraints,
            "overrides.txt": wanted.overrides,
            "pins.txt": [pin._replace(hashes=()).line(name) for name, pin in certain],
            "preferred.txt": [pin._replace(hashes=()).line(name) for name, pin in pins],
            "uv.toml": settings,
        }
        inputs = texts({name: "\n".join(lines) for name, lines in files.items()}, "/tmp")
        command = _USE_UV + script("python-resolve.sh")
        return self.layers.fetch("Resolving the Python packages", command, [self._uv, inputs]).facts

    def _source_package(self, venv: str, package: dict[str, Any], pins: Pins) -> Built:
        name, sdist = package["name"], dig(package, "sdist")
        allowed = _pin_of(package, pins).hashes or [f"sha256:{dig(sdist, 'hashes', 'sha256')}"]
        variables = exports({"URL": sdist["url"], "HASHES": " ".join(allowed)})
        failed = shlex.quote(f"Failed to download {name}=={package['version']}")
        download = f"{variables}python3 -I /tmp/python_download.py || {{ echo {failed}; exit 1; }}"
        archive = self.layers.fetch(f"Fetching {name}", download, [helper("python_download.py")])
        folder = f"/deps/source/{name}"
        unpack = exports({"FOLDER": folder}) + script("python-unpack.sh")
        source = self.layers.build(f"Unpacking {name}", unpack, [archive])
        with reading(f"The pyproject.toml of {name}"):
            pyproject = tomllib.loads(source.facts)
        return self.build(venv, [source], folder, pyproject, {})

    def _install(
        self, folder: str, packages: dict[str, Any], pins: Pins, built: Mapping[str, Built]
    ) -> Venv:
        lines = [_pin_of(p, pins).line(name) for name, p in packages.items() if name not in built]
        layer = self.layers.fetch(
            "Installing the Python packages",
            _USE_UV + exports({"VENV": folder}) + script("python-install.sh"),
            [self._uv, texts({"wheels.txt": "\n".join(lines)}, "/tmp"), helper("python_facts.py")],
        )
        plugins = [plugin for each in json.loads(layer.facts) for plugin in each["plugins"]]
        plugins += [plugin for each in built.values() for plugin in each.plugins]
        versions = {name: package["version"] for name, package in packages.items()}
        return Venv([*(each.layer for each in built.values()), layer], versions, plugins)


def _pin_of(package: dict[str, Any], pins: Pins) -> Pin:
    """Return the resolved version, with the hashes that the project's lock has for it."""
    version = package["version"]
    locked = [pin for pin in pins.get(package["name"], []) if pin.version == version]
    return Pin(version, locked[0].hashes if locked else ())
