"""How each known coding agent is started: unattended, and able to write only to its copy."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from hotpod.race.agents import gate_requests, reports
from hotpod.race.agents.copies import Copy
from hotpod.race.agents.sandbox import bubblewrap
from launchpad import limits

HELPER_PACKAGES = {"bwrap": "bubblewrap", "socat": "socat"}
LITELLM_FOR_MINI = "litellm<1.114"  # With a later one, mini-swe-agent 2.4 fails at its first step.
# Errors stay on one line, and the output reaches the log as it comes.
_PYTHON_OUTPUT = {"COLUMNS": "1000", "PYTHONUNBUFFERED": "1"}
# Gemini CLI refuses any command that no policy allows. These run the gate and the tests.
_GEMINI_COMMANDS = [gate_requests.COMMAND, "pytest", "go test", "cargo test", "node --test"]
_GEMINI_COMMANDS += [f"python{v} -m {tool}" for v in ("", "3") for tool in ("pytest", "unittest")]
_GEMINI_COMMANDS += [
    f"{tool} {word}" for tool in ("npm", "pnpm", "yarn") for word in ("test", "run")
]
_GEMINI_COMMANDS += ["git status", "git diff", "git log", "head", "tail"]
_GEMINI_POLICY = f"""[[rule]]
toolName = "run_shell_command"
commandPrefix = {json.dumps(_GEMINI_COMMANDS)}
decision = "allow"
priority = 0
allowRedirection = true
"""
_COPY_GEMINI_SETTINGS = """to=$GEMINI_CLI_HOME/.gemini
mkdir "$to"
for each in "$0"/* "$0"/.env; do
  case ${each##*/} in tmp | history | projects.json) continue ;; esac
  if [ -d "$each" ]; then ln -s "$each" "$to"; elif [ -f "$each" ]; then cp "$each" "$to"; fi
done
exec "$@"
"""


@dataclass(frozen=True)
class Request:
    program: str
    model: str
    prompt: str
    copy: Copy
    logs: Path
    # The PATH for the agent's commands. They can write to some of its folders, so a process that
    # is outside the sandbox must not have it.
    path: str
    hidden: list[Path]  # What the agent is not to read. The copy may be inside one of them.

    def sandbox(self, *also_writable: Path) -> list[str]:
        """Return bubblewrap's options for a sandbox around the copy."""
        options = bubblewrap([*self.copy.writable, *also_writable], self.hidden, [self.copy.root])
        return [*options, "--setenv", "PATH", self.path]

    @property
    def model_option(self) -> list[str]:
        return [f"--model={self.model}"] if self.model else []

    def for_each_folder(self, option: str) -> list[str]:
        """Return the option once for each folder beside the checkout that the agent may change."""
        return [f"{option}={folder}" for folder in self.copy.writable[1:]]

    def file(self, name: str, text: str) -> str:
        """Write a file that the agent can read but not change, and return its path."""
        path = self.copy.root / name
        path.write_text(text, encoding="utf-8", errors="replace")
        return str(path)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    stdin: str = ""
    variables: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    program: str
    install: str
    launch: Callable[[Request], Launch]
    read: Callable[[Path], reports.Report]
    helpers: tuple[str, ...] = ()  # The programs that its sandbox needs.
    waits_after: str = ""  # After printing this line, it would wait for a person.


def _claude(request: Request) -> Launch:
    sandbox = {
        "enabled": True,
        "failIfUnavailable": True,
        "autoAllowBashIfSandboxed": True,
        "allowUnsandboxedCommands": False,
        "filesystem": {
            "denyRead": [str(path) for path in request.hidden],
            "allowRead": [str(request.copy.root)],
        },
    }
    command = [request.program, "--print", "--output-format=stream-json", "--verbose"]
    command += ["--permission-mode=acceptEdits", "--settings", json.dumps({"sandbox": sandbox})]
    command += ["--no-session-persistence", *request.for_each_folder("--add-dir")]
    first = shlex.quote(os.pathsep.join(map(str, request.copy.programs)))
    before_each_command = f'export PATH={first}:"$PATH"\n'
    variables = {"CLAUDE_ENV_FILE": request.file("claude.sh", before_each_command)}
    return Launch([*command, *request.model_option], request.prompt, variables)


def _codex(request: Request) -> Launch:
    settings = [
        "sandbox_workspace_write.exclude_slash_tmp=true",  # The rivals' copies are there.
        'approval_policy="never"',  # No command is ever approved to leave the sandbox.
        f"shell_environment_policy.set.PATH={json.dumps(request.path, ensure_ascii=False)}",
        # With either of these, the user's shell profile would replace the copy's PATH.
        "allow_login_shell=false",
        "features.shell_snapshot=false",
    ]
    command = [request.program, "exec", "--json", "--ephemeral", "--sandbox=workspace-write"]
    command += [*(f"--config={each}" for each in settings), *request.for_each_folder("--add-dir")]
    variables = {"SHLVL": "1"}  # Without it, bash reads ~/.bashrc when its input is a socket.
    return Launch([*command, *request.model_option, "-"], request.prompt, variables)


def _gemini(request: Request) -> Launch:
    # Its own tool sandbox waits for a person after each refusal, so the tests run in ours.
    # It must write beside its settings, so it gets a copy of them, in memory.
    own = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
    home = request.copy.root / "home"
    home.mkdir(exist_ok=True)
    command = ["bwrap", *request.sandbox(), "--tmpfs", str(home), "--"]
    command += ["/bin/sh", "-c", _COPY_GEMINI_SETTINGS, str(own), request.program]
    command += ["--output-format=stream-json", "--approval-mode=auto_edit"]
    command += [f"--policy={own / 'policies'}"]  # Naming any policy replaces this default.
    command += [f"--policy={request.file('gemini.toml', _GEMINI_POLICY)}"]
    # It does nothing unattended in a folder that it does not trust. This list has only the copy.
    trusted = request.file("trusted.json", json.dumps({str(request.copy.path): "TRUST_FOLDER"}))
    variables = {"GEMINI_CLI_HOME": str(home), "GEMINI_CLI_TRUSTED_FOLDERS_PATH": trusted}
    return Launch([*command, *request.model_option], request.prompt, variables)


def _aider(request: Request) -> Launch:
    events = request.logs / reports.AIDER_EVENTS
    events.write_bytes(b"")
    command = ["bwrap", *request.sandbox(events), "--", request.program]
    command += [f"--message-file={request.file('task.txt', request.prompt)}"]
    command += [f"--test-cmd={gate_requests.COMMAND}", "--auto-test", f"--analytics-log={events}"]
    off = ["analytics", "auto-commits", "gitignore", "check-update", "show-release-notes", "pretty"]
    off += ["show-model-warnings", "detect-urls", "suggest-shell-commands", "fancy-input", "stream"]
    command += [f"--no-{each}" for each in off]
    variables = _PYTHON_OUTPUT | {"BROWSER": "true"}  # It would open its help pages.
    return Launch([*command, *request.model_option], variables=variables)


def _mini_swe_agent(request: Request) -> Launch:
    sandbox = {
        "environment_class": "bubblewrap",
        "cwd": str(request.copy.path),
        "wrapper_args": [*request.sandbox(), "--unshare-net"],
        "timeout": limits.CHECK_SECONDS,  # For one command, which may be the gate.
    }
    settings = yaml.safe_dump({"run": {"task": request.prompt}, "environment": sandbox})
    own = os.environ.get("MSWEA_MINI_CONFIG_PATH", "mini.yaml")
    command = [request.program, f"--config={own}", f"--config={request.file('m.yaml', settings)}"]
    command += ["--agent-class=default", f"--output={request.logs / reports.TRAJECTORY}"]
    variables = {"MSWEA_CONFIGURED": "true"}  # Its first run would start by asking questions.
    return Launch([*command, *request.model_option], variables=_PYTHON_OUTPUT | variables)


_ON_LINUX = sys.platform == "linux"
PRESETS = {
    "claude": Preset(
        "claude",
        "npm install -g @anthropic-ai/claude-code",
        _claude,
        reports.claude,
        ("bwrap", "socat") if _ON_LINUX else (),
    ),
    "codex": Preset("codex", "npm install -g @openai/codex", _codex, reports.codex),
    "gemini": Preset(
        "gemini", "npm install -g @google/gemini-cli", _gemini, reports.gemini, ("bwrap",)
    ),
    "aider": Preset(
        "aider",
        "uv tool install --python 3.12 aider-chat",
        _aider,
        reports.aider,
        ("bwrap",),
        reports.AIDER_HAS_NO_KEY,
    ),
    "mini-swe-agent": Preset(
        "mini-swe-agent",
        f"uv tool install mini-swe-agent --with '{LITELLM_FOR_MINI}'",
        _mini_swe_agent,
        reports.mini_swe_agent,
        ("bwrap",),
    ),
}
