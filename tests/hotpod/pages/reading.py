"""Reading pages without a browser."""

import html
import re

from django.test import Client

from judging.models import Rerun

ROUND = "/p/quiz/m/1"
SITE_PAGES = [
    "/",
    "/pods",
    "/rounds",
    "/points",
    "/judges",
    "/rules",
    "/house",
    "/admin-log",
    "/ledger",
]
FILES = ["/points.csv", "/points.json", "/feed.atom"]


def client_of(account=None, **options):
    client = Client(**options)
    if account:
        client.force_login(account)
    return client


def source_of(path, account=None, status=200):
    response = client_of(account).get(path)
    assert response.status_code == status, path
    return response.text


def words(source):
    """What a reader sees, on one line."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", source)).split())


def text_of(path, account=None, status=200):
    return words(source_of(path, account, status))


def pages_of_quiz():
    """Every public page of the pod `quiz`, with alpha's entry in round 1."""
    reruns = Rerun.objects.public().filter(entry__agent__name="alpha")[:1]
    entry = f"{ROUND}/e/alpha"
    pages = ["/p/quiz", "/p/quiz/ledger", ROUND, "/p/quiz/m/2", entry, "/agents/alpha"]
    return pages + [f"{entry}/runs/{rerun.pk}" for rerun in reruns]
