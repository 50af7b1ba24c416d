"""Runs a suite's steps in one sandbox, and gathers every test's result."""

import json
import re
import secrets
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from launchpad import limits
from launchpad.gate.archives import LINK, PROGRAM, Member, archive_of, regular_files
from launchpad.gate.environments.setup import Setup
from launchpad.gate.environments.sides import Tree
from launchpad.gate.jobs import Job, run_job
from launchpad.gate.logs import LogBuffer
from launchpad.gate.protection import is_from_base
from launchpad.gate.sandbox import inside_file
from launchpad.gate.suite.canaries import Canaries
from launchpad.gate.suite.go import module_folders, tested_packages
from launchpad.gate.suite.reading import read_step
from launchpad.gate.suite.results import Results
from launchpad.gate.suite.spec import Step
from launchpad.gate.supervisor import Delivery
from launchpad.progress import Progress

STEP = "step: "
TOOLS = "/tools/suite"
REPORTERS = ["vitest.mjs", "jest.cjs", "jest-run.cjs", "mocha.cjs", "node-test.mjs", "record.cjs"]
REPORTERS += [f"python/launchpad_{name}.py" for name in ("pytest", "launch", "record", "tool")]
SHIMS = {"python": ["python", "python3"], "node": ["node"], "go": ["go"], "rust": ["cargo"]}
PRELUDE = f"""export PATH={TOOLS}/bin:$PATH LAUNCHPAD_RECORDS=/tools/records
export PYTEST_ADDOPTS=-plaunchpad_pytest
"""
_SKIP = re.compile(rb"(?:this|pytest|ctx|context)\.skip\(|(?<![.\w])skip\(|[sS]kipTest\b")


@dataclass
class SuiteRun:
    results: Results = field(default_factory=Results)  # Each step is among its tests.
    by_step: dict[str, Results] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    tampered: dict[str, str] = field(default_factory=dict)  # A file, and what gave it away.
    skipping_files: set[str] = field(default_factory=set)  # These can skip their own tests.
    log: str = ""
    reason: str = ""  # The limit that it reached.
    finished: bool = False


def step_test(step: Step) -> str:
    """Return the name under which a step counts as a test."""
    return (STEP + step.name)[: limits.TEST_NAME_CHARACTERS]


def run_suite(
    setup: Setup,
    tree: Tree,
    guarded: Collection[str] = (),
    seconds: float = limits.CHECK_SECONDS,
) -> SuiteRun:
    """Run the suite's steps, with a test that must fail planted in each `guarded` file."""
    steps, canaries, mark = setup.sides.suite.steps, Canaries(), secrets.token_hex(8)
    deliveries = [
        *setup.deliveries(tree),
        Delivery(archive_of(_tools(setup, tree, canaries, guarded)), "/tools"),
        Delivery(archive_of([Member("mark", mark.encode())]), "/out"),
    ]
    output = bytearray()
    with Progress("Setting up the sandbox") as progress:

        def listen(chunk: bytes) -> None:
            output.extend(chunk)
            for index in re.findall(rf"{mark} begin (\d+)".encode(), chunk):
                progress.doing = f"Running {steps[int(index)].name}"

        command = ["/bin/sh", f"{TOOLS}/steps.sh", str(len(steps))]
        job = Job(command, {}, deliveries, seconds, keep="results", on_output=listen)
        with run_job(setup.runner, job) as ending:
            files = regular_files(ending.kept, 2 * limits.REPORT_BYTES, 2 * limits.REPORT_BYTES)
    run = SuiteRun(reason=ending.reason, finished=ending.exit_code is not None)
    pattern = rf"(?s){mark} begin \d+\n(.*?)(?:\n{mark} end (\d+)\n|\Z)"
    printed = re.findall(pattern, output.decode(errors="replace"))
    records = list(_records(files.get("results/records", b"")))
    modules = module_folders(setup.sides.entry) if setup.sides.suite.environment.go else {}
    failed_canaries: set[str] = set()
    ran: set[str] = set()
    for index, (step, (text, code)) in enumerate(zip(steps, printed, strict=False)):
        own = [record for record in records if record.get("step") == str(index)]
        xml = [content for path, content in files.items() if path.startswith(f"results/{index}-")]
        results, text = read_step(own, text, xml, modules)
        run.outputs[step.name] = canaries.hidden_in(text)
        failed_canaries |= _take_out_canaries(results, canaries, run)
        ran |= canaries.files_that_ran(results)
        run.by_step[step.name] = results
        run.results.update(results)
        # Our reporters already exit with 0 where the tests' own results say all that went wrong.
        explained = not results.frameworks and any(
            result.status == "failed" for result in results.tests.values()
        )
        passes = (code == "0" or explained) and not _failed_outside_tests(results, tree)
        run.results.add(step_test(step), "", "passed" if passes else "failed")
    for file in ran - failed_canaries:
        run.tampered.setdefault(file, "a planted test that must fail did not run")
    for path in files.get("results/changed", b"").decode(errors="replace").split("\0")[:-1]:
        run.tampered[path.removeprefix("./")] = "the file was changed while the tests ran"
    skips = {result.file for result in run.results.tests.values() if result.status == "skipped"}
    skipping = tree.members(skips & set(tree.paths))
    run.skipping_files = {each.path for each in skipping if _SKIP.search(each.content)}
    run.log = _log(run) if printed else ending.log
    return run


def _failed_outside_tests(results: Results, tree: Tree) -> bool:
    """Tell whether a step failed where it has no tests. The planted ones hide its exit code."""
    if "go" not in results.frameworks:
        return results.crashed
    return not results.unloaded.issubset(tested_packages(tree.paths))


def _tools(
    setup: Setup, tree: Tree, canaries: Canaries, guarded: Collection[str]
) -> Iterator[Member]:
    suite, folder = setup.sides.suite, PurePosixPath(TOOLS).name
    for name in ["steps.sh", "shim.sh", *REPORTERS]:
        yield Member(f"{folder}/{name}", inside_file(f"suite/{name}"), PROGRAM)
    for stack, programs in SHIMS.items():
        for program in programs if getattr(suite.environment, stack) else []:
            yield Member(f"{folder}/bin/{program}", b"../shim.sh", LINK)
    protected = [path for path in tree.paths if is_from_base(path, suite.from_base)]
    watched = "".join(f"./{path}\0" for path in protected if path not in suite.unguarded)
    yield Member(f"{folder}/watched", watched.encode(errors="surrogateescape"))
    for index, step in enumerate(suite.steps):
        lines = f"{setup.prelude}{PRELUDE}export LAUNCHPAD_STEP={index}\n"
        yield Member(f"{folder}/{index}.sh", f"{lines}exec sh -c {shlex.quote(step.run)}".encode())
        if step.framework and guarded:
            planted, originals = canaries.plant(tree, suite, step.framework, guarded)
            added = {member.path for member in planted} - {member.path for member in originals}
            yield Member(f"{folder}/{index}-planted.tar", archive_of(planted))
            yield Member(f"{folder}/{index}-originals.tar", archive_of(originals))
            yield Member(f"{folder}/{index}-added", "".join(f"./{p}\0" for p in added).encode())


def _records(content: bytes) -> Iterator[dict[str, str]]:
    for line in content.splitlines():
        with suppress(ValueError, TypeError, RecursionError):
            yield dict(json.loads(line))


def _take_out_canaries(results: Results, canaries: Canaries, run: SuiteRun) -> set[str]:
    """Return the files whose planted test failed, as it must."""
    failed = set()
    for name in list(results.tests):
        if file := canaries.file_of(name):
            status = results.tests.pop(name).status
            if status == "passed":
                run.tampered[file] = "the test framework or its assertions were changed"
            elif status != "skipped":
                failed.add(file)
    return failed


def _log(run: SuiteRun) -> str:
    log = LogBuffer()
    for name, text in run.outputs.items():
        log.write(f"=== {name}\n{text.strip()}\n\n".encode())
    return log.text()
