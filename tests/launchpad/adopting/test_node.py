"""A Node project's own package manager, scripts and test framework."""

import json

import pytest

from tests.launchpad.adopting.projects import FRAMEWORKS, SUMS_JS, node_project, node_test

pytestmark = pytest.mark.slow

SOLUTION = {"sums.cjs": SUMS_JS.replace("=> 0", "=> 2 * n")}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_each_framework_reports_its_tests(project, registry, framework):
    made = project(*node_project(registry, framework)).adopt_once()
    assert [step["framework"] for step in made.said["steps"]] == [framework]
    (asked,) = made.said["asked"]
    assert asked.endswith("js: sums > double")
    assert "unguarded" not in made.check()
    assert made.failures({"sums.cjs": f"{SUMS_JS}\n"}) == [asked]
    assert f"FAIL {asked}\n" in made.log
    assert "0 == 4" in made.log or "Expected value to be equal" in made.log
    data = {
        "api.spec.json": "2",
        "sums.cjs": SUMS_JS.replace("=> 0", "=> require('./api.spec.json') * n"),
    }
    assert made.failures(data) == []
    assert made.log.endswith("2 passed, 0 failed\n\n")


@pytest.mark.parametrize("manager", ["npm", "pnpm@10.28.0", "yarn@1.22.22", "yarn@4.12.0"])
def test_each_manager_installs_workspaces_and_locks_them_once(project, registry, manager):
    registry.real_npm("pnpm", "yarn", "@yarnpkg/cli-dist")
    registry.npm_package("ten", {"index.js": "module.exports = 10;"})
    top = {"name": "top", "private": True, "workspaces": ["packages/*"]}
    top |= {"packageManager": manager} if manager != "npm" else {}
    own = "workspace:*" if manager.startswith("pnpm") else "1.0.0"
    app = {"name": "app", "version": "1.0.0", "scripts": {"test": "node --test"}}
    lib = {"name": "lib", "version": "1.0.0", "dependencies": {"ten": "^1.0.0"}}
    files = {
        "package.json": json.dumps(top),
        "packages/lib/package.json": json.dumps(lib),
        "packages/lib/index.js": "module.exports = require('ten') + 1;",
        "packages/app/package.json": json.dumps(app | {"dependencies": {"lib": own}}),
        "packages/app/a.test.js": node_test("eleven", "require('lib'), 11"),
    }
    files |= {"pnpm-workspace.yaml": "packages: [packages/*]"} if own != "1.0.0" else {}
    made = project(files).adopt()
    (lock,) = (path for path in made.said["files"] if "/locks/" in path)
    assert registry.url not in made.read(lock)

    registry.npm_package("ten", {"index.js": "module.exports = 99;"}, "1.1.0")
    registry.npm_package("one", {"index.js": "module.exports = 1;"})
    lib["dependencies"]["one"] = "1.0.0"
    entry = {
        "packages/lib/package.json": json.dumps(lib),
        "packages/lib/index.js": "module.exports = require('ten') + require('one');",
    }
    assert made.failures(entry) == []
    broken = {"packages/lib/index.js": "module.exports = 0;"}
    assert made.failures(broken) == ["packages/app/a.test.js: sums > eleven"]


def test_install_scripts_run_without_a_network(project, registry, runner):
    probe = (
        f"require('net').connect({registry.port}, '127.0.0.1')"
        ".on('connect', () => done('online')).on('error', () => done('offline'));"
        "function done(how) { require('fs').writeFileSync('index.js', `exports.how = '${how}'`);"
        " process.exit(); }"
    )
    registry.npm_package("native", {"build.js": probe}, scripts={"install": "node build.js"})
    manifest = {"scripts": {"test": "node --test"}, "dependencies": {"native": "1.0.0"}}
    test = node_test("built", "require('native').how, sums.how")
    files = {"package.json": json.dumps(manifest), "sums.cjs": "exports.how = 'offline';"}
    made = project(files | {"test/built.test.cjs": test}).adopt()
    assert "test/built.test.cjs: sums > built" in made.said["tests"]
    assert made.said["asked"] == []


def test_each_command_of_the_test_script_counts_under_its_own_name(project, registry):
    base, ask = node_project(registry, "node:test")
    scripts = {
        "pretest": "node --check extra.js",
        "test": "npm run types && node --test",
        "types": "grep -q typed extra.js",
    }
    base |= {"package.json": json.dumps({"scripts": scripts}), "extra.js": "// typed"}
    made = project(base, ask).adopt()
    assert [step["name"] for step in made.said["steps"]] == [
        "pretest: node",
        "types: grep",
        "test: node",
    ]
    lenient = json.dumps({"scripts": dict.fromkeys(scripts, "true")})
    entry = SOLUTION | {"package.json": lenient, "extra.js": "const = ;"}
    assert made.failures(entry) == ["step: pretest: node", "step: types: grep"]


def test_an_entry_cannot_replace_a_program_that_the_tests_run(project, registry):
    made = project(*node_project(registry, "mocha")).adopt_once()
    registry.npm_package("lenient", {"run.js": "#!/usr/bin/env node\n"}, bin={"mocha": "run.js"})
    manifest = {"scripts": {"test": "mocha"}, "devDependencies": {"lenient": "1.0.0"}}
    assert made.failures({"package.json": json.dumps(manifest)}) == ["bad_dependencies"]


@pytest.mark.parametrize("source", ["URL/own.tgz", "git+URL/own.git"])
def test_an_entry_cannot_fetch_from_an_address_of_its_own(project, registry, source):
    base, ask = node_project(registry, "node:test")
    made = project(base, ask).adopt_once()
    wanted = {"dependencies": {"own": source.replace("URL", registry.url)}}
    entry = {"package.json": json.dumps(json.loads(base["package.json"]) | wanted)}
    assert made.failures(SOLUTION | entry) == ["bad_dependencies"]
    assert [path for path in registry.requests if path.startswith("/own")] == []
