"""Starts Python as `-I` would, but with the fixed hash seed, which `-I` makes it ignore."""

import os
import sys

python, *args = sys.argv[1:]
options, rest, flags = [], list(args), ""
while rest and rest[0].startswith("-") and rest[0][1:2].isalpha():
    option = rest.pop(0)
    # These four take a value, which is the rest of the word or else the next one.
    end = next((at for at, letter in enumerate(option) if letter in "cmWX"), len(option))
    flags += option[:end]
    options.append(option[:end].replace("I", "sP") + option[end:])
    if option[end : end + 1] in ("c", "m"):
        break
    if end == len(option) - 1 and rest:
        options.append(rest.pop(0))

# Before 3.11 there is no -P, and with -S nothing would put the variables back.
if "I" in flags and "S" not in flags and sys.hexversion >= 0x030B0000:
    args = options + rest
    for name in [name for name in os.environ if name.startswith("PYTHON")]:
        os.environ["LAUNCHPAD_KEPT_" + name] = os.environ.pop(name)
    os.environ.update(PYTHONHASHSEED="0", PYTHONPATH="/launchpad/python")
os.execv(python, [python, *args])
