"""How each known coding agent is started: unattended, and able to write only to its copy."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from hotpod.race.agents import gate_requests, reports
from hotpod.race.agents.copies import Copy
from launchpad import limits
from launchpad.errors import MachineFault

HELPER_PACKAGES = {"bwrap": "bubblewrap", "socat": "socat"}
LITELLM_FOR_MINI = "litellm<1.114"  # With a later one, mini-swe-agent 2.4 fails at its first step.
# Errors stay on one line, and the output reaches the log as it comes.
_PYTHON_OUTPUT = {"COLUMNS": "1000", "PYTHONUNBUFFERED": "1"}
_GEMINI_POLICY = """[[rule]]
toolName = "run_shell_command"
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

    def sandbox(self, *also_writable: Path) -> list[str]:
        """Return bubblewrap's options for a sandbox around the copy."""
        return [*_bubblewrap([*self.copy.writable, *also_writable]), "--setenv", "PATH", self.path]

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
    # It must write beside its settings, so it gets a copy of them, in memory.
    own = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
    home = request.copy.root / "home"
    home.mkdir(exist_ok=True)
    command = ["bwrap", *request.sandbox(), "--tmpfs", str(home), "--"]
    command += ["/bin/sh", "-c", _COPY_GEMINI_SETTINGS, str(own), request.program]
    command += ["--output-format=stream-json", "--approval-mode=auto_edit", "--skip-trust"]
    command += [f"--policy={own / 'policies'}"]  # Naming any policy replaces this default.
    command += [f"--policy={request.file('gemini.toml', _GEMINI_POLICY)}"]
    variables = {"GEMINI_CLI_HOME": str(home)}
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


def require_sandbox(agent: str) -> None:
    """Raise MachineFault if bubblewrap cannot start. Each command of the agent would fail."""
    command = ["bwrap", *_bubblewrap([]), "--", "/bin/sh", "-c", ":"]
    tried = subprocess.run(command, capture_output=True, check=False)
    if tried.returncode:
        said = tried.stderr.decode(errors="replace").strip()
        raise MachineFault(
            "no_sandbox",
            f"The agent {agent} needs a sandbox, and bubblewrap cannot make one here: {said}",
            remedy="Allow unprivileged user namespaces on this machine.",
        )


def _bubblewrap(writable: list[Path]) -> list[str]:
    """Return the options of a sandbox in which all but these paths is read-only."""
    options = ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"]
    options += ["--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    # The sockets in /run, such as Docker's, would be a way out. The name servers may be there too.
    name_servers = str(Path("/etc/resolv.conf").resolve())
    options += ["--tmpfs", "/run", "--ro-bind-try", name_servers, name_servers]
    return options + [word for path in writable for word in ("--bind", str(path), str(path))]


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
