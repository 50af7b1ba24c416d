"""Decides whether a check failed because this machine lacks a program, or because of the entry."""

import re
from collections.abc import Callable, Sequence

from launchpad.errors import MachineFault
from launchpad.gate.checks import Check
from launchpad.gate.logs import CheckLog
from launchpad.gate.programs import COMPILERS, INTERPRETERS, TOOLS, words_of
from launchpad.gate.sandbox import Runner
from launchpad.gate.suite.results import ANY_FILE, file_of
from launchpad.gate.suite.verdict import whole_file
from launchpad.gate.transcript import CheckResult
from launchpad.git.repo import Repo

Decided = list[tuple[CheckResult, CheckLog]]

_OF_THE_MACHINE = {*INTERPRETERS, *TOOLS}
_NOT_FOUND = re.compile(
    r"(?m)(?:\d: |exec: |sh: )([\w.+-]+): (?:command )?not found\b"
    r"|\benv: \W([\w.+-]+)\W: No such file|\bspawn(?:Sync)? ([\w.+-]+) ENOENT"
    r'|"([\w.+-]+)\\?": executable file not found'
)
# These are said of a missing file too, so on their lines only a well-known name counts.
_NO_SUCH_THING = re.compile(r"No such file or directory|not found|[Ff]ailed to find tool")


def require_programs(
    repo: Repo,
    base: str,
    runner: Runner,
    checks: Sequence[Check],
    decided: Decided,
    run_base: Callable[[], Decided],
) -> None:
    """Raise a MachineFault if a check failed, and cannot find a program on the base either."""
    pairs = zip(checks, decided, strict=True)
    if not any(_suspects(runner, check, *ending) for check, ending in pairs):
        return
    for check, (result, log) in zip(checks, run_base(), strict=True):
        missing = _suspects(runner, check, result, log)
        if missing and not _is_broken(check, result, log, checks):
            # The base lacks the round's work, which may be a command.
            words = words_of(repo, base, check)
            could_be_work = check.suite or "PATH" in words
            missing = missing & words & (_OF_THE_MACHINE if could_be_work else words)
            missing &= _not_found_in(log.text)
        if missing:
            names = ", ".join(sorted(missing & _not_found_in(log.text) or missing))
            raise MachineFault(
                "program_missing",
                f"Round {check.round}'s check needs {names}, which the local runner cannot find.",
                remedy=f"Install {names} under /usr or /usr/local, and run it again.",
            )


def unasked_failures(check: Check, result: CheckResult) -> list[str]:
    """List the failures of an adopted suite on the base that are not the round's work."""
    failing = {test.name for test in result.tests if test.status != "passed"}
    unloaded = {whole_file(name) for name in check.asked}
    return [name for name in failing - check.asked if not unloaded & {ANY_FILE, file_of(name)}]


def _is_broken(check: Check, result: CheckResult, log: CheckLog, checks: Sequence[Check]) -> bool:
    """Tell whether the base ended in a way that would have kept the round from opening."""
    if log.reason in ("cannot_start", "no_report", "bad_dependencies"):
        return True
    return bool(check.suite and check is checks[-1] and unasked_failures(check, result))


def _suspects(runner: Runner, check: Check, result: CheckResult, log: CheckLog) -> set[str]:
    if result.status == "passed":
        return set()
    names = _not_found_in(log.text)
    if check.suite:  # Without these, Go and Python's builds leave code out, or fail in other words.
        names |= COMPILERS
    return runner.lacking(names)


def _not_found_in(log: str) -> set[str]:
    names = {"".join(groups) for groups in _NOT_FOUND.findall(log)}
    for line in filter(_NO_SUCH_THING.search, log.splitlines()):
        names |= set(re.findall(r"[\w./+-]+", line)) & _OF_THE_MACHINE
    return names
