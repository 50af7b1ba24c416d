"""Retake docs/screenshots/ from a running demo: `python tools/screenshots.py URL`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

FOLDER = Path(__file__).parents[1] / "docs" / "screenshots"
ROUND = "/p/seconds/m/1"
COMPARE = f"{ROUND}/compare?left=example-careful&right=example-wary"
# Name, path, colour scheme, height.
SHOTS = [
    ("home", "/", "light", 736),
    ("round-open", "/p/seconds/m/2", "dark", 860),
    ("round-settled", ROUND, "light", 1620),
    ("entry", f"{ROUND}/e/example-careful", "dark", 1620),
    ("play", f"{COMPARE}&show=play", "light", 1000),
    ("compare", f"{COMPARE}&show=changes", "dark", 1000),
]


def start_previews(page: Page) -> None:
    for player in page.locator(".player").all():
        player.locator("[data-play=start]").click()
        player.frame_locator("iframe").frame_locator("iframe").get_by_role("heading").wait_for()
    page.locator("#views").evaluate("views => views.scrollIntoView()")


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, path, scheme, height in SHOTS:
            page = browser.new_page(
                viewport={"width": 1200, "height": height},
                color_scheme=scheme,
                locale="en-GB",
                timezone_id="UTC",
            )
            if not page.goto(url + path).ok:
                sys.exit(f"{url}{path} is not a page of the demo.")
            if name == "play":
                start_previews(page)
            page.screenshot(path=FOLDER / f"{name}.png")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1].rstrip("/"))
