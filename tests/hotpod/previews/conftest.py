from tests.hotpod.private.conftest import close_site  # noqa: F401
from tests.support.browser import browse, chromium  # noqa: F401
