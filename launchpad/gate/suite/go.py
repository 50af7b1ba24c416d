"""Reads test results from the output of `go test -json`."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from launchpad.gate.environments.project import Project
from launchpad.gate.suite.results import PLANTED_NAME, Results

_UNBUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")
_ERROR = re.compile(r"(vet: )?\S+\.go:\d+:\d+: (?!warning|note)")
_AFTER_OUTPUT = re.compile(r"\S--- (PASS|FAIL): (\S+) \(")


def tested_packages(paths: Iterable[str]) -> dict[str, str]:
    """Map the folder of each package that has tests to one of its test files."""
    tests = (path for path in paths if path.endswith("_test.go"))
    return {f"./{posixpath.dirname(path)}".rstrip("/"): path for path in tests}


def module_folders(project: Project) -> dict[str, str]:
    """Map each module's name to its folder."""
    paths = project.named("go.mod")
    found = {path: re.search(r'(?m)^module\s+"?([^\s"]+)', project.text(path)) for path in paths}
    return {name[1]: f"./{path}".removesuffix("/go.mod") for path, name in found.items() if name}


def read_go(output: str, modules: Mapping[str, str], results: Results) -> Iterator[str]:
    def folder(package: str) -> str:
        module = max((m for m in modules if f"{package}/".startswith(f"{m}/")), key=len, default="")
        return modules.get(module, "") + package.removeprefix(module)

    planted, previous = set(), ""
    for line in output.splitlines(keepends=True):
        event = {"Output": line}
        with suppress(ValueError, TypeError, RecursionError):
            event = {key: str(value) for key, value in dict(json.loads(line)).items()}
        said, action = event.get("Output", ""), event.get("Action")
        package = folder(event["Package"]) if "Package" in event else ""
        if unbuilt := _UNBUILT.match(said):
            results.unloaded.add(folder(unbuilt[1]))
        elif not package and previous.startswith("# ") and _ERROR.match(said):
            # Before Go 1.20, only this shows that a package without tests does not build.
            results.unloaded.add(folder(previous.split()[1].strip("[]").removesuffix("_test")))
        elif said.startswith("panic: "):  # It ends the package's other tests too.
            results.unloaded.add(package)
        elif package and said in ("PASS\n", "FAIL\n"):  # It ran to its end, so that was only text.
            results.unloaded.discard(package)
        previous = said
        test = event.get("Test", "")
        if ended := _AFTER_OUTPUT.search(said):  # Before Go 1.20, such a result gets no event.
            action, test = ended[1].lower(), ended[2]
        if re.fullmatch(f"Test_{PLANTED_NAME}", test) and action == "fail":
            planted.add(test.replace("Test", "Example"))  # Both must fail, and the example is last.
        elif re.fullmatch(f"Example_{PLANTED_NAME}", test) and test not in planted:
            pass
        elif action in ("pass", "fail") and test:
            results.add(f"{package}: {test}", package, "passed" if action == "pass" else "failed")
        if re.search(PLANTED_NAME, event.get("Test", "")):
            yield said.replace("\n", f" {event['Test']}\n")  # So that it is hidden with its test.
        elif not re.match(r" *(=== (RUN|PAUSE|CONT|NAME)|--- PASS)", said):
            yield said
