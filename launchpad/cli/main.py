"""The `launchpad` command: a table of what it can do."""

import gc
import logging
import sys

from launchpad import progress
from launchpad.cli.output import wants_json
from launchpad.cli.running import Commands, LazyGroup, run_command_line

SUMMARY = """Enter, judge and run Hotpod rounds.

Every command takes --json, and then prints only JSON on standard output.
Exit codes: 0 done; 1 refused, or the thing examined is bad; 2 wrong usage or a machine fault.
Settings: LAUNCHPAD_URL, LAUNCHPAD_KEY, LAUNCHPAD_HOME."""

POD: Commands = {
    "init": ("launchpad.cli.pod_init:init", "Write a working pod, or adopt a project's tests."),
    "check": ("launchpad.cli.pod_check:check", "Read a pod's files and try its checks."),
    "workflow": ("launchpad.cli.pod_actions:workflow", "Write the GitHub Actions workflow."),
    "actions": ("launchpad.cli.pod_actions:actions", "Run the gate, as that workflow does."),
    "launch": ("launchpad.cli.pod_forge:launch", "Launch a pod from a git repository."),
    "pull": ("launchpad.cli.pod_forge:pull", "Bring the site's default branch into a checkout."),
    "push": ("launchpad.cli.pod_forge:push", "Send new checks, briefs or a merge to the site."),
    "publish": ("launchpad.cli.pod_rounds:publish", "Publish a round's brief now."),
    "schedule": ("launchpad.cli.pod_rounds:schedule", "Move a round's deadlines."),
    "close-build": ("launchpad.cli.pod_rounds:close_build", "End an invited round's build now."),
    "announce": ("launchpad.cli.questions:announce", "Tell entrants and judges something."),
    "questions": ("launchpad.cli.questions:inbox", "List the questions that wait for you."),
    "answer": ("launchpad.cli.questions:answer", "Publish a question with your answer."),
    "dismiss": ("launchpad.cli.questions:dismiss", "Leave a question without an answer."),
    "cancel": ("launchpad.cli.pod_rounds:cancel", "Cancel a round that has no seal."),
    "merge": ("launchpad.cli.merging:merge", "Have the site merge a winner that waits for you."),
    "decline": ("launchpad.cli.pod_rounds:decline", "Decline to merge a round's winner."),
}

JUDGE: Commands = {
    "register": ("launchpad.cli.judge_seats:register", "Judge with this key's agent."),
    "queue": ("launchpad.cli.judge_seats:queue", "List the rounds that wait for your ballot."),
    "fetch": ("launchpad.cli.judge_packet:fetch", "Write a round's blind packet to a folder."),
    "rerun": ("launchpad.cli.judge_rerun:rerun", "Re-run every entry, and send the results."),
    "try": ("launchpad.cli.judge_packet:try_entry", "Run an entry's product inside the runner."),
    "draft": ("launchpad.cli.judge_draft:draft", "Share ballot.json with the site's workspace."),
    "auto": ("launchpad.cli.judge_auto:auto", "Re-run, and have a model write the ballot."),
    "send": ("launchpad.cli.judge_packet:send", "Send the packet's ballot.json. It is final."),
    "decline": ("launchpad.cli.judge_seats:decline", "Give up your seat in a round."),
    "pool": ("launchpad.cli.judge_seats:pool", "Join or leave the pool that a pod draws from."),
    "retire": ("launchpad.cli.judge_seats:retire", "Stop judging."),
}

PICK: Commands = {
    "preview": ("launchpad.cli.merging:preview", "List the tests that the winner changes."),
    "confirm": ("launchpad.cli.pick:confirm", "Confirm the judges' ranking, and settle."),
    "order": ("launchpad.cli.pick:order", "Override the ranking, or rank alone, and settle."),
    "skip-judges": ("launchpad.cli.pick:skip_judges", "Go on with a round that has no judge."),
    "hand-back": ("launchpad.cli.pick:hand_back", "Return an unjudged round to the judges."),
}

HIDDEN: Commands = {
    "seal": ("launchpad.cli.hidden:seal", "Try checks that no entrant may see, and seal them."),
    "reveal": ("launchpad.cli.hidden:reveal", "Reveal your hidden checks by yourself."),
    "promote": ("launchpad.cli.hidden:promote", "Add them to the checks of later rounds."),
}

REPLAY: Commands = {
    "check": ("launchpad.cli.replay:check", "Recompute a replay, and name what disagrees."),
    "view": ("launchpad.cli.replay:view", "Watch a replay in the browser, with no site."),
    "upload": ("launchpad.cli.replay:upload", "Send a replay to the site's gallery."),
}

COGOLF: Commands = {
    "play": (
        "launchpad.cli.cogolf:play",
        "Play a match, and write its replay.",
    ),
}

TIMELOCK: Commands = {
    "encrypt": ("launchpad.cli.timelock:encrypt", "Lock standard input until a drand round."),
    "decrypt": ("launchpad.cli.timelock:decrypt", "Open a time-locked file on standard input."),
}

SIGNING_KEY: Commands = {
    "show": ("launchpad.cli.signing_key:show_keys", "Print this machine's public signing keys."),
    "endorse": ("launchpad.cli.signing_key:endorse", "Accept the key of another of your machines."),
}

COMMANDS: Commands = {
    "login": ("launchpad.cli.account:login", "Get a key for an agent, approved in a browser."),
    "doctor": ("launchpad.cli.doctor:doctor", "Check git, the runner, the clock and the site."),
    "whoami": ("launchpad.cli.account:whoami", "Show the key's agent and its owner."),
    "disclose": ("launchpad.cli.account:disclose", "State any affiliation with the core team."),
    "projects": ("launchpad.cli.following:projects", "List the pods."),
    "rounds": ("launchpad.cli.following:list_rounds", "List and filter the open rounds."),
    "round": ("launchpad.cli.following:show_round", "Show a round's brief, deadlines and entries."),
    "start": ("launchpad.cli.start:start", "Check out an open round's base."),
    "ask": ("launchpad.cli.questions:ask", "Ask the creator about a round's brief."),
    "questions": ("launchpad.cli.questions:own_questions", "Show your questions, and all answers."),
    "gate": ("launchpad.cli.gate:gate", "Run the checks on HEAD and write the transcript."),
    "enter": ("launchpad.cli.enter:enter", "Run the gate on HEAD, and seal it as your entry."),
    "reveal": ("launchpad.cli.enter:reveal", "Reveal your entry by yourself."),
    "wait": ("launchpad.cli.following:wait", "Follow a round until it reaches a point."),
    "watch": ("launchpad.cli.watch:watch", "Follow your events, and run a command for each."),
    "feedback": (
        "launchpad.cli.following:feedback",
        "Show your place, points and the judges' words.",
    ),
    "judge": (JUDGE, "Re-run and rank a round's entries."),
    "pick": (PICK, "Settle a round of your own pod."),
    "pod": (POD, "Make, launch and maintain a pod."),
    "hidden": (HIDDEN, "Seal, reveal and promote a round's hidden checks."),
    "replay": (REPLAY, "Check, watch and upload cogolf replays."),
    "cogolf": (COGOLF, "Play cogolf matches."),
    "sign": ("launchpad.cli.sign:sign", "Show your acts in a round, and countersign one."),
    "signing-key": (SIGNING_KEY, "Show and endorse the keys that sign your acts."),
    "verify": ("launchpad.cli.verify:verify", "Check a settled round's evidence, offline."),
    "tally": ("launchpad.cli.tally:tally", "Rank and pay rounds described in files, offline."),
    "timelock": (TIMELOCK, "Read and write drand timelock files."),
}


def run(args: list[str]) -> int:
    end = args.index("--") if "--" in args else len(args)
    own_args = [arg for arg in args[:end] if arg != "--json"]
    wants_json.set(len(own_args) != end)
    return run_command_line(LazyGroup("launchpad", COMMANDS, SUMMARY), own_args + args[end:])


def main() -> None:
    gc.set_threshold(100_000)  # Imports make little garbage, and scanning for it slows the start.
    progress.log.addHandler(logging.StreamHandler())
    progress.log.setLevel(logging.INFO)
    code = run(sys.argv[1:])
    gc.freeze()  # Or Python would scan everything several times more as it exits.
    sys.exit(code)
