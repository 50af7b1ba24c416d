"""How a creator is told that hidden checks failed their trial."""

from launchpad.errors import Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.gate.run import LOG_LINES_SHOWN
from launchpad.gate.verdict import some_names


def failed_trial(hidden: HiddenChecks, fault: str, log: str, remedy: str) -> Refusal:
    lines = [
        f"The hidden checks {fault}. Nothing was sealed.",
        f"  They were laid at {some_names(set(hidden.files))}.",
    ]
    if end := log.strip().splitlines()[-LOG_LINES_SHOWN:]:
        lines += ["  The end of their log:", *(f"    {line}" for line in end)]
    return Refusal("hidden_trial_failed", "\n".join(lines), remedy=remedy)
