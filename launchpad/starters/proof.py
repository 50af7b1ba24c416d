"""Shows that a suite tests this project's code, by breaking that code."""

import posixpath
import re

from launchpad.gate.environments.setup import Setup
from launchpad.gate.protection import is_from_base
from launchpad.gate.suite.running import STEP, SuiteRun, run_suite
from launchpad.starters.learning import passed

# The message is in two parts, so that only code that ran can print it whole.
MESSAGE = "launchpad broke this"
_IN_SCRIPT = '\n;throw new Error("launchpad broke " + "this");\n'
BREAKS = {
    ".py": '\nraise RuntimeError("launchpad broke " + "this")\n',
    ".go": '\nfunc init() { panic("launchpad broke " + "this") }\n',
    ".rs": '\ncompile_error!(concat!("launchpad broke ", "this"));\n',
    **dict.fromkeys((".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx"), _IN_SCRIPT),
}
GARBAGE = b"exit 1\n)( launchpad broke this\n"
_NOT_SOURCE = re.compile(
    r"(?i)(^|/)(\.|(setup|noxfile|build)\.\w+$|(readme|licen[cs]e|change|makefile)[^/]*$)"
    r"|[.-]config\.|\.(md|rst|lock|toml|cfg|ini|mod|sum)$|(package(-lock)?\.json|-lock\.yaml)$"
)


def tests_this_code(setup: Setup, sound: SuiteRun) -> bool | None:
    """Return whether breaking the source shows in the tests, or None if there is no source."""
    tree, suite = setup.sides.as_tested, setup.sides.suite
    known = any(results.frameworks for results in sound.by_step.values())
    sources = {
        path
        for path in tree.paths
        if not (is_from_base(path, suite.from_base) or _NOT_SOURCE.search(path))
        and (not known or posixpath.splitext(path)[1] in BREAKS)
    }
    if not sources:
        return None
    broken = {
        path: content + BREAKS[posixpath.splitext(path)[1]].encode() if known else GARBAGE
        for path, content, _ in tree.members(sources)
    }
    run = run_suite(setup, tree.overlaid(broken))
    # A lint step that fails shows nothing about the tests, if there are any.
    testing = [name for name, results in sound.by_step.items() if results.tests or results.unloaded]
    lost = passed(sound.results) - passed(run.results)
    return any(not name.startswith(STEP) or not testing for name in lost) or any(
        MESSAGE in run.outputs.get(name, "") for name in testing or run.outputs
    )
