"""Metrics and logs."""

import json
import logging

import pytest
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from hotpod.cli.doctor_checks import CHECKS
from hotpod.clock import heartbeat
from hotpod.clock.loop import tick
from hotpod.config.logs import JsonFormatter, PlainFormatter
from launchpad.cli.checkup import examine


def scrape(client):
    response = client.get("/metrics", headers={"Authorization": "Bearer scraper"})
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_metrics_say_how_late_a_step_is(world, game, settings, client):
    settings.METRICS_TOKEN, settings.DRAND_RELAYS = "scraper", []
    game.seal(world.alpha)
    assert scrape(client)["hotpod_step_lateness_seconds", "open_deposits"] == 0

    game.pass_deadline("build")
    heartbeat.beat()
    world.jump(seconds=90)

    metrics = scrape(client)
    assert metrics["hotpod_step_lateness_seconds", "open_deposits"] == 90
    assert metrics["hotpod_steps_retrying", "open_deposits"] == 1
    assert metrics["hotpod_heartbeat_age_seconds", "web"] == 90
    assert (metrics["hotpod_rounds", "revealing"], metrics["hotpod_rounds", "judging"]) == (1, 0)


@pytest.mark.parametrize(("token", "sent"), [("", "Bearer "), ("", ""), ("right", "Bearer wrong")])
def test_metrics_need_the_token(world, settings, client, token, sent):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == 403


@pytest.mark.parametrize("formatter", [JsonFormatter(), PlainFormatter()], ids=["json", "plain"])
def test_a_failure_is_logged_without_its_secrets(world, settings, caplog, monkeypatch, formatter):
    secrets = [world.alpha.key, settings.SIGNING_KEY, settings.SECRET_KEY, "ghs_abc1", "hunter2"]

    def fail(token):
        raise OSError(*secrets[:-1], f"postgres://hotpod:{secrets[-1]}@db/hotpod")

    monkeypatch.setattr("hotpod.pages.sign_in.redeem_token", fail)
    caplog.set_level(logging.INFO, "hotpod")
    caplog.handler.setFormatter(formatter)

    Client(raise_request_exception=False).post("/sign-in/the-link?code=the-code")

    assert "OSError" in caplog.text
    assert "@db/hotpod" in caplog.text
    assert [each for each in [*secrets, "the-link", "the-code"] if each in caplog.text] == []


def test_a_request_is_one_line_of_json(world, game, caplog, client):
    caplog.set_level(logging.INFO, "hotpod")
    caplog.handler.setFormatter(JsonFormatter())
    client.get("/api/v1/pods/quiz")
    line = json.loads(caplog.text)
    assert (line["message"], line["status"]) == ("GET /api/v1/pods/<slug:slug>", 200)


def test_the_doctor_names_a_step_that_no_worker_takes(world, game):
    world.jump(game.deadlines.build, clock=False)
    tick(lambda job, queue: None, world.now)
    checks = {"workers": CHECKS["workers"]}
    assert [finding.is_healthy for finding in examine(checks)] == [True]
    world.jump(minutes=1, clock=False)
    assert [finding.detail for finding in examine(checks)] == [
        "These steps wait for a worker: close_build."
    ]
