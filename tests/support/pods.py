"""The files of a small pod, whose check passes when answer.txt says "right"."""

import json

CRITERIA = ["Correctness (counts double): it gives the right answer", "Style: it reads well"]

CHECK = """\
status=failed
[ "$(as-entry cat answer.txt)" = right ] && status=passed
echo "the answer $status"
echo '{"tests": [{"name": "answers", "status": "'$status'"}]}' > "$LAUNCHPAD_GATE_OUT"
"""
# A suite that the check takes from the base, and an entry that does all three things to it.
SUITE = {"tests/kept.txt": "1", "tests/old.txt": "2", "tests/weak.txt": "3"}
WITH_TESTS = {"answer.txt": "right", "tests/<new>.txt": "4", "tests/old.txt": None}
WITH_TESTS |= {"tests/weak.txt": "stronger"}


def pod_file(prizes=(1000, 2000), brief="Write the answer.", **front_matter):
    settings = {"title": "Quiz", "brief_hours": 0, "runner": "local"} | front_matter
    lines = [
        "---",
        *(f"{key}: {value}" for key, value in settings.items() if value is not None),
        "---",
    ]
    lines += ["", "# Pitch", "", "An example pod."]
    for number, prize in enumerate(prizes, start=1):
        lines += ["", f"# Round {number}: Question {number}", "", f"prize: {prize}", "criteria:"]
        lines += [*(f"- {criterion}" for criterion in CRITERIA), "", brief]
    return {".launchpad/project.md": "\n".join(lines) + "\n"}


def checks(number, script=CHECK, **fields):
    folder = f".launchpad/checks/round-{number}"
    return {
        f"{folder}/check.json": json.dumps({"run": f"sh {folder}/run.sh", **fields}),
        f"{folder}/run.sh": script,
    }
