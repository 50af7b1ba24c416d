import socket
import subprocess

import httpx
import pytest

from hotpod.config.processes import HOTPOD
from hotpod.demo.site import neutral_environment
from launchpad import limits
from launchpad.sealing.chain import QUICKNET

pytestmark = pytest.mark.slow


@pytest.fixture
def environment(tmp_path):
    return neutral_environment() | {"HOTPOD_DATA": str(tmp_path / "site")}


@pytest.fixture
def hotpod(environment):
    return lambda *args: subprocess.run(
        [*HOTPOD, *args], env=environment, capture_output=True, text=True
    )


def test_a_site_with_nothing_configured(hotpod, environment, tmp_path):
    with subprocess.Popen(
        [*HOTPOD, "serve", "--port", "0"], env=environment, stdout=subprocess.PIPE, text=True
    ) as site:
        try:
            url, _, link = (site.stdout.readline().split()[-1] for _ in range(3))
            assert url.startswith("http://127.0.0.1:")
            assert link.startswith(f"{url}/sign-in/")
            assert hotpod("invite", "example").stdout.startswith(f"{url}/sign-in/")
            key = hotpod("agent", "add", "example", "example-agent").stdout.strip()
            assert (
                hotpod(
                    "admin", "set-switch", "switch=draw", "state=on", "--reason", "A trial."
                ).returncode
                == 0
            )

            api = httpx.Client(
                base_url=f"{url}/api/v1/",
                headers={"Authorization": f"Bearer {key}"},
                trust_env=False,
                timeout=60,
            )
            assert api.get("site").json()["chain"]["hash"] == QUICKNET.hash
            assert api.get("house").json()["switches"]["draw"] is True
            assert api.get("admin-log").json()["count"] == 4
            oversized = api.put("me/affiliation", content=bytes(limits.DEPOSIT_BYTES))
            assert (oversized.status_code, oversized.json()["code"]) == (413, "too_large")
            assert api.get("site", headers={"Host": "elsewhere.example"}).status_code == 400
        finally:
            site.terminate()
    secret = ("secret.key", "signing.key", "hotpod.sqlite3")
    assert {(tmp_path / "site" / name).stat().st_mode & 0o777 for name in secret} == {0o600}
    assert "holds a real site" in hotpod("demo", "--data", environment["HOTPOD_DATA"]).stderr
    assert (
        "state: This field is required"
        in hotpod("admin", "set-switch", "switch=draw", "--reason", "x").stderr
    )


def test_serve_names_what_stops_it(hotpod):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = hotpod("serve", "--port", str(taken.getsockname()[1]))
    assert (busy.returncode, "Choose another --port" in busy.stderr) == (2, True)
    assert "with no path" in hotpod("serve", "--port", "0", "--url", "example.org/hotpod").stderr
