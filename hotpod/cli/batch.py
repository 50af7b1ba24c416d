"""Runs several `hotpod` commands in one process, as loading Django is most of each one's time."""

import json
import sys

from hotpod.cli.main import COMMANDS, SUMMARY
from launchpad.cli.running import LazyGroup, run_command_line

if __name__ == "__main__":
    for args in json.loads(sys.argv[1]):
        if code := run_command_line(LazyGroup("hotpod", COMMANDS, SUMMARY), args):
            sys.exit(code)
