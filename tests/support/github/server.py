"""The stand-in itself. A test sets its state up, and may plant faults in it."""

import io
import json
import re
import secrets
import threading
import time
import traceback
import zipfile
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import jwt

from launchpad.starters.workflow import TRANSCRIPT, WORKFLOW_FILE
from tests.support.git import git
from tests.support.github.description import Operation
from tests.support.github.git_http import HOOK, serve_git
from tests.support.github.routes import ROUTES
from tests.support.github.state import Person, Refused, Repository, Token, app_key, ids

SKIP_WORDS = ("[skip ci]", "[ci skip]", "[no ci]", "[skip actions]", "[actions skip]")
SKIP_TRAILERS = ("\n\n\nskip-checks:true", "\n\n\nskip-checks: true")


@dataclass
class Request:
    method: str
    url: object
    headers: object
    content: bytes


@dataclass
class Call:
    github: "GitHub"
    request: Request
    repo: Repository | None
    headers: dict = field(default_factory=dict)
    status: int | None = None  # In place of the route's usual one.

    query = cached_property(lambda self: dict(parse_qsl(self.request.url.query)))
    body = cached_property(lambda self: json.loads(self.request.content or "null"))
    credential = cached_property(
        lambda self: self.request.headers.get("Authorization", "").partition(" ")[2]
    )

    @property
    def token(self):
        token = self.github.tokens.get(self.credential)
        if not (token and token.is_live):
            raise Refused(401, "Bad credentials")
        return token

    def require_jwt(self):
        try:
            claims = jwt.decode(self.credential, app_key()[0], ["RS256"], {"verify_iss": False})
        except jwt.InvalidTokenError:
            raise Refused(401, "A JSON web token could not be decoded") from None
        assert str(claims["iss"]) == str(self.github.app_id)
        assert claims["exp"] <= time.time() + 600

    def url_with(self, **query):
        return f"{self.github.url}{self.request.url.path}?{urlencode(self.query | query)}"


class GitHub:
    def __init__(self, folder, permissions, events):
        self.folder, self.permissions, self.events = folder, dict(permissions), list(events)
        self.app_id, self.seconds_to_fork = next(ids), 0
        self.people, self.repositories, self.tokens = [], [], {}
        self.manifests, self.blobs, self.codes, self.old_names = {}, {}, {}, {}
        self.signed_in = None  # Who is at the browser.
        self.is_down = self.ignores_head = False
        self.push_verdict = None  # Replaces the hook's words, when that declines a push.
        self.before, self.after = {}, {}  # "POST /pulls" to a function, which may raise Refused.
        self.deliveries = []  # Of webhooks, the latest first: the repository, a code and a status.
        self.calls, self.bugs = [], []

    def __enter__(self):
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github, self.url = self, f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
        assert not self.bugs, self.bugs[0]

    # Setting it up

    def person(self, login):
        if login not in [each.login for each in self.people]:
            self.people.append(Person(login))
        return next(each for each in self.people if each.login == login)

    def issue(self, token):
        self.tokens[token.text] = token
        return token

    def token_of(self, login, scopes=("repo", "workflow")):
        return self.issue(Token(self.person(login), scopes)).text

    def add_repository(self, owner, name, source):
        repo = Repository(owner, name, self.folder / f"hosted-{next(ids)}.git")
        git(self.folder, "clone", "--bare", "--template=", "--single-branch", source, repo.folder)
        (repo.folder / "hooks").mkdir()
        (repo.folder / "hooks" / "pre-receive").write_text(HOOK)
        (repo.folder / "hooks" / "pre-receive").chmod(0o755)
        self.repositories.append(repo)
        return repo

    def fork_of(self, repo, owner):
        return next((r for r in self.repositories if (r.parent, r.owner) == (repo, owner)), None)

    def add_run(self, repo, commit, transcript=b"", **facts):
        """Run a workflow for a pull request's commit, unless its message says not to."""
        source = next(pull.source for pull in repo.pulls if pull.head == commit)
        message = git(source.folder, "show", "--no-patch", "--format=%B", commit)
        if any(words in message for words in SKIP_WORDS) or message.endswith(SKIP_TRAILERS):
            return None
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
            files.writestr(TRANSCRIPT, transcript)
        run = {"id": next(ids), "head_sha": commit, "event": "pull_request", "path": WORKFLOW_FILE}
        run |= {
            "status": "completed",
            "conclusion": "success",
            "artifact": transcript and archive.getvalue(),
        }
        repo.runs.append(run := run | facts)
        return run

    # Answering

    def answer(self, request):
        if self.is_down:
            return 503, {"Content-Type": "text/html"}, b"<html>Service Unavailable</html>"
        path = unquote(request.url.path)
        if served := re.fullmatch(r"/([^/]+/[^/]+)\.git(/.*)", path):
            return serve_git(self, self._repository(served[1]), served[2], request)
        if path.startswith("/blobs/"):
            assert "Authorization" not in request.headers
            return 200, {}, self.blobs[path.removeprefix("/blobs/")]
        if path.startswith(("/login/", "/settings/")):
            return self._in_the_browser(request)
        for (method, template), (handler, status) in ROUTES.items():
            pattern = (
                template.replace("{ref}", "(?P<ref>.+)")
                .replace("{", "(?P<")
                .replace("}", ">[^/]+)")
            )
            if method == request.method and (found := re.fullmatch(pattern, path)):
                return self._call(request, template, handler, status, found.groupdict())
        raise AssertionError(f"the stand-in has no {request.method} {path}")

    def _call(self, request, template, handler, status, names):
        named = "owner" in names and f"{names.pop('owner')}/{names.pop('repo')}"
        if named in self.old_names:
            moved = request.url.path.replace(named, self.old_names[named])
            raise Refused(301, "Moved Permanently", {"Location": self.url + moved})
        call = Call(self, request, self._repository(named) if named else None)
        operation = Operation(request.method, template)
        operation.check_request(call.query, call.body)
        name = f"{request.method} {template.removeprefix('/repos/{owner}/{repo}')}"
        self.calls.append(name)
        self.before.get(name, lambda: None)()
        answer = handler(call, **names)
        status = call.status or status
        body = operation.reply(status, answer)
        self.after.get(name, lambda: None)()
        return status, call.headers, b"" if body is None else json.dumps(body).encode()

    def _repository(self, full_name):
        for repo in self.repositories:
            if repo.full_name.lower() == full_name.lower() and repo.ready_at <= time.time():
                return repo
        raise Refused(404, "Not Found")

    def _in_the_browser(self, request):
        """The person at the browser agrees to whatever is asked."""
        asked = dict(parse_qsl(request.url.query) + parse_qsl(request.content.decode()))
        code = secrets.token_hex(8)
        if request.url.path == "/login/oauth/access_token":
            assert (asked["client_id"], asked["client_secret"]) == ("client", "client-secret")
            token = self.issue(Token(self.codes.pop(asked["code"])))
            return 200, {}, json.dumps({"access_token": token.text}).encode()
        if request.url.path == "/login/oauth/authorize":
            self.codes[code], back = self.signed_in, asked["redirect_uri"]
        else:
            self.manifests[code] = manifest = json.loads(asked["manifest"])
            self.permissions, self.events = (
                manifest["default_permissions"],
                manifest["default_events"],
            )
            back = manifest["redirect_url"]
        return (
            302,
            {"Location": f"{back}?{urlencode({'code': code, 'state': asked['state']})}"},
            b"",
        )


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, headers, body = self.server.github.answer(
                Request(self.command, urlsplit(self.path), self.headers, content)
            )
        except Refused as refused:
            status, headers, body = (
                refused.status,
                refused.headers,
                json.dumps(refused.body).encode(),
            )
        except Exception:
            self.server.github.bugs.append(traceback.format_exc()[-3000:])
            status, headers, body = 500, {}, b"{}"
        self.send_response(status)
        for name, value in (
            {"Content-Type": "application/json", "Content-Length": len(body)} | headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = handle_any  # noqa: N815

    def log_message(self, *_):
        pass
