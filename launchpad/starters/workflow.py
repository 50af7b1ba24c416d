"""The GitHub Actions workflow that re-runs a pod's entries."""

import re

WORKFLOW_FILE = ".github/workflows/launchpad-gate.yml"
ARTIFACT = "gate-transcript"
TRANSCRIPT = "transcript.json"
LOCK = "actions-requirements.txt"  # In the package. `./dev lock` writes it.
# With any of these in its message, GitHub starts no run for a commit.
SKIPS_ACTIONS = re.compile(
    r"\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true$",
    re.IGNORECASE | re.MULTILINE,
)

_BUBBLEWRAP = """\
      - name: Allow the local runner
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
"""


def workflow_text(
    site_url: str, wheel_url: str, *, local_runner: bool, command: str = "pod actions"
) -> str:
    """Return the workflow's YAML.

    `wheel_url` ends in #sha256=..., which pip checks, and the wheel holds its dependencies' hashes.
    """
    return f"""\
# Written by `launchpad pod workflow`. A run counts as a re-run only while this file is the same
# in the round's base, on the default branch and in the entry.
name: Launchpad gate
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    env:
      LAUNCHPAD_URL: "{site_url}"
      WHEEL: "{wheel_url}"
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{{{ github.event.pull_request.head.sha }}}}
          fetch-depth: 0
          path: entry
          persist-credentials: false
{_BUBBLEWRAP if local_runner else ""}\
      - name: Install the gate
        run: |
          python3 -m venv gate
          gate/bin/pip install --quiet --no-deps "$WHEEL"
          gate/bin/pip install --quiet --require-hashes --only-binary :all: \\
            --requirement gate/lib/python3*/site-packages/launchpad/{LOCK}
      - name: Run the gate
        run: gate/bin/launchpad {command} --repo entry --out {TRANSCRIPT}
      - uses: actions/upload-artifact@v6
        if: ${{{{ !cancelled() }}}}
        with:
          name: {ARTIFACT}
          path: {TRANSCRIPT}
"""
