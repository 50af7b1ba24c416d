"""Calls a project's build backend (PEP 517 and 660), or reports the tools that it still needs."""

import importlib
import importlib.metadata
import json
import os
import re
import sys
from functools import reduce
from pathlib import Path


def is_installed(requirement: str) -> bool:
    try:
        return bool(importlib.metadata.version(re.split(r"[^\w.-]", requirement)[0]))
    except importlib.metadata.PackageNotFoundError:
        return ";" in requirement and requirement in system["requires"]


system = json.loads(os.environ["SYSTEM"])
sys.path[:0] = [str(Path(folder).resolve()) for folder in system.get("backend-path", [])]
module, _, attributes = system["build-backend"].partition(":")
backend = reduce(getattr, filter(None, attributes.split(".")), importlib.import_module(module))
editable = os.environ["FOLDER"].startswith("/work") and hasattr(backend, "build_editable")
kind = "editable" if editable else "wheel"
wheels = sys.argv.pop()

needs: list[str] = getattr(backend, f"get_requires_for_build_{kind}", list)()
if all(map(is_installed, needs)):
    Path(wheels).mkdir()
    getattr(backend, f"build_{kind}")(wheels)
else:
    Path("/deps/facts").write_text(json.dumps({"needs": needs}))
