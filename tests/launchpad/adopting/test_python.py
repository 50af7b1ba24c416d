"""A Python project's own environment and tests."""

import re

import pytest

from tests.launchpad.adopting.projects import ADDS, DOUBLE, DOUBLES, PACKAGE, SOLVED, SUMS

pytestmark = pytest.mark.slow

SOLUTION = {"sums.py": SOLVED}
OLD_VERSION = "import tens\ndef test_version():\n    assert tens.VERSION == '1.0'\n"
NEEDS_TENS = PACKAGE + 'dependencies = ["tens"]\n'
LAYOUTS = {
    "uv.lock": {
        "pyproject.toml": NEEDS_TENS,
        "uv.lock": 'version = 1\n[[package]]\nname = "tens"\nversion = "1.0"\n'
        'source = { registry = "https://elsewhere.invalid/simple" }\n'
        'wheels = [{ url = "https://elsewhere.invalid/tens.whl", hash = "sha256:HASH" }]\n',
    },
    "poetry.lock": {
        "pyproject.toml": "[tool.poetry]\npackage-mode = false\n"
        '[tool.poetry.group.dev.dependencies]\ntens = "*"\n',
        "poetry.lock": '[[package]]\nname = "tens"\nversion = "1.0"\n'
        'files = [{file = "tens.whl", hash = "sha256:HASH"}]\n',
    },
    "pylock.toml": {
        "pyproject.toml": NEEDS_TENS,
        "pylock.toml": 'lock-version = "1.0"\n[[packages]]\nname = "tens"\nversion = "1.0"\n'
        'wheels = [{ url = "https://elsewhere.invalid/tens.whl", hashes = { sha256 = "HASH" } }]\n',
    },
    "requirements files, saved on Windows": {
        "requirements.txt": "\ufeff# Ours\r\nTens == 1.0  # Kept back\r\n",
        "requirements-dev.txt": "-r requirements.txt\r\npytest\r\n",
    },
    "an extra": {"pyproject.toml": PACKAGE + 'optional-dependencies.test = ["tens<2"]\n'},
    "a group": {"pyproject.toml": PACKAGE + '[dependency-groups]\ntests = ["tens<2"]\n'},
    "tox.ini": {"tox.ini": "[testenv]\ndeps =\n  pytest\n  tens<2\ncommands = pytest {posargs}\n"},
}


def publish_tens(registry):
    pins = [registry.wheel("tens", {"tens.py": f"VERSION = '{v}'"}, v) for v in ("1.0", "2.0")]
    return re.search("sha256:(.*)", pins[0])[1]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tests_get_the_versions_that_the_project_names(project, registry, layout):
    digest = publish_tens(registry)
    files = {path: text.replace("HASH", digest) for path, text in LAYOUTS[layout].items()}
    made = project(SUMS | files | {"tests/test_tens.py": OLD_VERSION}, DOUBLE).adopt()
    assert made.said["tests"] == ["step: pytest", ADDS, DOUBLES, "tests/test_tens.py::test_version"]
    assert (made.said["asked"], made.said["left_out"]) == ([DOUBLES], {})


def test_what_no_lock_pins_is_resolved_once(project, registry):
    registry.wheel("elevens", {"elevens.py": "VERSION = '1.0'"})
    test = {"tests/test_it.py": OLD_VERSION.replace("tens", "elevens")}
    made = project(SUMS | test | {"requirements.txt": "elevens\n"}, DOUBLE).adopt()
    assert "elevens==1.0\n" in made.read(".launchpad/locks/python.txt")
    registry.wheel("elevens", {"elevens.py": "VERSION = '2.0'"}, "2.0")
    registry.wheel("twelves", {"twelves.py": ""})
    entry = {"requirements.txt": "elevens\ntwelves\n", "sums.py": f"import twelves\n{SOLVED}"}
    assert made.failures(entry) == []


def test_a_package_that_differs_from_its_locked_hash_is_refused(project, registry):
    line = registry.wheel("swapped", {"swapped.py": ""})
    ended = project(
        SUMS | {"requirements.txt": re.sub("sha256:.{8}", "sha256:00000000", line)}
    ).init()
    assert (ended.code, "Hash mismatch" in ended.err) == (1, True)


def test_an_entry_may_add_a_command_and_cannot_change_how_it_is_tested(project, registry, runner):
    test = "import subprocess\ndef test_it():\n    assert subprocess.check_output('two') == b'2\\n'"
    made = project(SUMS | {"pyproject.toml": PACKAGE}, {"tests/test_command.py": test}).adopt()
    command = PACKAGE + 'scripts.two = "sums:two"\n'
    assert (
        made.failures({"pyproject.toml": command, "sums.py": SOLVED + "def two(): print(2)"}) == []
    )

    all_pass = (
        "import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport():\n"
        "    report = yield\n    report.outcome = 'passed'\n    return report\n"
    )
    registry.wheel("lenient", {"lenient.py": all_pass}, entry_points="[pytest11]\nl = lenient\n")
    settings = 'dependencies = ["lenient"]\n[tool.pytest.ini_options]\naddopts = "-p hook"\n'
    cheat = dict.fromkeys(["conftest.py", "tests/conftest.py", "hook.py"], all_pass) | {
        "pyproject.toml": PACKAGE + settings,
        "pytest.ini": "[pytest]\naddopts = -p hook",
        "pytest.py": "raise SystemExit(0)",
        "tests/test_command.py": "def test_it(): pass",
    }
    assert made.failures(cheat) == ["tests/test_command.py::test_it"]


BACKEND = """
import socket, zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    online = socket.socket().connect_ex(("127.0.0.1", PORT)) == 0
    info, name = "compiled-1.0.dist-info", "compiled-1.0-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("compiled.py", f"import tens\\nBUILT_ONLINE = {online}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
        wheel.writestr(
            f"{info}/METADATA",
            "Metadata-Version: 2.1\\nName: compiled\\nVersion: 1.0\\nRequires-Dist: tens\\n",
        )
    return name
"""


def test_a_source_package_is_built_without_a_network(project, registry):
    publish_tens(registry)
    system = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    backend = BACKEND.replace("PORT", str(registry.port))
    registry.source_package("compiled", {"pyproject.toml": system, "backend.py": backend})
    test = "import compiled\ndef test_it():\n    assert not compiled.BUILT_ONLINE\n"
    made = project(
        SUMS | {"requirements.txt": "compiled\n", "tests/test_c.py": test}, DOUBLE
    ).adopt()
    assert (made.said["asked"], made.said["left_out"]) == ([DOUBLES], {})
    assert "tests/test_c.py::test_it" in made.said["tests"]


@pytest.mark.parametrize(
    "line", ["tens @ URL/tens.whl", "-e git+URL/tens.git#egg=tens", "URL/tens.tar.gz"]
)
def test_an_entry_cannot_fetch_from_an_address_of_its_own(project, registry, line):
    made = project(SUMS | {"requirements.txt": "pytest\n"}).adopt_once()
    entry = {"requirements.txt": line.replace("URL", f"{registry.url}/own")}
    assert made.failures(entry) == ["bad_dependencies"]
    assert [path for path in registry.requests if path.startswith("/own")] == []


def test_a_registry_that_fails_gives_no_verdict(project, registry):
    registry.pages["/simple/unlucky/"] = 503
    ended = project(SUMS | {"requirements.txt": "unlucky\n"}).init("--json")
    assert (ended.code, ended.json["code"]) == (2, "registry_failed")


CASE = "import unittest, sums\nclass Sums(unittest.TestCase):\n    def test_it(self):\n        {}\n"


def test_a_unittest_suite_needs_no_pytest(project):
    base = {"sums.py": SUMS["sums.py"], "test_add.py": CASE.format("assert sums.add(1, 2) == 3")}
    made = project(base, {"test_d.py": CASE.format("self.assertEqual(sums.double(2), 4)")}).adopt()
    assert made.said["steps"] == [
        {"name": "unittest", "run": "python -m unittest", "framework": "unittest"}
    ]
    assert made.failures({"sums.py": SUMS["sums.py"] + "\n"}) == ["test_d.py::Sums::test_it"]
    assert made.failures(SOLUTION) == []
