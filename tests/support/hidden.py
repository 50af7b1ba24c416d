"""Hidden checks for the pod `quiz`, sealed through the API."""

import json

from launchpad.canonical import sha256
from launchpad.gate.hidden_checks import HiddenChecks, HiddenFile
from launchpad.sealing.commitment import new_salt
from launchpad.sealing.hidden import HiddenOpening
from ledger.signing import site_key

FOLDER = ".launchpad/checks/round-1/hidden"
TESTS = ["zq-answers", "zq-explains"]
# It passes when answer.txt says "right", and why.txt says "because".
SCRIPT = """\
result() { [ "$(as-entry cat "$1")" = "$2" ] && echo passed || echo failed; }
echo "zq-secret log"
echo '{"tests": [{"name": "zq-answers", "status": "'$(result answer.txt right)'"},
  {"name": "zq-explains", "status": "'$(result why.txt because)'"}]}' > "$LAUNCHPAD_GATE_OUT"
"""
OWN_CHECK = {
    f"{FOLDER}/check.json": json.dumps({"run": f"sh {FOLDER}/run.sh"}),
    f"{FOLDER}/run.sh": SCRIPT,
}
THOROUGH = {"answer.txt": "right\n", "why.txt": "because\n"}


def hidden_checks(files, tests=()):
    laid = {path: HiddenFile(content=text.encode()) for path, text in files.items()}
    return HiddenChecks(files=laid, tests=tests)


def opening_for(game, **changes):
    facts = {"site": site_key(), "pod": game.slug, "round": game.number, "salt": new_salt()}
    opening = HiddenOpening(**facts, checks=hidden_checks(OWN_CHECK, TESTS))
    return json.dumps(opening.as_json() | changes).encode()


def send_seal(game, opening, deposit=None, caller=None, **query):
    deposit = game.lock(opening) if deposit is None else deposit
    caller = caller or game.world.creator
    return caller.put(f"{game.path}/hidden/seal", deposit, commitment=sha256(opening), **query)


def seal_hidden(game, deposit=None):
    send_seal(game, opening := opening_for(game), deposit).ok()
    return opening


def reveal_hidden(game, opening):
    reply = game.world.creator.put(f"{game.path}/hidden/reveal", opening)
    game.world.run_clock()
    return reply


def run_form(game, entry, passed):
    tests = [
        {"name": name, "status": "passed" if number < passed else "failed"}
        for number, name in enumerate(TESTS)
    ]
    return {
        "commitment": game.view["hidden"]["commitment"],
        "commit": entry["commit"],
        "result": {"tests": tests, "log": "<i>zq-secret log</i>"},
    }


def send_runs(game, judge, **passed):
    """Send written runs. `passed` gives each agent the number of tests that it passes."""
    for agent, entry in game.packet(judge).items():
        if agent in passed:
            form = run_form(game, entry, passed[agent])
            judge.put(f"{game.path}/packet/{entry['label']}/hidden", form).ok()
