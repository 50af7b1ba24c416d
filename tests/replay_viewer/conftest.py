import pytest

from tests.replay_viewer.host import Host
from tests.replay_viewer.viewer import Viewer
from tests.support.browser import chromium  # noqa: F401


@pytest.fixture(scope="module")
def host():
    with Host() as running:
        yield running
        running.shutdown()


@pytest.fixture(scope="module")
def tab(browser):
    """Shared, since opening one costs more than most of these tests."""
    return browser.new_page()


def watched(page, host):
    """An exception in the page, or anything that the host's policy blocks, fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(str(error)),
        "console": lambda message: "Policy" in message.text and faults.append(message.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.set_viewport_size({"width": 1000, "height": 640})
    page.emulate_media(reduced_motion="no-preference")
    yield Viewer(page, host)
    page.goto("about:blank")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def viewer(tab, host):
    yield from watched(tab, host)


@pytest.fixture
def timed_viewer(browser, host):
    """Its clock stands still until the test moves it."""
    with browser.new_page() as page:
        for viewer in watched(page, host):
            viewer.freeze_time()
            yield viewer
