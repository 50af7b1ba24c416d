"""Rounds whose entries have previews, and ways to reach those."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from django.test import Client

from hotpod.previews.adapting import PRELUDE
from hotpod.previews.building import build_previews

ROUND = "/p/quiz/m/1"


def product(name):
    folder = Path(__file__).with_name("products") / name
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def build(world, game):
    """Build the previews, and nothing else that the house would run."""
    world.switch(house_engine=True)
    for _ in game.works:  # A slow machine gives way after each entry.
        build_previews(game.round)
    world.switch(house_engine=False)


def reveal_and_build(world, game, **entries):
    for name, files in entries.items():
        game.seal(getattr(world, name), {"answer.txt": "right"} | files)
    game.pass_deadline("build")
    build(world, game)


def signed_in(account):
    (client := Client()).force_login(account)
    return client


def address_on(path, client=None):
    """Return the address of the preview that a page's Play button would load."""
    client = client or Client()
    [frame] = re.findall(r'data-frame="(.*?)"', client.get(path).text)
    return re.findall(r'data-src="(.*?)"', client.get(frame).text)[0]


def fetch(url, method="get", **headers):
    """Ask as a browser's frame does, with no cookie."""
    parts = urlsplit(url)
    headers = {"Host": parts.netloc, "Sec-Fetch-Dest": "iframe"} | headers
    return getattr(Client(), method)(parts.path, headers={k: v for k, v in headers.items() if v})


def page_at(url):
    """Return a page's text as its entry wrote it."""
    return fetch(url).content.partition(PRELUDE)[2].decode()
