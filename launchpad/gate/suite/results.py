"""Reads what a step's test framework reported, whichever it was."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from launchpad import limits
from launchpad.gate.reports import junit_tests, storable
from launchpad.gate.suite.spec import Framework

# From best to worst. Where two tests share a name, the worse status counts.
Status = Literal["skipped", "passed", "xfailed", "failed"]
STATUSES: tuple[Status, ...] = get_args(Status)
ANY_FILE = ""  # In place of a file, where the framework names none.
PLANTED_NAME = r"t[0-9a-f]{16}"

_TAP = re.compile(r"(?m)^( *)(not )?ok\b *\d* *-? *(.*?)(?: *(?<!\\)# *((?i:skip|todo|time=)).*)?$")
_TAP_PLAN = re.compile(r"(?m)^1\.\.\d+")
_TAP_ABORT = re.compile(r"(?m)^(Bail out!|not ok.* (Uncaught exception in|exited with a non-zero))")
_AVA_FILES = re.compile(r"(?m)^((?:not )?ok \d+ - )(.*) \u203a ")
_AVA_TODO = re.compile(r"(?m)^not ok .* # TODO$")
_AVA_EXIT = re.compile(r"(?m)^not ok \d+ - (\S+) exited with a non-zero")
_CARGO_TARGET = re.compile(r" +(?:Running (unittests )?(.+) \(.*/(\w+)-\w+\)|(Doc-tests) .*)")
_CARGO_TEST = re.compile(r"test (.+?)(?: - should panic)? \.\.\. (ok|FAILED)$")
_CARGO_PLANTED = re.compile(rf"(    |test )(test_{PLANTED_NAME})(?: \.\.\. FAILED)?")
_GO_UNBUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")
_GO_ERROR = re.compile(r"(vet: )?\S+\.go:\d+:\d+: (?!warning|note)")
_GO_AFTER_OUTPUT = re.compile(r"\S--- (PASS|FAIL): (\S+) \(")


class Result(NamedTuple):
    file: str  # Or, in Go, the package's folder.
    status: Status


@dataclass
class Results:
    tests: dict[str, Result] = field(default_factory=dict)
    unloaded: set[str] = field(default_factory=set)  # Files with tests that never got to run.
    frameworks: set[Framework] = field(default_factory=set)
    crashed: bool = False  # The framework failed in a way that no test's result shows.
    ava_names: set[str] = field(default_factory=set)  # Of the files that ran, if several did.

    def add(self, name: str, file: str, status: Status) -> None:
        name = storable(name)[: limits.TEST_NAME_CHARACTERS]
        known = self.tests.get(name)
        if not known or STATUSES.index(status) > STATUSES.index(known.status):
            self.tests[name] = Result(storable(file), status)

    def update(self, other: "Results") -> None:
        for name, result in other.tests.items():
            self.add(name, *result)
        self.unloaded |= other.unloaded
        self.frameworks |= other.frameworks


def file_of(name: str) -> str:
    """Return the file that a test's name starts with."""
    return re.split("::|: ", name, maxsplit=1)[0]


def read_step(
    records: Iterable[dict[str, str]], output: str, xml: Iterable[bytes], modules: Mapping[str, str]
) -> tuple[Results, str]:
    """Return a step's results, and its output as a person would have seen it.

    `records` are from our reporters. `modules` gives the folder of each Go module."""
    results = _from_records(records)
    if "go" in results.frameworks:
        output = "".join(_read_go(output, modules, results))
    if "cargo" in results.frameworks:
        _read_cargo(output, results)
    if "ava" in results.frameworks:
        _read_ava(output, results)
    if not results.frameworks:
        printed = re.findall(r"(?s)<testsuites\b.*</testsuites>|<testsuite\b.*</testsuite>", output)
        for text in [*(each.decode("utf-8-sig", errors="replace") for each in xml), *printed]:
            with suppress(ValueError, SyntaxError, RecursionError):
                for name, status in junit_tests(text):
                    results.add(name, ANY_FILE, status)
        if not results.tests and _TAP_PLAN.search(output):
            _read_tap(output, results)
    return results, output


def _from_records(records: Iterable[dict[str, str]]) -> Results:
    results, running = Results(), 0
    for record in records:
        name, file, status = (str(record.get(key, "")) for key in ("name", "file", "status"))
        if status == "started":
            results.frameworks.update(each for each in get_args(Framework) if each == name)
        running += {"started": 1, "finished": -1}.get(status, 0)
        if status == "unloaded":
            results.unloaded.add(storable(file))
        for known in STATUSES:
            if status == known:
                results.add(name, file, known)
    if running > 0:
        results.unloaded.add(ANY_FILE)
    return results


def _read_tap(output: str, results: Results) -> None:
    """Add the tests of TAP output. It is read backwards, as subtests precede their parent."""
    parents: list[tuple[int, str]] = []
    for indent, failed, title, mark in reversed(_TAP.findall(output.replace("\r\n", "\n"))):
        parents = [each for each in parents if each[0] < len(indent)]
        # ava adds a slow test's time to its title.
        parents.append((len(indent), re.sub(r" \([\d.]+m?s\)$", "", title)))
        name = " > ".join(title for _, title in parents if title)
        if name and mark.lower() != "skip":
            expected = failed and mark.lower() == "todo"
            results.add(name, ANY_FILE, "xfailed" if expected else "failed" if failed else "passed")
    if _TAP_ABORT.search(output):
        results.unloaded.add(ANY_FILE)


def _read_ava(output: str, results: Results) -> None:
    """Add ava's tests. It names a test's file only if it runs several, so that is dropped."""
    results.ava_names = {each.rpartition(" ")[2] for _, each in _AVA_FILES.findall(output)}
    _read_tap(_AVA_TODO.sub("", _AVA_FILES.sub(r"\1", output)), results)
    one_ran = not results.ava_names and "\nok " in output
    exited = map(ava_name, _AVA_EXIT.findall(output))
    results.crashed = any(one_ran or name in results.ava_names for name in exited)


def ava_name(path: str) -> str:
    """Return the name by which ava's titles refer to a file."""
    return re.sub(r"^test-|(\.test|\.spec)?\.\w+$", "", posixpath.basename(path))


def _read_cargo(output: str, results: Results) -> None:
    file = crate = ""
    has_summary = True
    for line in output.splitlines():
        if target := _CARGO_TARGET.fullmatch(line):
            file, crate = target[2] or "doctest", f"{target[3]}::" if target[1] else ""
            has_summary = False
        elif line.startswith("test result: "):
            has_summary = True
        elif line.startswith("error: test failed"):
            results.crashed |= not has_summary  # As when a test has a harness of its own.
        elif planted := _CARGO_PLANTED.fullmatch(line):
            # Tests run side by side, so only the closing list shows that none ended the run.
            if planted[1] == "    ":
                results.add(f"{file}: {crate}{planted[2]}", file, "failed")
        elif test := _CARGO_TEST.match(line):
            # A doctest is named by its line, which any edit above it moves.
            name = re.sub(r" ?\(line \d+\)", "", test[1])
            results.add(f"{file}: {crate}{name}", file, "passed" if test[2] == "ok" else "failed")
        elif line.startswith("error: could not compile"):
            results.unloaded.add(ANY_FILE)


def _read_go(output: str, modules: Mapping[str, str], results: Results) -> Iterator[str]:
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
        if unbuilt := _GO_UNBUILT.match(said):
            results.unloaded.add(folder(unbuilt[1]))
        elif not package and previous.startswith("# ") and _GO_ERROR.match(said):
            # Before Go 1.20, only this shows that a package without tests does not build.
            results.unloaded.add(folder(previous.split()[1].strip("[]").removesuffix("_test")))
        elif said.startswith("panic: "):  # It ends the package's other tests too.
            results.unloaded.add(package)
        elif package and said in ("PASS\n", "FAIL\n"):  # It ran to its end, so that was only text.
            results.unloaded.discard(package)
        previous = said
        test = event.get("Test", "")
        if ended := _GO_AFTER_OUTPUT.search(said):  # Before Go 1.20, such a result gets no event.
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
