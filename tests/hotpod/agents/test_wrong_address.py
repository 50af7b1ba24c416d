"""The client, at an address where a plain file server answers."""

import json
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from launchpad.client.api import Client
from launchpad.errors import Invalid, MachineFault
from launchpad.protocol.answers import PodView


@pytest.fixture
def client(tmp_path):
    (tmp_path / "api/v1/site").mkdir(parents=True)  # It redirects to a folder's own address.
    page = {"count": 1, "next_page": None, "items": [{"colour": "green"}]}
    (tmp_path / "api/v1/pods").write_text(json.dumps(page))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield Client(f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


def test_a_redirect_is_named_and_not_followed(client):
    with pytest.raises(MachineFault, match="HTTP 301") as fault:
        client.site()
    assert fault.value.remedy.endswith(f"leads to {client.url}.")


def test_a_list_of_something_else_is_refused_in_words(client):
    with pytest.raises(Invalid, match="The site's answer"):
        list(client.every(PodView, "pods"))
