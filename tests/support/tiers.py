"""The two tiers of tests, as pytest hooks. The slow tier runs only with `--all`.

A test is slow if it has the `slow` mark, or if it uses one of SLOW_FIXTURES. Every other test is
quick. Mark a test that takes more than about a second, unless no quick test covers its subject.
The `quick` mark keeps a few browser tests in the quick tier, so that it covers the browser too.
"""

import shlex
from collections import Counter

import pytest

SLOW_FIXTURES = {
    "playwright",  # A browser, which `browse` and `viewer` use.
    "container",  # The Docker Engine. The "container" case of `runner` has the mark.
    "services",  # A site in processes of its own.
}
LEFT_OUT = pytest.StashKey[dict]()

_running_a_quick_test = False


def only_in_slow_tests(what):
    """Fail a quick test that needs something which only `./dev test --all` sets up."""
    if _running_a_quick_test:
        pytest.fail(f"This test needs {what}, so it must have the mark @pytest.mark.slow.")


def is_slow(item):
    return item.get_closest_marker("slow") is not None


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_itemcollected(item):
    if SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("quick"):
        item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests, after -k and -m have chosen, and count them by folder."""
    yield
    # If a long one started last, every other worker would wait for it.
    items.sort(key=lambda item: not item.get_closest_marker("long"))
    if not config.getoption("--all"):
        slow = [item for item in items if is_slow(item)]
        items[:] = [item for item in items if not is_slow(item)]
        config.hook.pytest_deselected(items=slow)
        folders = Counter(item.nodeid.partition("::")[0].rpartition("/")[0] for item in slow)
        config.stash[LEFT_OUT] = dict(folders)
        if hasattr(config, "workeroutput"):
            config.workeroutput["left_out"] = dict(folders)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Take the counts from a worker, since the process that prints them collects nothing."""
    if left_out := getattr(node, "workeroutput", {}).get("left_out"):
        node.config.stash[LEFT_OUT] = left_out


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    global _running_a_quick_test
    _running_a_quick_test = not is_slow(item)
    return (yield)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    yield
    if left_out := config.stash.get(LEFT_OUT, None):
        terminalreporter.section(f"slow tests left out: {sum(left_out.values())}", yellow=True)
        for folder, count in sorted(left_out.items()):
            terminalreporter.line(f"{count:5} in {folder}")
        command = shlex.join(["./dev", "test", "--all", *config.invocation_params.args])
        terminalreporter.line("They need Docker, a browser or another large program, or take long.")
        terminalreporter.line(f"To run them too: {command}")
