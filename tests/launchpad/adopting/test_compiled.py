"""Go and Cargo projects, with the toolchains of this machine."""

import pytest

from launchpad.gate.dependencies.network import RegistryFault
from tests.launchpad.adopting.projects import (
    GO,
    GO_ASK,
    GO_DOUBLE,
    GO_SOURCE,
    RUST,
    RUST_ASK,
    RUST_SOURCE,
)
from tests.launchpad.gate.pods import use_registry
from tests.support.machine import free_port

pytestmark = pytest.mark.slow


def test_a_go_test_may_call_what_does_not_exist_and_an_entry_may_add_a_module(project, registry):
    made = project(GO, GO_ASK).adopt_once()
    assert made.said["asked"] == ["every test in ."]
    assert made.failures({"sums.go": GO_SOURCE + GO_DOUBLE.replace("2 *", "")}) == [
        ".: TestDouble",
        "every test in .",
    ]
    sums = registry.go_module("example.com/two", {"two.go": "package two\n\nconst Two = 2\n"})
    source = GO_SOURCE.replace("\n\n", '\n\nimport "example.com/two"\n\n')
    entry = {
        "go.mod": GO["go.mod"] + "require example.com/two v1.0.0\n",
        "go.sum": sums,
        "sums.go": source + GO_DOUBLE.replace("2", "two.Two"),
    }
    assert made.failures(entry) == []
    assert "FAIL" not in made.log
    assert made.failures(entry | {"go.sum": sums.replace("h1:", "h1:A")}) == ["bad_dependencies"]


def test_a_cargo_project_gets_its_crates_and_builds_them_without_a_network(project, registry):
    connect = f'std::net::TcpStream::connect("127.0.0.1:{registry.port}")'
    build = f"fn main() {{ assert!({connect}.is_err()); }}"
    registry.crate("twos", {"src/lib.rs": "pub const TWO: i32 = 2;", "build.rs": build})
    manifest = RUST["Cargo.toml"] + '[dependencies]\ntwos = "1"\n'
    made = project(RUST | {"Cargo.toml": manifest}, RUST_ASK).adopt()
    assert made.said["tests"] == [
        "doctest: src/lib.rs - add",
        "src/lib.rs: sums::tests::adds",
        "step: cargo test",
        "tests/double.rs: doubles",
    ]
    assert 'name = "twos"' in made.read(".launchpad/locks/Cargo.lock")
    solved = "\n\n" + RUST_SOURCE.replace("{ 0 }", "{ twos::TWO * _n }")
    assert made.failures({"src/lib.rs": solved}) == []
    assert "FAIL" not in made.log
    moved = {"src/lib.rs": "mod ops;\npub use ops::*;\n", "src/ops.rs": solved}
    assert made.failures(moved) == []
    wrong = moved | {"src/ops.rs": solved.replace("a + b", "a - b")}
    assert made.failures(wrong) == made.said["tests"][:2]
    assert made.failures({"tests/double.rs": "#[test]\nfn doubles() {}"}) == made.said["asked"]
    assert made.failures({"src/lib.rs": solved.replace("#[test]", "")}) == ["wrong_tests"]


def test_only_a_registry_that_is_down_gives_no_verdict(project, registry, monkeypatch):
    made = project(RUST).adopt_once()
    pretends = RUST["Cargo.toml"].replace("1.0.0", "spurious network error")
    assert made.failures({"Cargo.toml": pretends}) == ["bad_dependencies"]
    use_registry(monkeypatch, f"http://127.0.0.1:{free_port()}")
    with pytest.raises(RegistryFault):
        made.gate({"Cargo.toml": RUST["Cargo.toml"] + '[dependencies]\nhonest = "1"\n'})
