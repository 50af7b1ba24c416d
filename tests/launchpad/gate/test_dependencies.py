import json
from pathlib import Path

import pytest

from launchpad import limits
from launchpad.errors import MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.supervisor import ENVIRONMENT
from tests.launchpad.gate.pods import PASS, ROUND_1, check, ending
from tests.launchpad.gate.registry import npm_files
from tests.support.machine import unavailable

LOCKED = {"version": "1.0.0", "integrity": "sha512-AAAA"}
HASH = f"--hash=sha256:{'0' * 64}"


@pytest.mark.slow
def test_npm_packages_are_installed_once_with_no_script_and_from_our_registry_alone(
    pod, runner, registry, monkeypatch
):
    monkeypatch.setitem(ENVIRONMENT, "npm_config_allow_remote", "none")  # As in npm 12.
    call_home = f"node -e \"fetch('{registry.url}/script-ran')\""
    hooks = {"scripts": dict.fromkeys(["preinstall", "postinstall", "prepare"], call_home)}
    tool = registry.npm_package("tool", {"index.js": "console.log('base')"}, **hooks)
    own = registry.npm_package("@scope/own", {"index.js": "console.log('entry')"}, **hooks)
    own |= {"hasInstallScript": True, "resolved": f"{registry.url}/mirror/own/-/own-1.0.0.tgz"}
    script = f"""node {ROUND_1}/run.cjs; as-entry node -r @scope/own -e ''
        as-entry touch node_modules/new && ! as-entry touch /tools/node_modules/new 2>/dev/null &&
        {PASS}"""
    made = pod(
        npm_files({"tool": tool}) | check(script) | {f"{ROUND_1}/run.cjs": "require('tool')"}
    )
    settings = {".npmrc": f"registry={registry.url}/mirror\nignore-scripts=false"}
    run = made.run(runner, npm_files({"@scope/own": own}, **hooks) | settings)
    assert run.logs[0].text.split() == ["base", "entry"]
    assert run.transcript.passed
    assert set(registry.requests) == {"/tool/-/tool-1.0.0.tgz", "/@scope/own/-/own-1.0.0.tgz"}

    registry.requests.clear()
    assert made.run(runner, npm_files({"@scope/own": own}, name="renamed")).transcript.passed
    assert registry.requests == []


@pytest.mark.slow
def test_wheels_are_installed_once(pod, runner, registry):
    tool = registry.wheel("tool", {"tool.py": "print('base')"})
    own = registry.wheel("own", {"own.py": "print('entry')"})
    script = f"python3 -m tool; as-entry python3 -m own; python3 -m own 2>/dev/null || {PASS}"
    made = pod({"requirements.txt": tool} | check(script))
    lock = f"# Made by a tool\r\n--index-url {registry.url}/mirror\r\n" + own.replace("\n", "\r\n")
    run = made.run(runner, {"requirements.txt": "own", "requirements.lock": lock})
    assert run.logs[0].text.split() == ["base", "entry"]
    assert run.transcript.passed
    assert not any("mirror" in path for path in registry.requests)

    registry.requests.clear()
    assert made.run(runner).transcript.passed
    assert registry.requests == []


def needs(wanted):
    return {"package.json": json.dumps({"dependencies": {"a": wanted}})}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (needs("^1.0.0"), "no lockfile"),
        (needs("owner/repo"), "Git, file"),
        (needs("git+ssh://localhost/a.git"), "Git, file"),
        (needs("file:../a"), "Git, file"),
        (needs("a.tgz"), "Git, file"),
        (needs("workspace:*"), "Git, file"),
        (needs(1), "cannot be read"),
        ({"package.json": '{"workspaces": ["a"]}'}, "workspaces"),
        ({"package.json": "{"}, "package.json cannot be read"),
        (needs("1") | {"package-lock.json": '{"lockfileVersion": 1}'}, "npm 7 or later"),
        (npm_files({"a": LOCKED | {"resolved": "git+ssh://localhost/a"}}), "not from a registry"),
        (npm_files({"a": {"link": True}}), "not from a registry"),
        (npm_files({"../a": LOCKED}), "not from a registry"),
        (npm_files({"a": LOCKED | {"version": "1/../../x"}}), "no version"),
        (npm_files({"a": {"version": "1.0.0"}}), "integrity"),
        ({"requirements.txt": "a==1.0"}, "--generate-hashes"),
        ({"requirements.txt": f"a>=1.0 {HASH}"}, "NAME==VERSION"),
        ({"requirements.txt": f"a @ file:///a.whl {HASH}"}, "NAME==VERSION"),
        ({"requirements.txt": f"a==1; os_name=='posix' --pre {HASH}"}, "NAME==VERSION"),
        ({"requirements.txt": "-e ."}, "NAME==VERSION"),
        ({"requirements.txt": "a\0\ud800".encode(errors="surrogatepass")}, "NAME==VERSION"),
    ],
)
def test_what_is_not_pinned_to_a_registry_is_refused(pod, local, entry, cause):
    run = pod(check(PASS)).run(local, entry)
    assert ending(run) == ("error", "bad_dependencies")
    assert run.logs[0].text.startswith("In the entry")
    assert cause in run.logs[0].text


def test_a_package_json_without_dependencies_needs_no_lockfile(pod, local):
    entry = {"package.json": '{"type": "module"}', "requirements.txt": "# None yet\n"}
    assert pod(check(PASS)).run(local, entry).transcript.passed


@pytest.mark.slow
def test_a_package_that_is_absent_or_altered_is_the_entrys_fault(pod, local, registry):
    real = registry.npm_package("real", {})
    other = registry.npm_package("other", {})
    registry.wheel("real", {})
    setup = f"import urllib.request as r; r.urlopen('{registry.url}/build-ran')"
    source = archive_of([Member("source-1.0/setup.py", setup.encode())])
    entries = [
        ("404", npm_files({"absent": LOCKED})),
        ("Installing", npm_files({"real": real | {"integrity": other["integrity"]}})),
        ("Installing", npm_files({"real": real}) | needs("1.0.0")),
        ("No matching", {"requirements.txt": f"absent==1.0 {HASH}"}),
        ("HASHES", {"requirements.txt": f"real==1.0 {HASH}"}),
        (
            "No matching",
            {"requirements.txt": registry.python_file("source", "1.0", ".tar", source)},
        ),
    ]
    for cause, entry in entries:
        run = pod(check(PASS)).run(local, entry)
        assert ending(run) == ("error", "bad_dependencies")
        assert cause in run.logs[0].text
    assert "/build-ran" not in registry.requests


@pytest.mark.slow
def test_an_install_over_the_limit_is_refused(pod, local, registry, monkeypatch):
    monkeypatch.setattr(limits, "DEPENDENCY_BYTES", limits.MIB)
    big = registry.npm_package("big", {"data": "x" * 2 * limits.MIB})
    run = pod(check(PASS)).run(local, npm_files({"big": big}))
    assert ending(run) == ("error", "bad_dependencies")
    assert "1 MiB" in run.logs[0].text


@pytest.mark.slow
@pytest.mark.parametrize("failing", ["tarball", "index", "wheel"])
def test_a_registry_that_fails_is_no_run_and_is_not_remembered(pod, local, registry, failing):
    if failing == "tarball":  # npm by itself would leave an optional package out, and go on.
        package = registry.npm_package("a", {}) | {"optional": True}
        files = npm_files({"a": package}, dependencies={}, optionalDependencies={"a": "1.0.0"})
    else:
        files = {"requirements.txt": registry.wheel("a", {})}
    start = {"tarball": "/a/", "index": "/simple/", "wheel": "/files/"}[failing]
    sound = dict(registry.pages)
    registry.pages |= {path: 503 for path in sound if path.startswith(start)}
    made = pod(files | check(PASS))
    with pytest.raises(MachineFault, match="503"):
        made.run(local)
    registry.pages = sound
    assert made.run(local).transcript.passed


BROWSER_CHECK = """
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

execFileSync("node_modules/.bin/vite", ["build"], { stdio: "inherit" });
const server = createServer((request, response) => {
  const path = request.url === "/" ? "/index.html" : request.url;
  response.setHeader("content-type", path.endsWith(".js") ? "text/javascript" : "text/html");
  fs.readFile(`dist${path}`, (_, content) => response.end(content));
}).listen(8000, "127.0.0.1");
fs.mkdirSync("/tmp/profile");
fs.chmodSync("/tmp/profile", 0o777);
const executablePath = "/usr/lib/chromium/chromium";
const browser = await chromium.launchPersistentContext("/tmp/profile", { executablePath });
const page = await browser.newPage();
await page.goto("http://127.0.0.1:8000/");
await page.click("button");
await page.screenshot({ path: `${process.env.LAUNCHPAD_ARTIFACTS}/page.png` });
const status = (await page.textContent("button")) === "clicked" ? "passed" : "failed";
fs.writeFileSync("/out/report.json", JSON.stringify({ tests: [{ name: "click", status }] }));
await browser.close();
server.close();
"""
PAGE = {
    "index.html": '<button>Go</button><script type="module" src="/main.js"></script>',
    "main.js": "document.body.onclick = ({ target }) => (target.textContent = 'clicked');",
    "vite.config.js": "export default {};",  # Vite compiles it into node_modules.
}


@pytest.mark.slow
def test_a_check_builds_with_vite_and_drives_chromium(pod, runner, registry):
    if not Path("/usr/lib/chromium/chromium").exists():
        unavailable("needs Debian's chromium")
    files = check(f"node {ROUND_1}/run.mjs") | {f"{ROUND_1}/run.mjs": BROWSER_CHECK}
    run = pod(registry.real_npm_packages() | files).run(runner, PAGE)
    assert run.transcript.passed, run.logs[0].text
    assert run.artifacts["round-1/page.png"].startswith(b"\x89PNG")
