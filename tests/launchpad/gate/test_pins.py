"""What would differ between machines, or between runs, is the same for every check."""

import json
import os
import subprocess
import sys

import pytest

from launchpad.gate import supervisor
from launchpad.gate.runners.local import LocalRunner
from launchpad.gate.runners.toolchains import Toolchain
from tests.launchpad.gate.pods import check

HASH = "-c 'print(hash(\"word\"))'"
ISOLATED = """
import os, sys
print(sys.argv[1:], sys.flags.optimize, os.environ["PYTHONPATH"].startswith("/work"))
print([path for path in sys.path if not path or path.startswith(("/work", "/tools", "/launch"))])
print([name for name in os.environ if "KEPT" in name], sys.flags.no_user_site)
"""


@pytest.fixture
def says(pod):
    def lines(runner, command, files=None):
        return pod(check(command) | (files or {})).run(runner).logs[0].text.splitlines()

    return lines


@pytest.fixture
def one_cpu(monkeypatch):
    """The machine then has more CPUs than a check may see, as most have."""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs")
    monkeypatch.setattr(supervisor, "CPUS", 1)


def test_pythons_hash_seed_is_fixed_even_in_isolated_mode(says, runner):
    ways = ["python3", "as-entry python3", "as-entry python3 -I", "python3 -X utf8 -BI"]
    hashes = says(runner, "; ".join(f"{way} {HASH}" for way in ways))
    assert hashes == [str(int(hashes[0]))] * len(ways)


def test_isolated_mode_still_isolates(says, runner):
    files = {"show.py": ISOLATED, "sitecustomize.py": "print('loaded')"}
    command = "export PYTHONOPTIMIZE=1 PYTHONPATH=/work; as-entry python3 -I show.py -I ''"
    assert says(runner, command, files) == ["['-I', ''] 0 True", "[]", "[] 1"]


def test_an_argument_is_not_taken_for_isolated_mode(says, local):
    show = "import sys; print(sys.argv[1:], repr(sys.path[0]))"
    assert says(local, f"python3 -Wignore::ImportWarning -c '{show}' -I") == ["['-I'] ''"]


def test_a_projects_own_sitecustomize_still_runs(says, local):
    files = {"own/sitecustomize.py": "print('loaded')"}
    assert says(local, "PYTHONPATH=$PYTHONPATH:own python3 -c pass", files) == ["loaded"]


def test_python_and_node_see_only_the_checks_cpus(says, runner, one_cpu):
    python = "import os; print(os.cpu_count(), len(os.sched_getaffinity(0)))"
    node = "`${os.cpus().length} ${os.availableParallelism()}`"
    ways = [f"python3 -c '{python}'", f"as-entry python3 -I -c '{python}'", f"node -p '{node}'"]
    assert says(runner, "; ".join(ways)) == ["1 1"] * len(ways)


def test_the_c_library_sees_only_the_checks_cpus(says, local, one_cpu):
    assert says(local, "nproc; as-entry getconf _NPROCESSORS_ONLN") == ["1", "1"]


def test_runs_side_by_side_take_different_cpus(local, one_cpu):
    show = ["attach", "grep", "Cpus_allowed_list", "/proc/self/status"]
    with (
        supervisor.supervised(local, show, {}, []) as first,
        supervisor.supervised(local, show, {}, []) as second,
    ):
        said = [b"".join(chunk for _, chunk in each.output()) for each in (first, second)]
    assert len({int(each.split()[-1]) for each in said}) == 2


def test_the_callers_settings_do_not_reach_a_check(pod, runner, tmp_path):
    show = """import locale, os, resource as r, signal, time
print(time.tzname, locale.setlocale(locale.LC_ALL, ""), os.umask(0), signal.getsignal(2))
print(r.getrlimit(r.RLIMIT_STACK)[0], r.getrlimit(r.RLIMIT_NOFILE)[0])"""
    made = pod(check("as-entry python3 show.py") | {"show.py": show})
    flags = ["--base=HEAD", "--project=pod", "--round=1", f"--runner={runner.name}"]
    gate = [sys.executable, "-m", "launchpad", "gate", *flags, f"--logs={tmp_path}"]
    unusual = 'umask 077; trap "" INT; ulimit -S -s 16384; ulimit -S -n 300; exec "$@"'
    environment = os.environ | {"TZ": "Asia/Tokyo", "LC_ALL": "POSIX"}
    subprocess.run(["sh", "-c", unusual, "sh", *gate], cwd=made.repo.path, env=environment)
    usual = made.run(runner).logs[0].text
    assert (tmp_path / "round-1.log").read_text() == usual
    assert usual.startswith("('UTC', 'UTC')")


def test_the_machines_python_packages_are_hidden(says, local):
    show = "import os, site; print([f for d in site.getsitepackages() if os.path.isdir(d) for f in os.listdir(d)])"  # noqa: E501
    pythons = ["python3", "as-entry python3 -I", "as-entry /usr/bin/python3"]
    assert says(local, "; ".join(f"{each} -c '{show}'" for each in pythons)) == ["[]"] * 3


def test_the_machines_node_modules_are_hidden_but_for_npm(says, local, tmp_path):
    modules = tmp_path / "usr/lib/node_modules"
    for name in ("npm", "semver", "left-pad"):
        (modules / name).mkdir(parents=True)
        (modules / name / "package.json").write_text(json.dumps({"dependencies": {"semver": "*"}}))
    lending = LocalRunner([Toolchain({}, [modules.parent])])
    found = says(lending, f"cd {modules}; as-entry ls */*; npm --version >/dev/null && echo works")
    assert found == ["npm/package.json", "semver/package.json", "works"]
