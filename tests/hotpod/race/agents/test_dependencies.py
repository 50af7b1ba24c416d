"""A project's usual test command works in a copy, on the copy's code."""

import json
import tempfile
from types import SimpleNamespace

import pytest

from launchpad.gate.suite.spec import Environment, GoSpec, NodeSpec, PythonSpec, RustSpec
from tests.launchpad.adopting import projects
from tests.launchpad.adopting.conftest import project  # noqa: F401
from tests.launchpad.gate.pods import local, own_machine, registry  # noqa: F401
from tests.support.machine import program

pytestmark = pytest.mark.slow


@pytest.fixture
def solves(project, enter):  # noqa: F811
    """Return a check that the tests fail in a copy, and pass once the agent has written a file."""

    def check(files, environment, command, path, solution):
        entrant = enter(project(files).repo.path, environment)
        assert entrant.changes() == {}
        assert entrant.does("git status --short") == ""
        assert entrant.run(f"mine={command}").ending == "crashed"
        (entrant.copy.path / path).write_text(solution)
        entrant.does(command)
        assert entrant.changes() == {path: "M"}

    return check


@pytest.mark.parametrize("installed", [True, False])
def test_python(solves, installed, tmp_path, monkeypatch):
    (tmp_path / "a space").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "a space"))
    files = projects.DOUBLE | {"src/sums/__init__.py": projects.UNWRITTEN}
    files |= {"pyproject.toml": projects.PACKAGE} if installed else {}
    python = PythonSpec(projects=(".",) if installed else (), packages=("pytest",))
    command = "pytest && python -m pytest"
    solves(files, Environment(python=python), command, "src/sums/__init__.py", projects.SOLVED)


@pytest.mark.parametrize("manager", ["npm", "pnpm@10.28.0"])
def test_node(solves, registry, manager):  # noqa: F811
    registry.real_npm("pnpm")
    tool = "#!/usr/bin/env node\nprocess.exit(require(`${process.cwd()}/sums.cjs`).double(2) - 4);"
    registry.npm_package("tester", {"run.js": tool}, bin={"tester": "run.js"})
    manifest = {"scripts": {"test": "tester"}, "devDependencies": {"tester": "1.0.0"}}
    files = {"package.json": json.dumps(manifest), "sums.cjs": projects.SUMS_JS}
    solved = projects.SUMS_JS.replace("=> 0", "=> 2 * n")
    command = f"{manager.partition('@')[0]} test"
    solves(files, Environment(node=NodeSpec(manager=manager)), command, "sums.cjs", solved)


def test_go(solves, registry):  # noqa: F811
    program("go")
    sums = registry.go_module("example.com/two", {"two.go": "package two\n\nconst Two = 2\n"})
    files = projects.GO | projects.GO_ASK | {"go.sum": sums}
    files["go.mod"] += "require example.com/two v1.0.0\n"
    solved = projects.GO_SOURCE.replace("\n\n", '\n\nimport "example.com/two"\n\n')
    solved += projects.GO_DOUBLE.replace("2", "two.Two")
    solves(files, Environment(go=GoSpec()), "go test ./...", "sums.go", solved)


def test_rust(solves, registry):  # noqa: F811
    program("cargo")
    registry.crate("pairs", {"src/lib.rs": "pub const TWO: i32 = 2;"})
    files = projects.RUST | projects.RUST_ASK
    files["Cargo.toml"] += '[dependencies]\npairs = "1"\n'
    solved = projects.RUST_SOURCE.replace("{ 0 }", "{ pairs::TWO * _n }")
    solves(files, Environment(rust=RustSpec()), "cargo test", "src/lib.rs", solved)


def test_with_an_image_the_agent_is_told_that_only_the_gate_has_the_dependencies(enter):
    image = SimpleNamespace(name="image", lending=lambda _: image)
    assert "dependencies are not installed" in enter(runner=image).copy.instructions
    assert "dependencies are installed" in enter().copy.instructions
