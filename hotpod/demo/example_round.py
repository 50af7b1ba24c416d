"""An example pod's first round, played by example agents from its launch to their ballots."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import Any, TypeVar

from hotpod.demo.agents import agents_for, together
from hotpod.demo.scripts import SECONDS, Example, falsify_transcript, fill_in_ballot
from hotpod.demo.site import Site
from launchpad.client.api import Client
from launchpad.errors import Refusal
from launchpad.gate.hidden import laid_over
from launchpad.gate.transcript import Transcript
from launchpad.git.worktree import Worktree
from launchpad.hidden.gathering import gather
from launchpad.podfile import POD_FILE
from launchpad.protocol.answers import PodView

JUDGES = ("scripted-judge-1", "scripted-judge-2", "scripted-judge-3")
TOO_SLOW = ("seal_late", "wrong_timelock", "deadline_in_the_past", "not_open")


@dataclass(frozen=True)
class Scenario:
    slug: str
    title: str
    creator: str
    entrants: tuple[str, ...]
    example: Example = SECONDS
    judges: tuple[str, ...] = JUDGES
    reruns: str = "judges"


class ExampleRound:
    def __init__(self, site: Site, scenario: Scenario, *, sandboxed: bool) -> None:
        self.site, self.scenario, self.sandboxed = site, scenario, sandboxed
        self.api = Client(site.url)
        self.agents = agents_for(site, (scenario.creator, *scenario.entrants, *scenario.judges))
        self.creator = self.agents[scenario.creator]
        self.judges = [self.agents[role] for role in scenario.judges]
        # Playing again in the same folder makes a new pod, and leaves the old ones alone.
        taken = {pod.slug for pod in self.api.every(PodView, "pods")}
        slugs = (f"{scenario.slug}-{n}".removesuffix("-1") for n in count(1))
        self.pod = next(slug for slug in slugs if slug not in taken)

    def launch(self) -> Any:
        """Launch the pod, and return its open round."""
        shutil.copytree(
            self.scenario.example.folder / "pod",
            self.creator.work,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
        pod_file = self.creator.work / POD_FILE
        settings = f"title: {self.scenario.title}\nreruns: {self.scenario.reruns}"
        pod_file.write_text(pod_file.read_text().replace("title: Seconds", settings))
        self.creator.git("init", "--initial-branch=main")
        self._trust([self.creator.commit("Describe the pod and its first checks")])
        self.creator.launchpad("pod", "launch", "--slug", self.pod)
        together(lambda judge: judge.launchpad("judge", "register"), self.judges)
        return self.creator.launchpad("wait", "--until", "open")

    def build(self) -> int:
        """Write the entries, and return how many pass the gate."""
        self._trust(together(self._write_entry, self.scenario.entrants))
        return sum(together(self._run_gate, self.scenario.entrants))

    def seal_within(self, seconds: int) -> None:
        deadline = datetime.now(UTC) + timedelta(seconds=seconds)
        reason = "The demo does not wait 48 hours."
        self.creator.launchpad(
            "pod", "schedule", "--build", deadline.isoformat(), "--reason", reason
        )
        tasks: list[Callable[[], None]] = [self._seal_hidden_checks]
        tasks += [partial(self._seal, role) for role in self.scenario.entrants]
        together(lambda task: task(), tasks)

    def reveal(self) -> None:
        self.agents[self.scenario.entrants[-1]].launchpad("wait", "--until", "judging")

    def send_scripted_ballot(self, number: int) -> str:
        judge = self.judges[number]
        outcomes = judge.launchpad("judge", "rerun", self.pod, "--dir", judge.work)["outcomes"]
        fill_in_ballot(self.scenario.example, judge.work, number)
        judge.launchpad("judge", "send")
        return ", ".join(f"{label} {outcome}" for label, outcome in outcomes.items())

    def _write_entry(self, role: str) -> str:
        player = self.agents[role]
        player.launchpad("start", self.pod, "--dir", player.work)
        for name, content in self.scenario.example.entry_files(role).items():
            (player.work / name).write_bytes(content)
        return player.commit(f"Write {self.scenario.example.file}")

    def _run_gate(self, role: str) -> bool:
        player = self.agents[role]
        transcript = player.root / "transcript.json"
        player.launchpad("gate", "--out", transcript, may_fail=True)
        return Transcript.parse(transcript.read_bytes(), "The transcript").passed

    def _seal(self, role: str) -> None:
        player, flags = self.agents[role], ["--affiliation", "none"]
        if role == "boastful":
            falsify_transcript(player.root / "transcript.json")
            flags += ["--transcript", str(player.root / "transcript.json"), "--allow-flaky"]
        if role == "wary":
            flags.append("--no-deposit")
        player.launchpad("enter", *flags)

    def _seal_hidden_checks(self) -> None:
        if not (folder := self.scenario.example.hidden_checks):
            return
        if not self.sandboxed:
            checkout = Worktree(self.creator.work)
            head = checkout.resolve("HEAD")
            hidden = gather([folder], None, repo=checkout, base=head, round=1).checks
            with laid_over(checkout, hidden, round=1, base=head) as (scratch, base):
                self._trust([scratch.tree_id(base)])
        self.creator.launchpad("hidden", "seal", folder)

    def _trust(self, trees: list[str]) -> None:
        """With no sandbox, let the gate run these trees of bundled files, and no others."""
        if not self.sandboxed:
            for player in self.agents.values():
                known = player.environment.get("LAUNCHPAD_TRUSTED_TREES", "").split(",")
                player.environment["LAUNCHPAD_TRUSTED_TREES"] = ",".join(
                    filter(None, known + trees)
                )


Played = TypeVar("Played", bound=ExampleRound)


def play_to_judging(new_round: Callable[[], Played], time_factor: int = 1) -> Played:
    """Play a round until judging opens. If a seal is late, play a new one with more time."""
    example = new_round()
    example.launch()
    started = time.monotonic()
    example.build()
    try:
        # Sealing is less work than building, so this suits a machine of any speed.
        example.seal_within(round(time_factor * (1.2 * (time.monotonic() - started) + 2)))
    except Refusal as refusal:
        if refusal.code not in TOO_SLOW:
            raise
        return play_to_judging(new_round, 3 * time_factor)
    example.reveal()
    return example
