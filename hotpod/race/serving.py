"""The races' site on loopback: for a person to compare and pick, or for a model to judge."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from accounts.agents import agent_with_key, give_up_key
from accounts.invitations import grant_key, invite
from hotpod.config.processes import PYTHON, started
from hotpod.race.models import Race
from hotpod.race.picking import publish_result, require_open
from hotpod.race.round import CREATOR, advance, creator
from judging.judges import register_judge, retire_judge
from judging.unjudged import hand_back
from launchpad.cli.output import tell
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.dependencies.cache import cache_folder
from launchpad.rulebook.phases import Phase
from launchpad.sealing.commitment import new_salt


@contextmanager
def _served() -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """Yield the server and its address."""
    command = ["serve", "--port=0", f"--data={settings.DATA_DIR}"]
    with started(command, dict(os.environ), settings.DATA_DIR / "site.log") as (server, greeting):
        yield server, greeting.split()[-1]


def serve_for_the_pick(race: Race, when_settled: Callable[[], None]) -> None:
    """Serve until Ctrl-C."""
    with suppress(KeyboardInterrupt), _served() as (server, url):
        token = invite(CREATOR, admin=False, reason="To see a race.")
        page = race.get_absolute_url()
        tell(f"\nIn the browser, until Ctrl-C: {url}/sign-in/{token}?next={page}")
        while server.poll() is None:
            time.sleep(1)
            if not race.round.ended_at:
                publish_result(race)
                if race.round.ended_at:
                    when_settled()


def judge_by_model(race: Race, options: Sequence[str]) -> None:
    """Hand the round to `launchpad judge auto`, which re-runs the entries and sends a ballot."""
    require_open(race)
    if (round := race.round).phase == Phase.PICKING:
        raise Refusal("already_judged", f"A model has already scored race {race.number}.")
    name = f"model-judge-{new_salt()[:6]}"  # A judge that has failed is not seated again.
    key = grant_key(name, name, reason="To score a race.")
    judge = agent_with_key(key)
    assert judge
    try:
        register_judge(judge)
        if round.phase == Phase.RANKING_ALONE:
            hand_back(creator(), round)
        with _served() as (_, url), TemporaryDirectory() as home:
            Path(home, "dependencies").symlink_to(cache_folder())
            site = {"LAUNCHPAD_URL": url, "LAUNCHPAD_KEY": key, "LAUNCHPAD_HOME": home}
            command = [*PYTHON, "launchpad", "judge", "auto", round.pod.slug, "1", *options]
            ended = subprocess.run(command, cwd=home, env=os.environ | site, stdout=2)
    finally:
        retire_judge(judge.owner)
        give_up_key(key)
    advance(round)
    if ended.returncode:
        raise MachineFault(
            "not_scored",
            "The model gave no scores, for the reason above.",
            remedy="Try again, or pick without it.",
        )
