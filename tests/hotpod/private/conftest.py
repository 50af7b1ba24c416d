import pytest

from tests.support.browser import browse, chromium  # noqa: F401


@pytest.fixture
def close_site(settings, tmp_path):
    """Call it to make the site private, by the file in its data folder."""
    settings.PRIVATE_FILE = tmp_path / "private"
    return settings.PRIVATE_FILE.touch
