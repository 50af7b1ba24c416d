"""Fetching from, and pushing to, a forge over HTTP."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field

from launchpad.git.bundles import TOLERATED_FLAWS
from launchpad.git.repo import GitFailed, Repo
from launchpad.text import printable

# GitHub words its own faults as rejections too. They say nothing about the commit.
_OWN_FAULT = re.compile(r"Internal Server Error|\(failure\)|timeout|cannot lock ref")
REMOTE_LINES = 60


@dataclass(frozen=True)
class _Online(Repo):
    token: str = field(default="", repr=False)

    def environment(self) -> dict[str, str]:
        config = {"fetch.fsckObjects": "true", "protocol.allow": "never"}
        config |= {f"protocol.{name}.allow": "always" for name in ("http", "https")}
        config |= {f"fetch.fsck.{flaw}": "ignore" for flaw in TOLERATED_FLAWS}
        if self.token:  # In the environment, where `ps` does not show it.
            credentials = b64encode(f"x-access-token:{self.token}".encode()).decode()
            config["http.extraHeader"] = f"Authorization: Basic {credentials}"
        environment = {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(config))}
        for index, (key, value) in enumerate(config.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return super().environment() | environment


def fetch_branch(repo: Repo, url: str, branch: str, known: str = "") -> str:
    """Fetch a branch and return its commit. `known` is a commit that need not be sent."""
    if known:
        repo.run("update-ref", "refs/heads/known", known)
    _Online(repo.path).run(
        "fetch", "--quiet", "--no-tags", "--", url, f"+refs/heads/{branch}:refs/heads/fetched"
    )
    return repo.resolve("refs/heads/fetched")


def push_branches(repo: Repo, url: str, token: str, commits: Mapping[str, str]) -> dict[str, str]:
    """Set each branch to its commit, in one push. Returns why the remote refused any of them."""
    refspecs = [f"+{commit}:refs/heads/{branch}" for branch, commit in commits.items()]
    pushed = _Online(repo.path, token).attempt("push", "--porcelain", "--", url, *refspecs)
    lines = [line.split("\t") for line in pushed.stdout.decode(errors="replace").splitlines()]
    results = [line for line in lines if len(line) == 3]
    said = _remote_lines(pushed.stderr)
    refused = {
        refspec.partition(":refs/heads/")[2]: "\n".join([summary, *said])
        for flag, refspec, summary in results
        if flag == "!" and "[remote rejected]" in summary and not _OWN_FAULT.search(summary)
    }
    if pushed.returncode and (
        not refused or sum(flag == "!" for flag, *_ in results) > len(refused)
    ):
        raise GitFailed("push", pushed.stderr)
    return refused


def _remote_lines(stderr: bytes) -> list[str]:
    """Return what the remote said, without its rules and blank lines. It tells how to go on."""
    lines = re.findall(r"(?m)^remote: (.*)$", stderr.decode(errors="replace"))
    worded = [line.strip(" \N{EM DASH}") for line in lines if re.search(r"\w", line)]
    return [printable(line[:500]) for line in worded[:REMOTE_LINES]]
