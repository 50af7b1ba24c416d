"""How a Node project is installed and tested."""

import re
import shlex
from collections.abc import Iterator

from launchpad.gate.environments.node_manifests import workspaces
from launchpad.gate.environments.project import Project, dig, joined, reading
from launchpad.gate.suite.spec import Environment, NodeSpec
from launchpad.starters.stacks.plan import Plan, named_steps, program_of

PNPM_BY_LOCK = {"5": "pnpm@7.33.7", "6": "pnpm@8.15.9", "9": "pnpm@10.28.0"}
YARN_1, YARN_2 = "yarn@1.22.22", "yarn@4.12.0"
FROM_BASE = (
    *("*.test.*[jt]s", "*.test.[jt]sx", "*.spec.*[jt]s", "*.spec.[jt]sx", "*.test-d.*", "*.snap"),
    *("test.js", "test.[cm]js", "setupTests.*"),
    *("vitest*.*", "vite.config.*", "jest.*", ".mocharc*", "ava.config.*", ".c8rc*", ".nycrc*"),
    *("babel.config.*", ".babelrc*", "postcss.config.*", ".postcssrc*", "tsconfig*.json"),
    *("eslint.config.*", ".eslint*", "prettier.config.*", ".prettier*", ".editorconfig"),
    *("biome.json*", ".oxlintrc*", "xo.config.*", ".xo-config*", ".gitignore"),
    *(".npmrc", ".yarnrc*", ".yarn", ".pnpmfile.*", "turbo.json"),
)

_PLACEHOLDER = re.compile(r"no test specified")
_SCRIPT_CALL = re.compile(
    r"(?:npm (?:run(?:-script)? |(?=test))|(?:pnpm|yarn) (?:run )?|node --run )"
    r"(?:-s |--silent )?([\w:.-]+)(?: -s| --silent)?"
)
_SEVERAL_SCRIPTS = re.compile(r"(?:run-s|npm-run-all(?: -s)?)((?: [\w:.][\w:.-]*)+)")
_IN_ALL_WORKSPACES = re.compile(r"yarn workspaces run test")
_CHANGES_THE_SHELL = re.compile(r"(cd|export|set|unset|source|\.|pushd) |\w+=\S*$")
_AND = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|(&&|\|\||[;(`\n])""")
_DIRECT = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha"}


def is_used(project: Project) -> bool:
    return "package.json" in project


def plans(project: Project) -> list[Plan]:
    """List the likely ways, the likeliest first. A plan has no steps if there are no tests."""
    with reading("package.json"):
        manager = _manager(project)
        run = manager.partition("@")[0]
        tests = list(_tests(project, run))
        build = list(_script(dig(project.json("package.json"), "scripts"), "build", run))
    environment = Environment(node=NodeSpec(manager=manager))
    ways = [tests, build + tests] if tests and build and build[0] not in tests else [tests]
    return [Plan(environment, named_steps(way), FROM_BASE) for way in ways]


def _manager(project: Project) -> str:
    declared = project.json("package.json").get("packageManager", "")
    if found := re.match(r"(pnpm|yarn)@\d+\.\d+\.\d+(-[\w.]+)?", declared):
        return found[0]
    if declared.startswith("npm") or "package-lock.json" in project:
        return "npm"
    if "pnpm-lock.yaml" in project or "pnpm-workspace.yaml" in project:
        found = re.search(r"lockfileVersion: '?(\d)", project.text("pnpm-lock.yaml"))
        return PNPM_BY_LOCK.get(found[1] if found else "", PNPM_BY_LOCK["9"])
    if "yarn.lock" in project:
        return YARN_2 if "__metadata:" in project.text("yarn.lock") else YARN_1
    return "npm"


def _tests(project: Project, run: str) -> Iterator[tuple[str, str]]:
    package = project.json("package.json")
    scripts = dig(package, "scripts")
    name = next((n for n in ("test", "test:unit", "tests") if _is_real(scripts.get(n))), None)
    if name and not _IN_ALL_WORKSPACES.fullmatch(scripts[name]):
        yield from _script(scripts, name, run)
        return
    own = {
        f: dig(project.json(joined(f, "package.json")), "scripts") for f in workspaces(project)[1:]
    }
    if tested := [folder for folder, each in own.items() if _is_real(each.get("test"))]:
        for folder in tested:
            enter = f'cd {shlex.quote(folder)} && export PATH="$PWD/node_modules/.bin:$PATH"'
            for step, command in _script(own[folder], "test", run):
                yield f"{folder} {step}", f"{enter} && {command}"
    elif tool := next((tool for tool in _DIRECT if tool in dig(package, "devDependencies")), None):
        yield tool, _DIRECT[tool]
    elif any("node:test" in project.text(path) for path in project.named("*test*.*js")[:50]):
        yield "node", "node --test"


def _is_real(script: str | None) -> bool:
    return bool(script and not _PLACEHOLDER.search(script))


def _script(
    scripts: dict[str, str], name: str, run: str, within: tuple[str, ...] = ()
) -> Iterator[tuple[str, str]]:
    """Yield each command that a script runs, under a name, so that each counts by itself."""
    if name not in scripts:
        return
    if "npm_" in scripts[name] or name in within:  # It reads what the package manager sets.
        yield name, f"{run} run {shlex.quote(name)}"
        return
    yield from _script(scripts, f"pre{name}", run, (*within, name))
    for command in _chained(scripts[name]):
        call = _SCRIPT_CALL.fullmatch(command) or _SEVERAL_SCRIPTS.fullmatch(command)
        if call and set(called := call[1].split()) <= scripts.keys():
            for each in called:
                yield from _script(scripts, each, run, (*within, name))
        else:
            yield f"{name}: {program_of(command)}", command
    yield from _script(scripts, f"post{name}", run, (*within, name))


def _chained(script: str) -> list[str]:
    """Split `a && b`, unless the commands depend on one shell."""
    operators = [found for found in _AND.finditer(script) if found[1]]
    starts, ends = (
        [0, *(o.end() for o in operators)],
        [*(o.start() for o in operators), len(script)],
    )
    commands = [script[start:end].strip() for start, end in zip(starts, ends, strict=True)]
    plain = all(each[1] == "&&" for each in operators)
    return commands if plain and not any(map(_CHANGES_THE_SHELL.match, commands)) else [script]
