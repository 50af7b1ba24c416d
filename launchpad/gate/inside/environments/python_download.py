"""Downloads the source package at $URL, which must have one of $HASHES."""

import hashlib
import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

url = os.environ["URL"]
with urlopen(url, timeout=60) as answer:
    content = answer.read()
hashes = re.findall("sha256:([0-9a-f]{64})", os.environ["HASHES"])
name = urlsplit(url).path.rpartition("/")[2]
if hashes and hashlib.sha256(content).hexdigest() not in hashes:
    sys.exit(f"Hash mismatch for {name}")
ending = "".join(each for each in Path(name).suffixes[-2:] if re.fullmatch(r"\.[a-z]+2?", each))
Path(f"/deps/sdist{ending}").write_bytes(content)
