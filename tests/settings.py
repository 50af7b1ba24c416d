"""The real settings, in a scratch data folder, on the PostgreSQL that `./dev test` starts."""

import atexit
import gc
import os
import shutil
import tempfile

# With the default of 700, the collector would keep walking through all that the tests import.
gc.set_threshold(50_000)

for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or (
        name.startswith("HOTPOD_") and "_TEST_" not in name
    ):
        del os.environ[name]
os.environ["HOTPOD_DATA"] = tempfile.mkdtemp(prefix="hotpod-tests-")
atexit.register(shutil.rmtree, os.environ["HOTPOD_DATA"], ignore_errors=True)
if socket_folder := os.environ.get("HOTPOD_TEST_POSTGRESQL"):
    os.environ["DATABASE_URL"] = f"postgres://hotpod@/postgres?host={socket_folder}"

from hotpod.settings import *  # noqa: E402, F403
from hotpod.settings import DATA_DIR, DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)  # A command that a test starts has a database of its own.

REQUESTS_A_MINUTE = {"caller": 10**9, "address": 10**9}  # Most tests stop the time.
WHITENOISE_AUTOREFRESH = True  # Or each new test client would list every static file.
DRAND_RELAYS = []  # No test may reach the real ones.
GITHUB_URL = GITHUB_API_URL = "http://127.0.0.1:1"

DATABASES["default"]["CONN_MAX_AGE"] = 0  # A live server's threads would keep theirs open.
if not socket_folder:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
