"""Reads test results from the output of `cargo test`."""

import re

from launchpad.gate.suite.results import ANY_FILE, PLANTED_NAME, Results

_TARGET = re.compile(r" +(?:Running (unittests )?(.+) \(.*/(\w+)-\w+\)|(Doc-tests) .*)")
_TEST = re.compile(r"test (.+?)(?: - should panic)? \.\.\. (ok|FAILED)$")
_PLANTED = re.compile(rf"(    |test )(test_{PLANTED_NAME})(?: \.\.\. FAILED)?")


def read_cargo(output: str, results: Results) -> None:
    file = crate = ""
    has_summary = True
    for line in output.splitlines():
        if target := _TARGET.fullmatch(line):
            file, crate = target[2] or "doctest", f"{target[3]}::" if target[1] else ""
            has_summary = False
        elif line.startswith("test result: "):
            has_summary = True
        elif line.startswith("error: test failed"):
            results.crashed |= not has_summary  # As when a test has a harness of its own.
        elif planted := _PLANTED.fullmatch(line):
            # Tests run side by side, so only the closing list shows that none ended the run.
            if planted[1] == "    ":
                results.add(f"{file}: {crate}{planted[2]}", file, "failed")
        elif test := _TEST.match(line):
            # A doctest is named by its line, which any edit above it moves.
            name = re.sub(r" ?\(line \d+\)", "", test[1])
            results.add(f"{file}: {crate}{name}", file, "passed" if test[2] == "ok" else "failed")
        elif line.startswith("error: could not compile"):
            results.unloaded.add(ANY_FILE)
