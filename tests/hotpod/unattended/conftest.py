from tests.launchpad.auto_judge.conftest import model  # noqa: F401
from tests.support.browser import browse, chromium  # noqa: F401
