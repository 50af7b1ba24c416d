"""A site set up as docs/operating.md says: behind a TLS proxy, with its files in S3."""

import json
import secrets
import ssl
import subprocess
import sys
from zipfile import ZipFile

import httpx
import pytest
import yaml

from launchpad.canonical import sha256
from tests.support.deployment import PATIENCE_SECONDS, deployment, eventually
from tests.support.machine import ROOT, free_port, program
from tests.support.remote import RemoteWorld

CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    skip_install_trust
    default_bind 127.0.0.1
    storage file_system {folder}/caddy
}}
{url} {{
    tls internal
    reverse_proxy 127.0.0.1:{port}
}}
# Like Backblaze's and Google's, this S3 host refuses the checksums that boto3 sends by default.
http://127.0.0.1:{s3_port} {{
    @checksummed header X-Amz-Sdk-Checksum-Algorithm *
    respond @checksummed "Unsupported header" 400
    reverse_proxy 127.0.0.1:{rclone_port}
}}
"""


def start_s3(site):
    port, password = free_port(), secrets.token_hex()
    site.s3_ports = {"s3_port": free_port(), "rclone_port": port}
    (site.folder / "s3" / "evidence").mkdir(parents=True)
    serve = ["serve", "s3", site.folder / "s3", f"--addr=127.0.0.1:{port}", "--config=", "--quiet"]
    site.spawn("s3", program("rclone"), *serve, f"--auth-key=example,{password}")
    site.environment |= {
        "HOTPOD_S3_BUCKET": "evidence",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{site.s3_ports['s3_port']}",
        "AWS_ACCESS_KEY_ID": "example",
        "AWS_SECRET_ACCESS_KEY": password,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
    }


def start_proxy(site):
    """Returns a browser that trusts it."""
    url, config = f"https://localhost:{free_port()}", site.folder / "Caddyfile"
    config.write_text(
        CADDYFILE.format(folder=site.folder, url=url, port=site.port, **site.s3_ports)
    )
    run = f'exec "$0" run --config {config} 2>{site.folder}/caddy.log'
    site.spawn("proxy", "sh", "-c", run, program("caddy"), XDG_CONFIG_HOME=str(site.folder))
    site.environment["HOTPOD_URL"] = url
    eventually(lambda: list(site.folder.glob("caddy/certificates/*/*/*.json")), "a certificate")
    trust = ssl.create_default_context(cafile=site.folder / "caddy/pki/authorities/local/root.crt")
    return httpx.Client(
        base_url=url, verify=trust, trust_env=False, follow_redirects=True, timeout=PATIENCE_SECONDS
    )


@pytest.fixture(scope="module")
def site():
    with deployment() as site:
        start_s3(site)
        with start_proxy(site) as site.browser:
            site.environment |= {"HOTPOD_LOG_FORMAT": "json", "HOTPOD_LOG_LEVEL": "info"}
            site.start("web", "serve", f"--port={site.port}", REDIS_URL="")
            eventually(lambda: site.browser.get("/healthz").is_success, "the site")
            yield site


@pytest.mark.slow
def test_the_deployment_checks_are_clean(site):
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    done = subprocess.run(check, env=site.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_a_browser_signs_in_through_the_proxy(site):
    [link] = site.hotpod(["invite", "example"])
    page = site.browser.get(link)
    form = {"csrfmiddlewaretoken": site.browser.cookies["csrftoken"]}
    signed_in = site.browser.post(
        link, data=form, headers={"Origin": site.environment["HOTPOD_URL"]}
    )

    assert signed_in.url == f"{site.environment['HOTPOD_URL']}/me"
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert {(cookie.name, cookie.secure) for cookie in site.browser.cookies.jar} >= {
        ("sessionid", True),
        ("csrftoken", True),
    }
    assert site.browser.get("/static/hotpod.css").is_success
    plain = httpx.get(f"{site.url}/me", trust_env=False)
    assert plain.headers["Location"] == str(signed_in.url)
    assert httpx.get(f"{site.url}/healthz", trust_env=False).is_success
    lines = [json.loads(line) for line in site.log.read_text().splitlines()]
    assert any(line["message"].startswith("POST /sign-in/") for line in lines)
    assert link.rpartition("/")[2] not in site.log.read_text()


@pytest.mark.slow
def test_a_reveal_and_a_backup_with_the_files_in_s3(site, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.remote.http", site.browser)
    world = RemoteWorld(tmp_path, site.environment["HOTPOD_URL"], site.hotpod, ["alpha"])
    game = world.launch()
    work = game.work(world.cast["alpha"])
    game.seal_for_a_deadline_soon({"alpha": work})
    game.reach("judging")

    digest = sha256(work.opening.bundle)
    stored = site.folder / "s3" / "evidence" / digest[:2] / digest
    served = world.stranger.get(f"{game.path}/entries/alpha/entry.bundle").content
    assert stored.read_bytes() == served == work.opening.bundle
    assert not (site.data / "files").exists()
    head = site.browser.head(f"/api/v1/{game.path}/entries/alpha/entry.bundle")
    assert head.headers["Content-Length"] == str(len(served))
    assert "by.txt" in site.browser.get("/p/quiz/m/1/e/alpha").text

    site.hotpod(["backup", str(tmp_path / "backup.zip")])
    with ZipFile(tmp_path / "backup.zip") as backup:
        assert backup.read(f"files/{digest[:2]}/{digest}") == served


@pytest.mark.slow
def test_that_s3_host_refuses_the_checksums_if_they_are_asked_for(site, monkeypatch):
    monkeypatch.setitem(site.environment, "AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
    write = [sys.executable, ROOT / "manage.py", "shell", "--command"]
    write.append("from ledger import store; store.put(b'With a checksum.')")
    done = subprocess.run(write, env=site.environment, capture_output=True, text=True)
    assert "(400) when calling the PutObject" in done.stderr


def test_in_compose_only_the_gate_reaches_an_engine_and_everything_is_watched():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, each in services.items() if "docker.sock" in str(each)] == ["gate"]
    assert [name for name, each in services.items() if "healthcheck" not in each] == []
    assert [port for each in services.values() for port in each.get("ports", [])] == [
        "127.0.0.1:8000:8000"
    ]
