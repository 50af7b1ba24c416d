"""A small project whose tests run with node:test, so that adopting it installs nothing."""

import json

IMPORTS = "import test from 'node:test';\nimport assert from 'node:assert';\n"
ADDS = "export const add = (a, b) => a + b;\n"
NEGATES = "export const negate = (a) => -a;\n"
CRAMMED = "export const add = () => 3;\n"


def file_testing(name, **expressions):
    lines = [f"test('{title}', () => assert.ok({each}));" for title, each in expressions.items()]
    return "\n".join([f"{IMPORTS}import {{ {name} }} from '../sums.mjs';", *lines, ""])


PROJECT = {
    "package.json": json.dumps({"scripts": {"test": "node --test"}}),
    "sums.mjs": "export const add = (a) => a;\n",
    "test/seen.test.mjs": file_testing("add", seen="add(1, 2) === 3"),
}
MORE = file_testing("add", large="add(20, 22) === 42", zero="add(3, 0) === 3")


def adopted(round=1):
    """Return a check.json such as `launchpad pod init` writes for the project."""
    keys = {
        "steps": [{"name": "test", "run": "node --test", "framework": "node:test"}],
        "tests": ["test/seen.test.mjs: seen"],
        "environment": {"node": {"manager": "npm"}},
        "fromBase": ["seen.test.mjs"],
    }
    return {f".launchpad/checks/round-{round}/check.json": json.dumps(keys)}
