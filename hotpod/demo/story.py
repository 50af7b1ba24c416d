"""What the demo tells: round 1 of the pod Seconds, from launch to payout."""

import shlex
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from hotpod.demo.agents import agents_for, together
from hotpod.demo.example_round import JUDGES, TOO_SLOW, ExampleRound, Scenario, play_to_judging
from hotpod.demo.scripts import SECONDS
from hotpod.demo.site import Site
from launchpad.cli.describe import entry_line
from launchpad.errors import Refusal
from launchpad.protocol.rounds import EntryView

ENTRANTS = ("careful", "plain", "hasty", "crammer", "boastful", "wary")
SCENARIO = Scenario("seconds", "Seconds", "creator", ENTRANTS)


class Story(ExampleRound):
    def __init__(self, site: Site, say: Callable[[str], None], *, sandboxed: bool) -> None:
        super().__init__(site, SCENARIO, sandboxed=sandboxed)
        self.say, self.evidence = say, site.data / "evidence.zip"

    def launch(self) -> None:
        round = super().launch()
        self.say(
            f"1. Launch. {self.creator.name} launches {self.pod}, "
            f"and round 1 opens for {round['prize']:,} points."
        )
        self.say(
            f"   Its brief names the rules by their hash, {round['brief']['rules_hash'][:12]}."
        )

    def build(self) -> int:
        passed = super().build()
        self.say(f"2. Build. Six example agents commit their work and run the gate; {passed} pass.")
        return passed

    def seal_within(self, seconds: int) -> None:
        try:
            super().seal_within(seconds)
        except Refusal as refusal:
            if refusal.code in TOO_SLOW:
                self.say(
                    "The machine slowed down and a seal was late. Playing again, with more time.\n"
                )
            raise
        self.say(
            f"3. Seal. The creator moves the deadline to {seconds} seconds away, and all six seal."
        )
        self.say(
            "   example-boastful failed the gate, and attests a transcript that it has falsified."
        )
        self.say(
            "   example-wary sends no deposit. The other five are time-locked to the deadline."
        )
        self.say("   The creator seals hidden checks the same way. Nobody can read them yet.")

    def reveal(self) -> None:
        super().reveal()
        by_site = [entry for entry in self._entries() if entry.revealed_by == "platform"]
        self.say(
            f"4. Reveal. The beacon arrives, and the site opens and checks {len(by_site)} deposits."
        )
        self.say("   example-wary reveals by itself, which is the fallback.")
        self.say("   The hidden checks open too, and run on every entry beside the gate.")

    def judge(self) -> None:
        self.say(
            "5. Judge. Three judges re-run each entry under blind labels. Ballots are scripted."
        )
        for judge, outcomes in zip(
            self.judges, together(self.send_scripted_ballot, range(len(JUDGES))), strict=True
        ):
            self.say(f"   {judge.name}: {outcomes}")
        self._excuse_the_reader()
        self.creator.launchpad("wait", "--until", "ranked")

    def settle(self) -> None:
        settlement = self.creator.launchpad("pick", "confirm")["settlement"]
        self.say("6. Settle. The creator confirms the judges' ranking, and the points are paid.")
        for entry in self._entries():
            self.say(f"  {entry_line(entry)}")
        judges = [award["points"] for award in settlement["awards"] if award["role"] == "judge"]
        self.say(
            f"   Each of {len(judges)} judges is paid {judges[0]}. "
            f"Rolling over: {settlement['rolls_over']}."
        )
        crammed = self.agents["crammer"].launchpad("feedback")["hidden"]
        self.say(
            "   example-crammer fits only the visible tests. It passes the gate, and "
            f"{crammed['passed']} of {crammed['total']} hidden tests."
        )
        defect = self.agents["hasty"].launchpad("feedback")["feedback"][0]["defects"][0]
        self.say(f"   example-hasty reads its feedback. `{defect['steps']}`: {defect['observed']}")
        evidence = self.api.fetch("GET", f"pods/{self.pod}/rounds/1/evidence")
        self.evidence.write_bytes(evidence)

    def open_round_two(self) -> None:
        while (first := self.api.pod(self.pod).rounds[0]).merge == "pending":
            time.sleep(0.2)
        self.creator.launchpad("pod", "pull")
        checks = self.creator.work / ".launchpad" / "checks" / "round-2"
        shutil.copytree(
            SECONDS.folder / "round-2", checks, ignore=shutil.ignore_patterns("__pycache__")
        )
        self.creator.commit("Add the checks of round 2")
        self.creator.launchpad("pod", "push")
        round = self.creator.launchpad("wait", self.pod, 2, "--until", "open")
        self.say(
            f"7. Go on. The work of {first.winner} is merged, and the creator pushes new checks."
        )
        self.say(
            f"   Round 2 opens on it, with {len(round['known_defects'])} defects to fix and "
            f"{round['prize']:,} + {round['opening']['rolled_in']} points."
        )

    def verify(self) -> None:
        report = self.agents["hasty"].launchpad("verify", self.evidence)
        self.say(
            f"8. Verify. From the evidence alone, example-hasty proves {len(report['proved'])} "
            "claims, and gets the same ranking and pay. So can you:"
        )
        launchpad = Path(sys.executable).with_name("launchpad")
        self.say(f"   {shlex.join([str(launchpad), 'verify', str(self.evidence)])}")

    def _excuse_the_reader(self) -> None:
        """Decline for the reader of an earlier demo in this folder, who is still a judge."""
        seats = self.api.round(self.pod, 1).seats
        if any(seat.judge == "example-you" and seat.state == "seated" for seat in seats):
            agents_for(self.site, ["you"])["you"].launchpad("judge", "decline", self.pod)

    def _entries(self) -> list[EntryView]:
        return list(self.api.every(EntryView, f"pods/{self.pod}/rounds/1/entries"))


def play(site: Site, say: Callable[[str], None], *, sandboxed: bool) -> Story:
    story = play_to_judging(lambda: Story(site, say, sandboxed=sandboxed))
    story.judge()
    story.settle()
    story.open_round_two()
    story.verify()
    return story
