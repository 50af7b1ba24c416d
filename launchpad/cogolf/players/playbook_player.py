"""The program of both built-in players. It runs in a sandbox, beside its own playbook.json."""

import json
import sys
from typing import Any


def answer(playbook: dict[str, Any], observation: dict[str, Any]) -> dict[str, Any]:
    page = playbook[observation["task"]["key"]]
    names: dict[str, Any] = {}
    exec(page["impl"], names)
    tests = [test | {"expect": names["solve"](*test["args"])} for test in page["tests"]]
    return {"hole": observation["hole"], "impl": page["impl"], "tests": tests, "note": page["note"]}


if __name__ == "__main__":
    with open("playbook.json", "rb") as file:  # noqa: PTH123 (pathlib is slow to import.)
        own = json.load(file)
    for line in sys.stdin:
        print(json.dumps(answer(own, json.loads(line))), flush=True)
