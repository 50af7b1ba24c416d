"""The queue's connection to a real Redis with TLS and a password."""

import os
import socket
import subprocess
import sys

import pytest
import trustme

from tests.support.deployment import eventually
from tests.support.machine import free_port, program
from tests.support.tls import authority  # noqa: F401

CONNECT = """
from hotpod.clock.celery import app
app.connection_for_write().ensure_connection(max_retries=0).default_channel.client.ping()
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.slow
def test_rediss_checks_the_certificate_and_its_name(authority, tmp_path, request):  # noqa: F811
    port, pem, other = free_port(), tmp_path / "redis.pem", tmp_path / "other.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    trustme.CA().cert_pem.write_to_path(other)
    options = f"--port 0 --bind 127.0.0.1 --tls-port {port} --tls-auth-clients no --requirepass a/b"
    keys = ["--tls-cert-file", pem, "--tls-key-file", pem]
    server = subprocess.Popen([program("redis-server"), *options.split(), *keys, "--save", ""])
    request.addfinalizer(lambda: (server.kill(), server.wait()))
    eventually(lambda: is_listening(port), "Redis")

    def fault(url, **variables):
        site = {"REDIS_URL": url, "HOTPOD_REDIS_PASSWORD": "a/b", "HOTPOD_DATA": str(tmp_path)}
        site["DJANGO_SETTINGS_MODULE"] = "hotpod.settings"
        command, environment = [sys.executable, "-c", CONNECT], os.environ | site | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True).stderr

    assert fault(f"rediss://localhost:{port}") == ""
    assert "mismatch" in fault(f"rediss://127.0.0.1:{port}")
    assert "verify failed" in fault(f"rediss://localhost:{port}", SSL_CERT_FILE=str(other))
    own_authority = f"rediss://:a%2Fb@localhost:{port}?ssl_ca_certs={tmp_path}/authority.pem"
    assert fault(own_authority, SSL_CERT_FILE=str(other), HOTPOD_REDIS_PASSWORD="unused") == ""
