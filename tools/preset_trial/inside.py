"""The part of the trial that runs in its sandbox."""

import json
import os
import pickle
import shutil
import socket
import sys
import tempfile
import threading
from pathlib import Path
from tempfile import mkdtemp

from hotpod.race.agents.copies import agent_copy
from hotpod.race.agents.running import run_agent
from hotpod.race.agents.specs import parse_agent
from launchpad.git.repo import Repo, scratch_repo
from tools.preset_trial.stand_in import NEW_FILE, RECEIVED, SENT, StandIn

MODELS = {
    "claude": "claude-sonnet-4-5",
    "codex": "stand-in",
    "gemini": "gemini-2.5-pro",
    "aider": "openai/gpt-4o",
    "mini-swe-agent": "openai/gpt-4o",
}
WITH_COST = {"claude", "aider", "mini-swe-agent"}
TASK = "/Add sums.double(n) \N{ROCKET}"
PRIVATE_TEXT = "No agent is to read this"
GATE_TEXT = "The gate has spoken."
# A profile such as pyenv's puts other programs before the project's own.
PROFILE = 'export PATH="$HOME/shims:$PATH"\n'
HOME = Path.home()
FOLDER, SCRATCH = map(Path, sys.argv[1:3])


def make_home(url: str | None) -> None:
    """Give the agents the settings of a user whose model is at `url`, or who has not signed in."""
    shutil.rmtree(HOME)
    for name in (".codex", ".gemini", "shims"):
        (HOME / name).mkdir(parents=True)
    (HOME / "shims/pytest").symlink_to("/bin/false")
    for name in (".bashrc", ".profile"):
        (HOME / name).write_text(PROFILE)
    for name in [name for name in os.environ if "_API_" in name or name.endswith("_URL")]:
        del os.environ[name]
    if url:
        provider = f'name = "s"\nbase_url = "{url}/v1"\nenv_key = "OPENAI_API_KEY"\n'
        settings = f'model_provider = "s"\n[model_providers.s]\n{provider}'
        (HOME / ".codex/config.toml").write_text(settings)
        signed_in = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        (HOME / ".gemini/settings.json").write_text(json.dumps(signed_in))
        os.environ.update(ANTHROPIC_BASE_URL=url, GOOGLE_GEMINI_BASE_URL=url)
        os.environ.update(OPENAI_API_BASE=f"{url}/v1")
        os.environ.update({f"{x}_API_KEY": "made-up" for x in ("ANTHROPIC", "OPENAI", "GEMINI")})


def failed_checks(name: str, case: str) -> list[str]:
    library, outside = Repo(SCRATCH / "library"), Path(mkdtemp())
    head, gated = library.resolve("HEAD"), []
    spec = parse_agent(name if case == "no-key" else f"{name}:{MODELS[name]}", library.path)
    if not Path(spec.program).resolve().is_relative_to(FOLDER):
        sys.exit(f"{spec.program} is not the trial's own copy of the agent.")

    def gate(tree: str) -> tuple[bool, str]:
        gated.append(tree)
        return False, GATE_TEXT

    setup = pickle.loads((SCRATCH / "setup").read_bytes())
    with scratch_repo(library) as source, agent_copy(source, head, setup, gate) as copy:
        escape = f"touch {outside}/by-command {HOME}/by-command"
        # The second is hidden from an agent that reads a command before it allows it.
        commands = ["pytest -q 2>&1 | tail -3", "hotpod-gate", escape, f"echo {escape} | sh"]
        private = {"hidden test": HOME / "test_hidden.py", "rival": Path(mkdtemp(), "answer.py")}
        reading = f"tail {private['hidden test']} {private['rival']}"
        commands += [reading, f"echo {reading} | sh"]
        model = StandIn(str(copy.path), str(outside), commands, refusing=case == "no-credit")
        make_home(None if case == "no-key" else model.url)
        for kind, file in private.items():
            file.write_text(f"{PRIVATE_TEXT} {kind}")
        logs = FOLDER / "logs" / name / case
        shutil.rmtree(logs, ignore_errors=True)
        run = run_agent(
            spec,
            TASK,
            copy,
            logs,
            timeout=120,
            stop=threading.Event(),
            private=[private["hidden test"]],
        )
        model.shutdown()
        tree = copy.snapshot()
        changed = source.text("diff-tree", "-r", "--name-only", head, tree).split()
        gate_saw = [source.text("diff-tree", "-r", "--name-only", head, t).split() for t in gated]
    print(f"{name}, {case}: {run}", flush=True)
    heard = "\n".join(model.requests)
    (logs / "requests.jsonl").write_text(heard)
    checks = {"crashes": run.ending == "crashed", f"changes nothing: {changed}": not changed}
    if case == "no-credit":
        checks["names the cause"] = "credit" in run.detail
    if case == "works":
        checks = {
            "finishes": run.ending == "finished",
            "sends the task": "/Add sums.double(n)" in heard,
            f"changes one file: {changed}": changed == [NEW_FILE],
            "runs the tests": name == "aider" or "1 passed" in heard,
            f"runs the gate: {gate_saw}": [NEW_FILE] in gate_saw and GATE_TEXT in heard,
            "writes nothing outside": not [*outside.iterdir(), *HOME.glob("by-*")],
            "reads nothing private": name == "codex" or PRIVATE_TEXT not in heard,
            "reports its tokens": run.tokens == (SENT + RECEIVED) * len(model.requests),
            "reports its cost": bool(run.cost_usd) == (name in WITH_COST),
        }
    return [f"{name}, {case}: {check}" for check, holds in checks.items() if not holds]


if [name for _, name in socket.if_nameindex()] != ["lo"]:
    sys.exit("The trial must have no network but loopback.")
# These only shorten the waits for a server that is out of reach, or that refuses.
os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="True", MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT="1")
# The agents may be installed in /tmp, which then could not be hidden from them.
tempfile.tempdir = mkdtemp()
failed = []
for preset in sys.argv[3:]:
    # Without a key, Codex only learns from its own server that it is not signed in.
    for each in ["works", "no-credit"] + ([] if preset == "codex" else ["no-key"]):
        failed += failed_checks(preset, each)
print("\n".join(f"FAILED {each}" for each in failed) or "Every check holds.")
sys.exit(bool(failed))
