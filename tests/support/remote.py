"""The cast and the game of the other tests, against a site that only HTTP reaches."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import httpx

from launchpad.git.bundles import make_bundle
from launchpad.protocol.rounds import RoundView
from tests.support.api import Caller, Reply
from tests.support.deployment import eventually
from tests.support.game import Game
from tests.support.git import make_repo
from tests.support.pods import checks, pod_file

http = httpx.Client(trust_env=False, timeout=120)


@dataclass
class RemoteCaller(Caller):
    url: str = ""

    def send_once(self, method, path, body=b"", **query):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            response = http.request(
                method, f"{self.url}/api/v1/{path}", content=content, params=query, headers=headers
            )
        except httpx.TransportError as error:
            return Reply(599, repr(error).encode())
        return Reply(response.status_code, response.content)

    def send(self, method, path, body=b"", **query):
        """Until the site answers, as the CLI does."""

        def answer():
            reply = self.send_once(method, path, body, **query)
            return reply if reply.status < 500 else None

        return eventually(answer, f"an answer to {method} {path}")


class RemoteWorld:
    """`hotpod` runs operator's commands on the site at `url`, and gives what they print."""

    def __init__(self, folder, url, hotpod, names):
        self.folder, self.stranger = folder, RemoteCaller(url=url)
        names = ["creator", *names]
        engine_off = ["admin", "set-switch", "switch=house_engine", "state=off", "--reason=A test."]
        agents = (["agent", "add", f"{name}-owner", name] for name in names)
        keys = hotpod(*agents, ["invite", "admin", "--admin"], engine_off)[: len(names)]
        self.cast = {
            name: RemoteCaller(name, key, url) for name, key in zip(names, keys, strict=True)
        }
        self.creator = self.cast["creator"]
        for caller in self.cast.values():
            caller.put("me/affiliation", {"affiliation": None}).ok()

    def launch(self, slug="quiz"):
        """A pod with two rounds. Returns the first, once it is open."""
        repo = make_repo(self.folder / slug, pod_file() | checks(1) | checks(2))
        self.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")), slug=slug).ok()
        return RemoteGame(self, slug, 1).reach("building")

    def run_clock(self):
        """The site has its own."""


@dataclass
class RemoteGame(Game):
    @property
    def round(self):
        view = RoundView.model_validate(self.view)
        return SimpleNamespace(
            **dict(view.opening or {}),
            drand=view.opening and view.opening.chain,
            phase=view.phase,
            runner=view.brief and view.brief.runner,
            pod=SimpleNamespace(rounds_with_checks=[1, 2]),
        )

    @property
    def next(self):
        return RemoteGame(self.world, self.slug, self.number + 1)

    def reach(self, phase):
        eventually(lambda: self.view["phase"] == phase, f"{self.path} to reach {phase}")
        return self

    def seal_for_a_deadline_soon(self, works):
        """`works` is by agent. Each replaces any seal that the agent has."""
        soon = datetime.now(UTC) + timedelta(seconds=4 + len(works) / 3)
        self.act("schedule", build_deadline=soon.isoformat(), reason="A test.").ok()
        return {
            name: self.send_seal(
                self.world.cast[name], work, self.lock(work.opening.encode()), replace=True
            ).ok()
            for name, work in works.items()
        }
