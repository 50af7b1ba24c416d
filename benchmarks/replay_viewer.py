"""The viewer's size, the time to its first frame, and the time that a seek takes."""

import gzip
import os
import random
import shutil
import statistics
from threading import Thread
from urllib.parse import urljoin

from playwright.sync_api import Browser, sync_playwright

from launchpad.cogolf.viewer import MEDIA_TYPES, viewer_file
from launchpad.cogolf.viewer_server import ViewerServer
from tests.launchpad.cogolf.matches import encoded, long_match

LOADS = 11
SIZE_TARGET_KB = 100
FIRST_FRAME_TARGET_MS = 150
SEEK_TARGET_MS = 1000 / 60

# A task that is queued in an animation frame runs once that frame has been painted.
FIRST_FRAME = """
  const report = () => console.log(performance.now());
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(report)))
    .observe(document, {subtree: true, attributeFilter: ["data-replay-loaded"]});
"""
# What the browser and the machine's load cost, whatever the page.
BARE_PAGE = b"""<!doctype html><p>Nothing</p>
  <script type="module" src="bare.js"></script>"""
BARE_SCRIPT = b"document.documentElement.dataset.replayLoaded = true"

# Reading a size makes the browser lay out the page, and reading a pixel makes it paint the canvas.
SEEKS = """async beats => {
  const [scrubber, canvas] = ["scrubber", "action"].map(id => document.getElementById(id));
  const times = [];
  for (const beat of beats) {
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    const start = performance.now();
    scrubber.value = beat;
    scrubber.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times;
}"""


def run() -> bool:
    size = sum(len(gzip.compress(viewer_file(name))) for name in MEDIA_TYPES) / 1000
    print(f"viewer bundle: {size:.1f} KB gzipped (target {SIZE_TARGET_KB})")
    replay = long_match(holes=12)
    program = os.environ.get("HOTPOD_TEST_CHROMIUM") or shutil.which("chromium")
    with ViewerServer(encoded(replay)) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        server.files["/bare.html"] = (MEDIA_TYPES["index.html"], BARE_PAGE)
        server.files["/bare.js"] = (MEDIA_TYPES["viewer.js"], BARE_SCRIPT)
        urls = (server.url, urljoin(server.url, "/bare.html"))
        turns = [[_first_frame(browser, url) for url in urls] for _ in range(1 + LOADS)]
        loads, bare_loads = zip(*turns[1:], strict=True)
        seeks = _seeks(browser, server.url, len(replay["events"]))
        print(f"Chromium {browser.version}, load average {os.getloadavg()[0]:.1f}")
        server.shutdown()
    first_frame, seek = statistics.median(loads), statistics.quantiles(seeks, n=20)[-1]
    print(
        f"first frame: median {first_frame:.0f} ms, from {min(loads):.0f} to {max(loads):.0f}"
        f" (target {FIRST_FRAME_TARGET_MS}); a bare page: {statistics.median(bare_loads):.0f} ms"
    )
    print(
        f"seek: median {statistics.median(seeks):.1f} ms, 95th percentile {seek:.1f},"
        f" slowest {max(seeks):.1f} (target {SEEK_TARGET_MS:.1f})"
    )
    return size <= SIZE_TARGET_KB and first_frame <= FIRST_FRAME_TARGET_MS and seek < SEEK_TARGET_MS


def _first_frame(browser: Browser, url: str) -> float:
    """Return the milliseconds from navigation to the first frame, with empty caches."""
    with browser.new_page() as page:
        page.add_init_script(FIRST_FRAME)
        page.wait_for_timeout(1000)  # For the new profile's processes to finish starting.
        with page.expect_console_message(lambda message: message.type == "log") as report:
            page.goto(url, wait_until="commit")
        return float(report.value.text)


def _seeks(browser: Browser, url: str, beats: int) -> list[float]:
    with browser.new_page() as page:
        page.goto(f"{url}&beat=0")
        page.wait_for_selector("html[data-replay-loaded]")
        return list(page.evaluate(SEEKS, random.Random(0).sample(range(beats), beats)))
