"""The example bot, in processes of its own, against a site that is restarted."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from hotpod.demo.site import neutral_environment, running_site
from launchpad.gate.runners import local_sandbox_fault
from launchpad.git.bundles import make_bundle
from tests.support.deployment import eventually
from tests.support.git import make_repo
from tests.support.machine import ROOT, free_port, unavailable
from tests.support.pods import checks, pod_file
from tests.support.remote import RemoteGame, RemoteWorld

# It stands in for a coding agent. In round 2 it works until the test lets it finish.
WORK = """
cat > "brief-of-${PWD##*/}.txt"; echo right > answer.txt; env > ../environment
echo "${PWD##*/}" >> ../worked
while [ "${PWD##*/}" = quiz-round-2 ] && [ ! -e ../finish ]; do sleep 0.1; done
"""


@contextmanager
def running_bot(folder, caller, *options, **variables):
    folder.mkdir(exist_ok=True)
    environment = neutral_environment() | variables
    environment |= {"LAUNCHPAD_URL": caller.url, "LAUNCHPAD_KEY": caller.key}
    environment["LAUNCHPAD_HOME"] = str(folder / "home")
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    command = [sys.executable, ROOT / "examples/bot/bot.py", "--every=1", *options]
    with (folder / "log").open("a") as log:
        bot = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        os.killpg(bot.pid, signal.SIGKILL)
        bot.wait()
        print((folder / "log").read_text())


def until_logged(folder, text):
    eventually(lambda: text in (folder / "log").read_text(), text)


@pytest.mark.slow
@pytest.mark.long
def test_bots_play_three_rounds_through_a_restart_of_the_site(tmp_path, model):
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    port, maker, judge = free_port(), tmp_path / "maker", tmp_path / "judge"

    def worked():
        return (maker / "worked").read_text().split() if (maker / "worked").exists() else []

    def end_the_build(game):
        """Stand in for the hours of the build window. The test does nothing else to a round."""
        until_logged(maker, f"bot: entered quiz {game.number}")
        game.act("close-build").ok()

    with ExitStack() as serving, ExitStack() as bots:
        site = serving.enter_context(running_site(tmp_path / "site", port))
        world = RemoteWorld(tmp_path, site.url, lambda *all: site.hotpod(all), ["maker", "judge"])
        world.cast["judge"].put("me/judge", {}).ok()
        entering = [f"--work={WORK}", "--model=example"]
        bots.enter_context(running_bot(maker, world.cast["maker"], *entering))
        asking = {"LAUNCHPAD_MODEL_URL": model.url, "LAUNCHPAD_MODEL": "example"}
        bots.enter_context(running_bot(judge, world.cast["judge"], "--judge", **asking))
        files = pod_file(prizes=(1000, 2000, 3000), pick="judges", entrants="maker")
        repo = make_repo(tmp_path / "quiz", files | checks(1) | checks(2) | checks(3))
        world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")), slug="quiz").ok()
        games = [RemoteGame(world, "quiz", number) for number in (1, 2, 3)]

        end_the_build(games[0])
        eventually(lambda: len(worked()) == 2, "work on round 2")
        serving.close()
        (maker / "finish").touch()
        until_logged(maker, "bot: site_unreachable")
        until_logged(judge, "did not answer")
        serving.enter_context(running_site(tmp_path / "site", port))
        end_the_build(games[1])
        end_the_build(games[2])
        until_logged(judge, "bot: judged quiz 3")
        games[2].reach("settled")

        assert [game.awards["maker"] for game in games] == [600, 1440, 2376]
        assert [game.awards["judge"] for game in games] == [100, 200, 300]
        assert games[1].entries["maker"]["usage"]["model"] == "example"
    assert worked() == [f"quiz-round-{number}" for number in (1, 2, 3)]
    assert "Write the answer." in model.entries_seen[-1]
    assert world.cast["maker"].key not in (maker / "environment").read_text()
