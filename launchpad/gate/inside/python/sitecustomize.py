"""Loaded into every Python of a sandbox, of whatever version: it counts only the sandbox's CPUs."""

import os
import sys

# What isolate.py hid from this interpreter is still meant for its children.
for name in list(os.environ):
    if name.startswith("LAUNCHPAD_KEPT_"):
        os.environ[name[len("LAUNCHPAD_KEPT_") :]] = os.environ.pop(name)

# Python reads this itself from 3.13 on.
cpus = os.environ.get("PYTHON_CPU_COUNT", "")
if cpus.isdigit():
    os.cpu_count = lambda: int(cpus)

# Step aside for the module of this name that would have been loaded, if there is one.
sys.path[:] = [path for path in sys.path if path != "/launchpad/python"]
itself = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = itself
