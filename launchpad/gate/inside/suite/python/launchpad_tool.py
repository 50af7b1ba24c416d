"""Runs `python -m TOOL` with the project's folder last on the path, where it hides no module."""

import runpy
import sys
from pathlib import Path

del sys.argv[:2]
sys.path.append(str(Path.cwd()))
runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
