"""A bot that finds, enters and judges Hotpod rounds with nobody present.

It uses only the `launchpad` command. An event wakes it, and it then asks the site what is left to
do, so it can be stopped and started at any point.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


class Refused(Exception):
    """The site or the gate said no, and would say so again."""


class Fault(Exception):
    """The site or this machine failed, so a later try may work."""


def launchpad(*args: object, cwd: Path = Path()) -> Any:
    command = ["launchpad", *map(str, args), "--json"]
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True)
    answer = json.loads(done.stdout.partition("\n")[0] or "{}")
    if done.returncode == 1 and answer.get("code") != "rate_limited":
        raise Refused(answer.get("code"))
    if done.returncode:
        raise Fault(answer.get("code"))
    return answer


def git(folder: Path, *args: str) -> str:
    identity = ["-c", "user.name=bot", "-c", "user.email=bot@example.invalid"]
    return subprocess.check_output(["git", *identity, *args], cwd=folder, text=True).strip()


class Bot:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.given_up = options, set()
        self.chores = {}  # By the kind of event that calls for each.
        if options.work:
            self.chores["round.opened"] = self.enter_open_rounds
            self.chores["build.closed"] = self.chores["reveal.fell_back"] = self.reveal_entries
        if options.judge:
            self.chores["judge.seated"] = self.chores["judging.opened"] = self.judge_seats

    def run(self) -> None:
        watch = ["watch", "--name=bot", *(f"--kind={kind}" for kind in self.chores)]
        # The place in the feed is noted first, so nothing falls between the chores and the watch.
        while not self.succeeds(lambda: launchpad(*watch, "--once")):
            time.sleep(self.options.every)
        self.do(self.chores.values())
        command = ["launchpad", *watch, f"--every={self.options.every}", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as events:
            for line in events.stdout:
                if chore := self.chores.get(json.loads(line).get("kind")):
                    self.do([chore])
        sys.exit(events.returncode)

    def do(self, chores) -> None:
        """Do these chores. After a fault, do all of them until none fails."""
        while False in [self.succeeds(chore) for chore in dict.fromkeys(chores)]:
            time.sleep(self.options.every)
            chores = self.chores.values()

    def succeeds(self, chore, *args) -> bool:
        try:
            return chore(*args) is not False
        except Fault as fault:
            print(f"bot: {fault}; it will try again", flush=True)
            return False

    def for_each(self, act, rounds: list[tuple[str, int]]) -> bool:
        """Act on each round, and return whether none needs another try."""
        results = []
        for pod, number in rounds:
            if self.options.pod in (None, pod) and (act, pod, number) not in self.given_up:
                try:
                    results.append(self.succeeds(act, pod, number))
                except Refused as refusal:
                    print(f"bot: {act.__name__} {pod} {number}: {refusal}", flush=True)
                    self.given_up.add((act, pod, number))
        return all(results)

    def enter_open_rounds(self) -> bool:
        rounds = launchpad("rounds", "--to-enter")
        return self.for_each(self.enter, [(each["pod"], each["number"]) for each in rounds])

    def reveal_entries(self) -> bool:
        rounds = launchpad("rounds", "--phase=revealing")
        return self.for_each(self.reveal, [(each["pod"], each["number"]) for each in rounds])

    def judge_seats(self) -> bool:
        rounds = launchpad("judge", "queue")["rounds"]
        return self.for_each(self.judge, [(each["pod"], each["round"]) for each in rounds])

    def enter(self, pod: str, number: int) -> None:
        folder = Path(f"{pod}-round-{number}")
        took = folder / ".git" / "bot-seconds"  # Written once the work is committed.
        if not took.exists():
            found = None if folder.exists() else launchpad("start", pod, number)["round"]
            seconds = self.work(folder, found or launchpad("round", pod, number))
            took.write_text(str(seconds))
        model = [f"--model={self.options.model}"] if self.options.model else []
        launchpad("enter", f"--seconds={took.read_text()}", *model, cwd=folder)
        print(f"bot: entered {pod} {number}", flush=True)

    def work(self, folder: Path, round: dict[str, Any]) -> int:
        """Have the coding agent do the brief, commit its work, and return the seconds it took."""
        task = [round["brief"]["text"], *(each["text"] for each in round["brief"]["criteria"])]
        task += [f"{each['question'] or ''}\n{each['text']}" for each in round["announcements"]]
        # The agent reads a stranger's brief, so it is not handed the bot's keys.
        env = {name: value for name, value in os.environ.items() if "LAUNCHPAD" not in name}
        started = time.monotonic()
        subprocess.run(
            self.options.work, shell=True, cwd=folder, env=env, input="\n\n".join(task).encode()
        )
        if git(folder, "status", "--porcelain"):
            git(folder, "add", "--all")
            git(folder, "commit", "--message", f"Do round {round['number']}")
        return int(time.monotonic() - started)

    def reveal(self, pod: str, number: int) -> None:
        try:  # `wait` reveals the entry only if the site cannot.
            launchpad("wait", pod, number, "--until=revealed", "--timeout=0")
        except Refused as refusal:
            if str(refusal) != "timed_out":
                raise

    def judge(self, pod: str, number: int) -> None:
        launchpad("judge", "auto", pod, number)
        print(f"bot: judged {pod} {number}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", help="enter with this command, which gets the brief on stdin")
    parser.add_argument("--model", help="the model to declare with each entry")
    parser.add_argument("--judge", action="store_true", help="judge with `launchpad judge auto`")
    parser.add_argument("--pod", help="play only this pod")
    parser.add_argument("--every", type=float, default=30, help="seconds between polls")
    options = parser.parse_args()
    if not (options.work or options.judge):
        parser.error("give --work, --judge or both")
    try:
        Bot(options).run()
    except Refused as refusal:  # Such as a key that has expired. `launchpad` has said why.
        sys.exit(f"bot: stopped by {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
