"""Reads test results in TAP, which ava prints too."""

import posixpath
import re

from launchpad.gate.suite.results import ANY_FILE, Results

_TAP = re.compile(r"(?m)^( *)(not )?ok\b *\d* *-? *(.*?)(?: *(?<!\\)# *((?i:skip|todo|time=)).*)?$")
TAP_PLAN = re.compile(r"(?m)^1\.\.\d+")
_TAP_ABORT = re.compile(r"(?m)^(Bail out!|not ok.* (Uncaught exception in|exited with a non-zero))")
_AVA_FILES = re.compile(r"(?m)^((?:not )?ok \d+ - )(.*) \u203a ")
_AVA_TODO = re.compile(r"(?m)^not ok .* # TODO$")
_AVA_EXIT = re.compile(r"(?m)^not ok \d+ - (\S+) exited with a non-zero")


def read_tap(output: str, results: Results) -> None:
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


def read_ava(output: str, results: Results) -> None:
    """Add ava's tests. It names a test's file only if it runs several, so that is dropped."""
    results.ava_names = {each.rpartition(" ")[2] for _, each in _AVA_FILES.findall(output)}
    read_tap(_AVA_TODO.sub("", _AVA_FILES.sub(r"\1", output)), results)
    one_ran = not results.ava_names and "\nok " in output
    exited = map(ava_name, _AVA_EXIT.findall(output))
    results.crashed = any(one_ran or name in results.ava_names for name in exited)


def ava_name(path: str) -> str:
    """Return the name by which ava's titles refer to a file."""
    return re.sub(r"^test-|(\.test|\.spec)?\.\w+$", "", posixpath.basename(path))
