"""How a Cargo project is tested."""

import re

from launchpad.gate.environments.project import Project
from launchpad.gate.suite.spec import Environment, RustSpec
from launchpad.starters.stacks.plan import Plan, named_steps

FROM_BASE = ("tests", "tests.rs", "*_tests.rs", "*.snap", ".cargo", "*clippy.toml", "*rustfmt.toml")


def is_used(project: Project) -> bool:
    return "Cargo.toml" in project


def plans(project: Project) -> list[Plan]:
    asked = project.text("rust-toolchain.toml") or project.text("rust-toolchain")
    found = re.search(r'(?m)^\s*(?:channel\s*=\s*")?((?:\d|nightly|beta)[\w.-]*)"?\s*$', asked)
    channel = found[1] if found else ""
    image = (
        "rustlang/rust:nightly" if "nightly" in channel else f"rust:{channel.strip('beta') or 1}"
    )
    command = "cargo test" + " --workspace" * ("workspace" in project.toml("Cargo.toml"))
    environment = Environment(rust=RustSpec(channel=channel))
    return [Plan(environment, named_steps([("cargo test", command)]), FROM_BASE, image)]
