"""A registry that fails gives no verdict, even if it fails only for what the entry adds."""

import json

import pytest

from launchpad.gate.dependencies.network import RegistryFault
from tests.launchpad.adopting.projects import GO, RUST, SUMS, node_project

pytestmark = pytest.mark.slow


def assert_no_verdict(made, registry, entry, *paths):
    for path in paths:
        page, registry.pages[path] = registry.pages[path], 503
        with pytest.raises(RegistryFault):
            made.gate(entry)
        registry.pages[path] = page


def test_python(project, registry):
    made = project(SUMS | {"requirements.txt": "pytest\n"}).adopt_once()
    registry.wheel("un-lucky", {"unlucky.py": ""})
    paths = ["/simple/un-lucky/", "/files/un_lucky-1.0-py3-none-any.whl"]
    assert_no_verdict(made, registry, {"requirements.txt": "pytest\nun-lucky\n"}, *paths)


@pytest.mark.parametrize("manager", ["npm", "pnpm@10.28.0", "yarn@1.22.22", "yarn@4.12.0"])
def test_node(project, registry, manager):
    registry.real_npm("pnpm", "yarn", "@yarnpkg/cli-dist")
    base, _ = node_project(registry, "node:test")
    manifest = json.loads(base["package.json"])
    manifest |= {"packageManager": manager} if manager != "npm" else {}
    made = project(base | {"package.json": json.dumps(manifest)}).adopt()
    registry.npm_package("@un/lucky", {"index.js": ""})
    entry = {"package.json": json.dumps(manifest | {"dependencies": {"@un/lucky": "1.0.0"}})}
    assert_no_verdict(made, registry, entry, "/@un/lucky", "/@un/lucky/-/lucky-1.0.0.tgz")


def test_go(project, registry):
    made = project(GO).adopt()
    sums = registry.go_module("example.com/unlucky", {"a.go": "package unlucky\n"})
    entry = {"go.mod": GO["go.mod"] + "require example.com/unlucky v1.0.0\n", "go.sum": sums}
    paths = [f"/example.com/unlucky/@v/v1.0.0.{ending}" for ending in ("mod", "zip")]
    assert_no_verdict(made, registry, entry, *paths)


def test_cargo(project, registry):
    made = project(RUST).adopt_once()
    registry.crate("unlucky", {"src/lib.rs": ""})
    entry = {"Cargo.toml": RUST["Cargo.toml"] + '[dependencies]\nunlucky = "1"\n'}
    assert_no_verdict(
        made, registry, entry, "/index/un/lu/unlucky", "/crates/unlucky/1.0.0/download"
    )
