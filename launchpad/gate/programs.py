"""The programs of this machine that a round's checks use in the local runner (rule 4.14)."""

import re
from collections.abc import Iterator
from contextlib import suppress

from launchpad.errors import MachineFault
from launchpad.gate.checks import CHECKS_FOLDER, Check, read_checks
from launchpad.gate.environments.setup import toolchains
from launchpad.gate.runners.local import LocalRunner
from launchpad.gate.suite.spec import words_in
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files, read_files
from launchpad.limits import MIB

# Each name by which a check can start one, and the program whose version then counts.
INTERPRETERS = {
    **dict.fromkeys(["python3", "python", "pytest"], "python3"),
    **dict.fromkeys(["node", "npm", "npx"], "node"),
    **{name: name for name in ("go", "cargo", "rustc", "ruby", "perl", "php", "java", "deno")},
}
# Of these, it counts only whether the machine has them.
TOOLS = {"cc", "c++", "gcc", "g++", "clang", "make", "cmake", "ninja", "pkg-config", "just", "git"}
COMPILERS = {"cc", "c++"}


def words_of(repo: Repo, base: str, check: Check) -> set[str]:
    """Return the words that could name a program, in a check's commands and in its scripts."""
    if check.suite:
        return check.suite.words
    files = [
        file
        for file in list_files(repo, base, CHECKS_FOLDER)
        if file.size <= MIB and not file.path.endswith((".json", ".md"))
    ]
    scripts = (content.decode(errors="replace") for _, content in read_files(repo, files))
    return words_in(check.run).union(*map(words_in, scripts))


def programs_here(repo: Repo, *, round: int, base: str, commit: str) -> dict[str, str]:
    """Return the version of each interpreter that the checks use, and `present` for each tool."""
    found: dict[str, set[str]] = {}
    for check in read_checks(repo, base, round):
        with suppress(MachineFault):  # The gate says so, if it is run here.
            for name, version in _used_by(repo, base, commit, check):
                found.setdefault(name, set()).add(version)
    return {name: " ".join(sorted(versions)) for name, versions in sorted(found.items())}


def _used_by(repo: Repo, base: str, commit: str, check: Check) -> Iterator[tuple[str, str]]:
    runner, words = LocalRunner(), words_of(repo, base, check)
    if check.suite:
        lent = toolchains(check.suite.environment)
        runner = runner.lending(lent)
        words |= {*lent, *COMPILERS, *(["node"] if check.suite.environment.node else [])}
    elif not words & INTERPRETERS.keys():  # The entry's first line may choose any.
        words |= INTERPRETERS.keys()
    elif repo.attempt("cat-file", "-e", f"{commit}:package-lock.json").returncode == 0:
        words.add("node")
    for name in {INTERPRETERS[word] for word in words & INTERPRETERS.keys()}:
        if version := re.search(r"\d{1,9}(\.\d{1,9}){1,3}", runner.version_of(name)):
            yield name, version[0]
    yield from ((name, "present") for name in words & TOOLS - runner.lacking(TOOLS))
