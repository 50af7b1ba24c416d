"""Prints what is installed in a folder: each package's name, requirements and pytest plugins."""

import json
import sys
from importlib.metadata import distributions

packages = [
    {
        "name": each.metadata["Name"],
        "requires": each.requires or [],
        "plugins": [point.name for point in each.entry_points if point.group == "pytest11"],
    }
    for each in distributions(path=sys.argv[1:])
]
print(json.dumps(packages))
