"""A Cargo project's environment: its crates, compiled once for the base."""

import re
import shlex
from typing import Any

from launchpad.gate.archives import Member
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.environments.layers import (
    Files,
    Installed,
    Layer,
    Layers,
    exports,
    script,
    texts,
)
from launchpad.gate.environments.project import LOCKS_FOLDER, ONLY_REGISTRY, Project, dig, reading
from launchpad.gate.environments.sides import Sides
from launchpad.gate.suite.spec import RustSpec

LOCK = f"{LOCKS_FOLDER}/Cargo.lock"
VARIABLES = {
    "CARGO_HOME": "/deps/cargo",
    "CARGO_NET_OFFLINE": "true",
    "CARGO_TERM_COLOR": "never",
    # All that is built is kept in memory.
    "CARGO_INCREMENTAL": "0",
    "CARGO_PROFILE_DEV_DEBUG": "0",
    "CARGO_PROFILE_TEST_DEBUG": "0",
}
PATH = ["/deps/rust/bin"]
MADE_UP_PACKAGE = "launchpad-{}"
FAILED_PACKAGE = re.compile(
    r"HTTP response from `\S+?/([a-z][a-z\d_-]*)(?:`|/\d+\.\d\S*/download`|-\d+\.\d\S*crate`)"
)


def install(sides: Sides, spec: RustSpec) -> Installed:
    base = _crates(sides, sides.base)
    layers = [_crates(sides, sides.entry)]
    if "\nsource = " in base.facts:
        manifests = map(sides.base.toml, sides.base.named("Cargo.toml"))
        own = [str(dig(each, "package", "name")) for each in manifests if "package" in each]
        # The project's own crates are removed, so that no entry is taken for up to date.
        warm = f"""cargo test --workspace --no-run || cargo test --no-run || true
            for crate in {shlex.join(own)}; do cargo clean --package "$crate" || true; done
            rm -f Cargo.lock"""
        command, tree = exports(VARIABLES, PATH) + warm, sides.as_committed(sides.base)
        layers.insert(0, sides.layers.build("Compiling the crates", command, [base, tree]))
    locks = {} if "Cargo.lock" in sides.base else {LOCK: base.facts}
    return Installed(layers, PATH, VARIABLES, locks)


def look_up(layers: Layers, package: str) -> None:
    manifest = f'[package]\nname = "own"\nversion = "1.0.0"\n[dependencies]\n{package} = "*"\n'
    wanted = texts({"Cargo.toml": manifest, "src/lib.rs": ""})
    layers.fetch("Asking the registry", script("rust-fetch.sh"), [wanted])


def _crates(sides: Sides, project: Project) -> Layer:
    files = {path: project.text(path) for path in project.named("Cargo.toml")}
    for path in files:
        _require_registry(project.toml(path), path)
    holder, path = (project, "Cargo.lock") if "Cargo.lock" in project else (sides.base, LOCK)
    if path in holder:
        files["Cargo.lock"] = holder.text(path)
        with reading(path):
            for package in holder.toml(path).get("package", []):
                if not package.get("source", "registry+").startswith("registry+"):
                    raise refused(f"{path} takes {package['name']!r:.99} from git.", ONLY_REGISTRY)
    # Cargo looks for each target's file, but what it fetches does not depend on them.
    empty = Files("", lambda: [Member(path, b"") for path in project.named("*.rs")])
    return sides.layers.fetch("Fetching the crates", script("rust-fetch.sh"), [texts(files), empty])


def _require_registry(table: Any, path: str, name: str = "") -> None:
    if isinstance(table, dict):
        if any(isinstance(table.get(key), str) for key in ("git", "registry-index")):
            raise refused(f"{path} takes {name!r:.99} from another place.", ONLY_REGISTRY)
        for key in table.keys() - {"metadata"}:
            _require_registry(table[key], path, key)
