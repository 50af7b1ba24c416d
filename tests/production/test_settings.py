"""Settings as operators mistype them."""

import os

import pytest

from hotpod.config.environment import Environment, read_environment
from hotpod.config.folders import data_folder
from launchpad.errors import Problem
from tests.support.machine import ROOT

GOOD = {
    "HOTPOD_URL": "https://hotpod.example.org",
    "HOTPOD_SIGNING_KEY": "ab" * 32,
    "HOTPOD_SECRET_KEY": "$" + "x" * 49,
    "DATABASE_URL": "postgresql://hotpod:a%2Fb@db:5432/hotpod?sslmode=require",
    "REDIS_URL": "rediss://:password@queue",
    "HOTPOD_PROXIES": "2",
    "HOTPOD_LOG_FORMAT": "json",
    "HOTPOD_DRAND_RELAYS": "http://127.0.0.1:1, http://127.0.0.1:2",
}


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("HOTPOD_SIGNING_KEY", "ab" * 16, "64 hex digits"),
        ("HOTPOD_SIGNING_KEY", "z" * 64, "64 hex digits"),
        ("HOTPOD_SECRET_KEY", "hunter2", "32 characters"),
        ("HOTPOD_URL", "hotpod.example.org", "https://"),
        ("HOTPOD_PREVIEW_DOMAIN", "https://play.test", "domain alone"),
        ("DATABASE_URL", "mysql://hotpod:hunter2@db/hotpod", "postgres://"),
        ("DATABASE_URL", "postgres://hotpod:hunter2@db", "/NAME"),
        ("DATABASE_URL", "postgres://hotpod:hunter2/x@db/hotpod", "percent-encoded"),
        ("REDIS_URL", "queue:6379", "redis://"),
        ("EMAIL_URL", "mail.example.org", "smtp+tls://"),
        ("HOTPOD_S3_BUCKET", "s3://evidence", "name alone"),
        ("HOTPOD_PROXIES", "10.0.0.1", "integer"),
        ("HOTPOD_PROXIES", "-1", "0"),
        ("HOTPOD_LOG_FORMAT", "text", "'plain' or 'json'"),
        ("HOTPOD_DRAND_CHAIN", "nowhere.json", "file"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(monkeypatch, name, value, hint):
    monkeypatch.setenv(name, value)
    with pytest.raises(Problem) as refused:
        read_environment()
    said = refused.value.message
    assert name in said
    assert hint in said
    assert value not in said
    assert "hunter2" not in said


@pytest.mark.parametrize("suffix", ["org", "co.uk"])
def test_previews_cannot_share_the_sites_registered_domain(suffix):
    site = {"HOTPOD_URL": f"https://hotpod.example.{suffix}"}
    assert Environment.checked("Settings", **site, HOTPOD_PREVIEW_DOMAIN=f"other.{suffix}")
    with pytest.raises(Problem, match="registered apart"):
        Environment.checked("Settings", **site, HOTPOD_PREVIEW_DOMAIN=f"play.example.{suffix}")


def test_windows_line_ends_and_blank_settings_change_nothing(monkeypatch, tmp_path):
    given = GOOD | {"HOTPOD_DATA": str(tmp_path), "AWS_ACCESS_KEY_ID": "example"}
    for name, value in (dict.fromkeys(Environment.model_fields, "") | given).items():
        monkeypatch.setenv(name, f"{value}\r")

    read = read_environment()

    assert read == Environment.checked("Clean settings", **GOOD)
    assert read.HOTPOD_DRAND_RELAYS == ["http://127.0.0.1:1", "http://127.0.0.1:2"]
    assert (data_folder(), os.environ["AWS_ACCESS_KEY_ID"]) == (tmp_path, "example")


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Environment.model_fields if f"`{name}`" not in manual] == []
