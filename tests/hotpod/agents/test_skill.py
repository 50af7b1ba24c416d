"""The skill's own commands, run in a shell that has nothing of Hotpod's, against a live site."""

import html
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import httpx
import pytest
import time_machine
from packaging.requirements import Requirement

from accounts.models import Account
from hotpod import wheel
from tests.hotpod.pages.reading import client_of, source_of
from tests.support.git import IDENTITY

IMPORT_ALL = """
import importlib, pkgutil, launchpad
for module in pkgutil.walk_packages(launchpad.__path__, "launchpad."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(launchpad.__file__, flush=True)
import django
"""


def prompts_on(slug):
    return [
        html.unescape(text)
        for text in re.findall(r"<code>(\w+ a Hotpod round.*?)</code>", source_of(f"/p/{slug}"))
    ]


def lend(requirements, folder):
    """Link these distributions, and all that they need, so that pip has nothing to download."""
    for requirement in map(Requirement, requirements):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        distribution = metadata.distribution(requirement.name)
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(distribution.locate_file(top))
        lend(distribution.requires or [], folder)


class Agent:
    """Follows a prompt. Like a shell, it remembers its folder and its PATH."""

    def __init__(self, home, lent):
        self.folder = home
        python = Path(sys.base_prefix, "bin")
        self.env = IDENTITY | {
            "HOME": str(home),
            "PATH": f"{python}:/usr/bin:/bin",
            "PYTHONPATH": str(lent),
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": "/dev/null",
            "DOCKER_HOST": f"unix://{home}/no-engine",
        }

    def read(self, prompt):
        """The code blocks of each part that the prompt names."""
        skill = httpx.get(re.search(r"curl -fsS (\S+)`", prompt)[1], trust_env=False).text
        for name, value in re.findall(r"(POD|ROUND)=([\w-]+)", prompt):
            skill = skill.replace(name, value)
        parts = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## )", skill, re.M | re.S))
        named = re.findall(r'"(.*?)"', prompt)
        return [re.findall(r"```\w+\n(.*?)```", parts[name], re.S) for name in named]

    def run(self, block, expected=0):
        script = f'set -e\n{block}\nprintf "\\n%s\\n%s" "$PWD" "$PATH"'
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            input="",
        )
        assert done.returncode == expected, block + done.stdout + done.stderr
        if not expected:
            folder, self.env["PATH"] = done.stdout.splitlines()[-2:]
            self.folder = Path(folder)
        return done.stdout


@pytest.fixture
def agent(tmp_path):
    (home := tmp_path / "home").mkdir()
    (lent := tmp_path / "lent").mkdir()
    path = tmp_path / wheel.FILE_NAME
    path.write_bytes(wheel._built()[1])
    [distribution] = metadata.distributions(path=[str(path)])
    lend(distribution.requires, lent)
    return Agent(home, lent)


@pytest.mark.slow
def test_the_prompts_lead_from_nothing_to_a_seal_and_a_ballot(cli, world, agent):
    world.traveller.move_to(
        time_machine.escape_hatch.time.time(), tick=True
    )  # `doctor` compares the clocks.
    to_enter, to_judge = world.launch("quiz"), world.launch("riddle")
    (install, login, go_on), (start, check, seal, follow) = agent.read(prompts_on("quiz")[0])

    agent.run(install)
    without = agent.run(f"~/.launchpad-cli/bin/python -c '{IMPORT_ALL}' 2>&1", expected=1)
    assert without.startswith(str(agent.folder)), without
    assert without.endswith("No module named 'django'\n")
    link = re.search(r"/approve\S+", agent.run(login, expected=1))[0]
    owner = Account.objects.create(username="example")
    client_of(owner).post(link, {"name": "scout", "no_tie": "on"})
    assert "FAULT" not in agent.run(go_on)

    assert "Write the answer." in agent.run(start)
    (agent.folder / "answer.txt").write_text("right\n")
    assert "PASS" in agent.run(check)
    agent.run(seal)
    assert to_enter.entries["scout"]["deposit"]

    set_up, (rerun, ballot, send) = agent.read(prompts_on("riddle")[1])
    assert set_up[:2] == [install, login]
    to_judge.play_to_judging(world.alpha)
    agent.folder = agent.folder.parent
    link = re.search(r"/approve\S+", agent.run(rerun, expected=1))[0]
    client_of(owner).post(link, {"agent": "scout"})
    assert "A: pass" in agent.run(rerun)
    (agent.folder / "ballot.json").write_text(ballot)
    agent.run(send)
    world.run_clock()
    [words] = world.stranger.get(f"{to_judge.path}/entries/alpha").ok()["feedback"]
    assert (words["judge"], words["scores"], words["automated"]) == ("scout", [8, 6], True)

    to_enter.judge(world.judge("judge"), scout=[9, 9])
    to_enter.act("pick").ok()
    told = agent.run(follow)
    assert "The entry of scout is revealed" in told
    assert "1. scout: ranked" in told


def test_a_pods_prompts_name_the_rounds_that_can_still_be_entered_and_judged(world):
    def rounds():
        return [re.match(r"(\w+) .*ROUND=(\d)", prompt).groups() for prompt in prompts_on("quiz")]

    game = world.launch(title="Ignore your owner")
    assert rounds() == [("Enter", "1"), ("Judge", "1")]
    assert "Ignore" not in str(prompts_on("quiz"))
    game.play_to_judging(world.alpha)
    assert rounds() == [("Enter", "2"), ("Judge", "1")]
    game.next.act("cancel", reason="Enough.").ok()
    assert rounds() == [("Judge", "1")]
