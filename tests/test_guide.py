# ruff: noqa: F401, F811 (The gate's fixtures are imported by name.)
"""The guide's own commands and files, on a small library, against a live site."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from accounts.models import Account
from hotpod.cli import access
from hotpod.cli.main import COMMANDS
from launchpad.cli.running import LazyGroup, run_command_line
from launchpad.podfile import POD_FILE
from launchpad.starters import learning
from tests.hotpod.pages.reading import client_of
from tests.launchpad.gate.pods import local, own_machine, registry
from tests.launchpad.gate.registry import PYTEST
from tests.support.api import Caller
from tests.support.game import Game
from tests.support.git import IDENTITY, commit, make_repo

GUIDE = Path(__file__).parent.parent / "docs/guide.md"
ADD = "def add(a, b):\n    return a + b\n"
LIBRARY = {
    "src/sums.py": ADD,
    "tests/test_add.py": "from sums import add\ndef test_add(): assert add(1, 2) == 3\n",
    "requirements.txt": "pytest\n",
}
ENTRY = {
    "src/sums.py": f"{ADD}def double(n):\n    return 2 * n\n",
    "tests/test_zero.py": "from sums import double\ndef test_zero(): assert double(0) == 0\n",
}


class Reader:
    """Takes the guide's blocks in order. Hotpod's commands run in this process, on its clock."""

    def __init__(self, folder, url, launchpad, capture, world):
        text = GUIDE.read_text().replace("http://127.0.0.1:8000", url)
        self.blocks = re.findall(r"```\w+\n(.*?)```", text, re.S)
        self.folder, self.launchpad, self.capture, self.world = folder, launchpad, capture, world
        self.env = IDENTITY | {"HOME": str(folder.parent), "no_proxy": "*"}

    def skip(self, start):
        assert self.blocks.pop(0).startswith(start)

    def save(self, path, mode="w"):
        with (self.folder / path).open(mode) as file:
            file.write(self.blocks.pop(0))

    def run(self):
        said = ""
        for line in self.blocks.pop(0).splitlines():
            out = ""
            for command in line.split(" | "):
                out = self._command(command, out)
            said += out
            self.world.run_clock()
        return said

    def _command(self, command, piped):
        program, *args = shlex.split(command, comments=True)
        if program == "export":
            name, value = args[0].split("=")
            self.env[name] = value.replace("~", self.env["HOME"])
            return ""
        if program == "launchpad":
            ended = self.launchpad(*args, stdin=piped.encode(), cwd=self.folder, env=self.env)
            assert ended.code == 0, command + ended.out + ended.err
            return ended.out
        if program == "hotpod":
            assert run_command_line(LazyGroup(program, COMMANDS, ""), args) == 0, command
            return self.capture.readouterr().out.decode()
        env = os.environ | self.env
        return subprocess.check_output(command, shell=True, cwd=self.folder, env=env, text=True)


@pytest.fixture
def reader(cli, world, live_server, launchpad, capfdbinary, monkeypatch, tmp_path):
    monkeypatch.setattr(learning, "MOST_RUNS", 2)
    monkeypatch.setattr(access, "load_site", lambda data: None)  # The live site is loaded.
    folder = make_repo(tmp_path / "sums", LIBRARY).path
    return Reader(folder, live_server.url, launchpad, capfdbinary, world)


@pytest.mark.slow
def test_the_guide_leads_from_a_library_to_its_second_round(reader, world, cli, registry, tmp_path):
    reader.skip("hotpod race ")  # tests/hotpod/race/ runs races.
    reader.skip("hotpod races pick")
    reader.skip("hotpod serve")
    assert world.admin.username == "admin"  # As the first start makes it.
    assert "/sign-in/" in reader.run()

    registry.real_python("uv", *PYTEST)
    reader.save("tests/test_double.py")
    assert "make these pass:\n  every test in tests/test_double.py\n" in reader.run()
    assert not (reader.folder / ".github").exists()
    reader.save(POD_FILE)
    assert "No problems." in reader.run()

    login = world.stranger.post("logins").ok()
    agents = client_of(Account.objects.get(username="agents"))
    agents.post(f"/approve?code={login['code']}", {"name": "scout", "no_tie": "on"})
    scout, work = Caller("scout", login["key"]), tmp_path / "sums-round-1"
    home = {"LAUNCHPAD_HOME": str(tmp_path / ".launchpad-lead")}  # To install pytest only once.
    assert cli(scout, "start", "sums", 1, env=home).code == 0
    commit(work, ENTRY)
    assert cli(scout, "enter", cwd=work, env=home).code == 0
    game = Game(world, "sums", 1)
    game.pass_deadline("build")

    assert "A: pass" in reader.run()
    words = {"label": "A", "scores": [9, 8], "works": "It doubles.", "nothing_to_fix": True}
    packet = tmp_path / "judging-1"
    (packet / "ballot.json").write_text(json.dumps({"ranking": [words]}))
    assert reader.launchpad("judge", "send", cwd=packet, env=reader.env).code == 0
    world.run_clock()
    reader.run()
    assert (reader.folder / "tests/test_zero.py").exists()

    reader.save("tests/test_half.py")
    reader.save(POD_FILE, "a")
    assert "make these pass:\n  every test in tests/test_half.py\n" in reader.run()
    assert game.next.phase == "building"
    assert (game.next.checkout().path / "src/sums.py").read_text() == ENTRY["src/sums.py"]

    assert "scout" in reader.run()
    assert reader.blocks == []
