"""Browsers on a live site. A console error, or a request that leaves the site, fails the test.

A conftest.py imports `chromium` and `browse`:

    page = browse("/me", account="alpha-owner", width=360, color_scheme="dark")
    assert_accessible(page)
"""

import os
import shutil

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from accounts.models import Account
from tests.support.machine import ROOT, unavailable

FULL_CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
AXE = ROOT / "tests" / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=30_000)  # As long as Playwright's other waits.
in_firefox_too = pytest.mark.parametrize("browser", ["full_chromium", "firefox"], indirect=True)


def _program(name, commands):
    variable = f"HOTPOD_TEST_{name.upper()}"
    program = os.environ.get(variable) or next(filter(None, map(shutil.which, commands)), None)
    return program or unavailable(f"{name} is not installed; put it on PATH or in {variable}")


@pytest.fixture(scope="module")
def playwright():
    """For one module at a time, since Playwright keeps an event loop running in this thread."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as running:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    """Chromium's headless shell if it is installed, since that opens pages with less work."""
    return _launch_chromium(playwright, ["chromium-headless-shell", *FULL_CHROMIUM])


@pytest.fixture(scope="module")
def full_chromium(playwright):
    return _launch_chromium(playwright, FULL_CHROMIUM)


def _launch_chromium(playwright, commands):
    program = _program("Chromium", commands)
    only_loopback = "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1"
    flags = ["--disable-gpu", "--disable-quic", f"--host-resolver-rules={only_loopback}"]
    # In place of Playwright's list, which takes from frames the storage that users' browsers give.
    flags.append("--disable-features=MediaRouter,OptimizationHints,PaintHolding,Translate")
    return playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture(scope="module")
def firefox(playwright):
    """An ordinary Firefox, which Playwright's `moz-firefox` channel drives by WebDriver BiDi.

    Mark a test, or a module's `pytestmark`, with `in_firefox_too`, and `browse` and `browser` run
    it once in each browser. `browser.browser_type.name` tells which. Firefox takes some seconds to
    start, once a module, so keep such tests together. It looks up no host name, but it reaches
    127.0.0.1, `localhost` and every `*.localhost`. Assert on what the page or the server saw,
    not on the console. `emulate_media` and `color_scheme` have no effect in it, and a route cannot
    read or pass on a request's body.
    """
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=_program("Firefox", ["firefox-esr", "firefox"]),
        firefox_user_prefs={
            "network.dns.disabled": True,
            "fission.webContentIsolationStrategy": 0,  # Or no key would reach another site's frame.
            "dom.ipc.processPrelaunch.enabled": False,
            "network.http.speculative-parallel-limit": 20,  # As users have it.
        },
    )


@pytest.fixture(scope="module")
def browser(request, playwright):
    """Each full browser in turn for a test marked `in_firefox_too`, and otherwise `chromium`.

    `HOTPOD_TEST_BROWSER=firefox` runs the unmarked tests in Firefox instead.
    """
    usual = os.environ.get("HOTPOD_TEST_BROWSER", "chromium")
    return request.getfixturevalue(getattr(request, "param", usual))


def needs_chromium(browser, for_what):
    """Skip, in a run with HOTPOD_TEST_BROWSER=firefox, a test that BiDi cannot drive."""
    if browser.browser_type.name != "chromium":
        pytest.skip(f"Playwright cannot {for_what} in Firefox")


class Visitors:
    """Each call opens a page in a browser profile of its own."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.contexts, self.errors, self.expected_statuses = [], [], set()

    def __call__(self, path=None, account=None, width=1280, **options):
        """`account` is an Account or a username. `options` are those of a Playwright context."""
        options = {"locale": "en-GB", "timezone_id": "UTC"} | options
        context = self.browser.new_context(
            base_url=self.url, viewport={"width": width, "height": 800}, **options
        )
        self.contexts.append(context)
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self.errors.append(str(event.error)))
        if account:
            self.sign_in(context, account)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    def sign_in(self, context, account):
        client, name = Client(), settings.SESSION_COOKIE_NAME
        client.force_login(Account.objects.get(username=str(account)))
        context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": self.url}])

    def expect_status(self, status):
        """Chromium logs every answer of 400 and above as an error. This one is meant."""
        self.expected_statuses.add(status)

    def _on_console(self, message):
        meant = any(f"status of {status}" in message.text for status in self.expected_statuses)
        if message.type == "error" and not meant:
            self.errors.append(f"{message.text} ({message.location['url']})")


@pytest.fixture
def browse(browser, live_server, kept_connections, settings):
    settings.SITE_URL = live_server.url
    visitors = Visitors(browser, live_server.url)
    yield visitors
    for context in visitors.contexts:
        context.close()
    assert visitors.errors == [], visitors.errors


def assert_accessible(page):
    """No serious or critical finding of axe-core, and nothing wider than the window."""
    if not AXE.exists():
        unavailable("axe-core is not installed; `./dev test` installs it")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
    serious = [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not serious, "\n".join([page.url, *serious])
    overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
    assert overflow <= 0, f"{page.url} is {overflow} px wider than the window"
