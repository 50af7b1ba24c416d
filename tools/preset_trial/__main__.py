"""`python -m tools.preset_trial FOLDER [PRESET...]`. Exits with 1 if a preset fails a check.

It installs the agents into FOLDER if they are not there. It then tries them in a sandbox that has
only loopback, an empty environment and a scratch home. Their logs are left in FOLDER/logs."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from hotpod.race.agents.presets import LITELLM_FOR_MINI, PRESETS
from launchpad.gate.environments.setup import set_up
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.machine import find_machine, mounts
from launchpad.gate.suite.spec import Environment, PythonSpec, Suite
from tests.support.git import make_repo

PROJECT = Path(__file__).resolve().parents[2]
UV = [sys.executable, "-m", "uv"]
NPM_PACKAGES = ["@anthropic-ai/claude-code", "@openai/codex", "@google/gemini-cli"]
PYTHON_PACKAGES = {"aider": ["aider-chat"], "mini-swe-agent": ["mini-swe-agent", LITELLM_FOR_MINI]}
LIBRARY = {
    "pyproject.toml": '[project]\nname = "sums"\nversion = "1"\n',
    "src/sums/__init__.py": "",
    "test_sums.py": "def test_double():\n"
    "    from sums.double import double\n\n    assert double(2) == 4\n",
}


def install(folder: Path) -> None:
    """Install each agent that is missing, and link its program into folder/bin."""
    programs = {name: folder / "node/node_modules/.bin" / name for name in PRESETS}
    if not (folder / "node").exists():
        subprocess.run(["npm", "install", "--prefix", folder / "node", *NPM_PACKAGES], check=True)
        claude = folder / "node/node_modules" / NPM_PACKAGES[0]
        subprocess.run(["node", "install.cjs"], cwd=claude, check=True)  # npm may not have run it.
    for name, packages in PYTHON_PACKAGES.items():
        venv = folder / packages[0]
        programs[name] = venv / "bin" / name
        if not programs[name].exists():
            subprocess.run([*UV, "venv", "-q", f"--python={sys.executable}", venv], check=True)
            subprocess.run([*UV, "pip", "install", "-q", f"--python={venv}", *packages], check=True)
    shutil.rmtree(folder / "bin", ignore_errors=True)
    (folder / "bin").mkdir()
    for name, program in (programs | {"node": find_machine().programs["node"]}).items():
        (folder / "bin" / name).symlink_to(program)


def main(folder: Path, presets: list[str]) -> int:
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    install(folder)
    with TemporaryDirectory() as scratch:
        repo = make_repo(Path(scratch, "library"), LIBRARY)
        head = repo.resolve("HEAD")
        suite = Suite(Environment(python=PythonSpec(projects=(".",), packages=("pytest",))), (), ())
        setup = set_up(repo, head, head, open_runner("local"), suite, Path(scratch))
        Path(scratch, "setup").write_bytes(pickle.dumps(setup))
        Path(scratch, "passwd").write_text("trial:x:1000:1000::/home/trial:/bin/bash\n")
        Path(scratch, "hosts").write_text("127.0.0.1 localhost\n")
        layers = [each.archive for part in setup.parts for each in part.sources]
        # Bubblewrap's own /proc is partly covered, and no agent could make a sandbox under it.
        line = ["unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc"]
        line += ["bwrap", "--unshare-user", "--unshare-net", "--uid", "1000", "--gid", "1000"]
        line += ["--unshare-ipc", "--bind", "/proc", "/proc", "--dev", "/dev", "--chdir", PROJECT]
        line += ["--dir", "/tmp", "--dir", "/run", "--dir", "/home/trial"]
        line += mounts(find_machine(), network=False)
        for path in [
            PROJECT,
            sys.prefix,
            sys.base_prefix,
            folder,
            scratch,
            "/etc/profile",
            *layers,
        ]:
            line += ["--ro-bind", path, path]
        for name in ("passwd", "hosts"):
            line += ["--ro-bind", Path(scratch, name), f"/etc/{name}"]
        line += ["--bind", folder / "logs", folder / "logs"]
        line += [sys.executable, "-m", "tools.preset_trial.inside", folder, scratch, *presets]
        variables = {"HOME": "/home/trial", "PATH": f"{folder}/bin:/usr/bin:/bin"}
        return subprocess.call(line, env=variables | {"LANG": "C.UTF-8"})


if len(sys.argv) < 2 or not set(sys.argv[2:]) <= PRESETS.keys():
    sys.exit(f"{__doc__}\nThe presets are {', '.join(PRESETS)}.")
sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(PRESETS)))
