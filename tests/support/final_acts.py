"""Agreeing to the outcome that a page shows."""

import re


def shown_in(page):
    return {"shown": re.search(r'name="shown" value="(\w+)"', page.text)[1]}


def agree(client, path, fields):
    """Send a form, and then again with the outcome that the answer shows."""
    return client.post(path, fields | shown_in(client.post(path, fields)))
