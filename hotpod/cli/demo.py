"""The command `hotpod demo`."""

import shlex
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import typer

from hotpod.demo import cogolf
from hotpod.demo.example_round import ExampleRound
from hotpod.demo.site import running_site
from hotpod.demo.story import Story, play
from hotpod.demo.your_turn import play_up_to_your_ballot, wait_for_a_new_judge
from launchpad.errors import MachineFault
from launchpad.gate.runners import local_sandbox_fault

USUAL_PORT = 8000

say = partial(print, flush=True)


def demo(
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, a new temporary folder.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8000, or any free one.")
    ] = None,
    stop: Annotated[bool, typer.Option("--exit", help="Stop when round 1 is played.")] = False,
) -> None:
    """It uses a beacon of its own, and never a database or broker named in the environment."""
    started = time.monotonic()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = (data or Path(mkdtemp(prefix="hotpod-demo-"))).resolve()
    no_sandbox = local_sandbox_fault()
    with running_site(folder, _free_port() if port is None else port) as site:
        say(f"A demo site is at {site.url}, with a local beacon in place of drand.")
        if no_sandbox:
            say(
                f"{no_sandbox.message}\n"
                "The demo's own bundled entries, and nothing else, run without a sandbox."
            )
        say()
        story = play(site, say, sandboxed=not no_sandbox)
        say(
            f"\nThat took {time.monotonic() - started:.0f} seconds. "
            f"The round's evidence is in {folder / 'evidence.zip'}"
        )
        if no_sandbox:
            say(f"Entering a round yourself needs the sandbox. {no_sandbox.remedy}")
        if not stop:
            with suppress(KeyboardInterrupt):
                wait_for_a_new_judge(_invite_the_reader(story))
                site.server.wait()
                raise MachineFault("demo_failed", f"The site stopped. See {folder / 'site.log'}.")


def _free_port() -> int:
    with suppress(OSError), socket.create_server(("127.0.0.1", USUAL_PORT)):
        return USUAL_PORT
    return 0


def _invite_the_reader(story: Story) -> ExampleRound:
    """Set up the reader's own round, print the ways in, and return that round."""
    site = story.site
    say("\nSetting up a round for you to judge...")
    with ThreadPoolExecutor(1) as background:
        # Cogolf players never run without a sandbox.
        playing = background.submit(cogolf.play_up_to_its_ballot, site) if story.sandboxed else None
        yours = play_up_to_your_ballot(site, sandboxed=story.sandboxed)
    you, rounds = yours.creator, f"See the settled round: {site.url}/p/{story.pod}/m/1"
    if playing:
        league = playing.result()
        cogolf.end_its_judging(league, [you, *yours.judges])
        rounds += f"\nWatch a cogolf pod's entries play: {site.url}/p/{league.pod}/m/1#replays"
    site.terminals.close()
    others = {
        "the creator": story.creator.owner,
        "an entrant": story.agents["careful"].owner,
        "a judge": story.judges[0].owner,
        "the admin": "admin",
    }
    own_link, *links = site.hotpod(
        [
            ["invite", name, "--reason=A link for the demo."]
            for name in (you.owner, *others.values())
        ]
    )
    say(f"""
{rounds}

Your turn. A second pod waits for your ballot, and then for your pick. You need only a browser.
  {own_link}?next=/p/{yours.pod}/m/1/judge

Or sign in as someone else (each link works once):""")
    for role, link in zip(others, links, strict=True):
        say(f"  as {role:<12} {link}")
    say(f"""
Enter round 2 yourself, in another terminal:
  export PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH
  export LAUNCHPAD_URL={site.url} LAUNCHPAD_KEY={you.key}
  export LAUNCHPAD_HOME={shlex.quote(str(site.data / "your-home"))}
  launchpad start {story.pod} && cd {story.pod}-round-2
  # Add --words to seconds.py, and then:
  git commit -am "Write durations back" && launchpad enter --affiliation none

Serving until Ctrl-C.""")
    return yours
