import gc
import os
import signal
from pathlib import Path

import hypothesis

from tests.support.browser import browser, firefox, full_chromium, playwright  # noqa: F401
from tests.support.cli import launchpad  # noqa: F401
from tests.support.live import cli  # noqa: F401
from tests.support.servers import services  # noqa: F401
from tests.support.world import (  # noqa: F401
    beacon,
    first_launch,
    game,
    kept_connections,
    postgresql,
    transactional_db,
    world,
)

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, which commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The secret scanner compiles its rules for seconds, so every home shares one copy.
os.environ.setdefault("KF_RULE_CACHE_DIR", str(Path.home() / ".cache" / "hotpod-test-rules"))

# Its options are for this run, and not for a pytest that a test starts.
os.environ.pop("PYTEST_ADDOPTS", None)


def pytest_collection_finish():
    gc.freeze()  # What is imported by now lasts for the whole run, so scanning it finds nothing.
