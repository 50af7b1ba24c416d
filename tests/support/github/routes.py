"""The stand-in's REST API. Each route checks the rights of the token that calls it."""

import time
from datetime import UTC, datetime

from launchpad.git.repo import Repo
from tests.support.git import git
from tests.support.github.state import Pull, Refused, Token, app_key, ids

REPO = "/repos/{owner}/{repo}"
PAGE = 2  # Small, so that paging is always in use.
ROUTES = {}


def route(method, path, status=200):
    def register(handler):
        ROUTES[method, path] = (handler, status)
        return handler

    return register


def person(who):
    return {"login": who.login, "id": who.id}


def repository(call, repo):
    return {
        "id": repo.id,
        "name": repo.name,
        "full_name": repo.full_name,
        "owner": person(repo.owner),
        "private": repo.private,
        "archived": repo.archived,
        "has_pull_requests": repo.has_pull_requests,
        "pull_request_creation_policy": repo.who_opens_pulls,
        "size": repo.kilobytes,
        "fork": repo.parent is not None,
        "default_branch": "main",
        "url": f"{call.github.url}/repos/{repo.full_name}",
        "html_url": f"{call.github.url}/{repo.full_name}",
        "clone_url": f"{call.github.url}/{repo.full_name}.git",
    }


def pull_request(call, pull):
    api = f"{call.github.url}/repos/{call.repo.full_name}"
    return {
        "number": pull.number,
        "url": f"{api}/pulls/{pull.number}",
        "issue_url": f"{api}/issues/{pull.number}",
        "html_url": f"{call.github.url}/{call.repo.full_name}/pull/{pull.number}",
        "state": pull.state,
        "merged": pull.merged,
        "head": {"ref": pull.branch, "sha": pull.head, "repo": repository(call, pull.source)},
        "base": {"ref": pull.base, "repo": repository(call, call.repo)},
    }


def paged(call, items):
    page = int(call.query.get("page", 1))
    if len(items) > page * PAGE:
        call.headers["Link"] = f'<{call.url_with(page=page + 1)}>; rel="next"'
    return items[(page - 1) * PAGE : page * PAGE]


def require_app_may(call, permission):
    token = call.token
    if token.installed_on is not call.repo or call.github.permissions.get(permission) != "write":
        raise Refused(403, "Resource not accessible by integration")


def require_app_may_merge(call, commit):
    require_app_may(call, "contents")
    changed = Repo(call.repo.folder).attempt("diff", "--name-only", f"main...{commit}").stdout
    if b".github/workflows/" in changed:
        require_app_may(call, "workflows")


def pull_named(call, number):
    if not 1 <= int(number) <= len(call.repo.pulls):
        raise Refused(404, "Not Found")
    return call.repo.pulls[int(number) - 1]


# The App


def app(call):
    github = call.github
    return {
        "id": github.app_id,
        "slug": "example-app",
        "permissions": github.permissions,
        "events": github.events,
    }


@route("POST", "/app-manifests/{code}/conversions", 201)
def convert_manifest(call, code):
    if call.github.manifests.pop(code, None) is None:
        raise Refused(404, "Not Found")
    secrets = {
        "client_id": "client",
        "client_secret": "client-secret",
        "webhook_secret": "hook-secret",
    }
    return app(call) | secrets | {"pem": app_key()[1]}


@route("GET", "/app")
def get_app(call):
    call.require_jwt()
    return app(call)


@route("GET", "/app/hook/deliveries")
def list_deliveries(call):
    call.require_jwt()
    return [
        {"event": "push", "repository_id": repo.id, "status_code": code, "status": status}
        for repo, code, status in call.github.deliveries
    ]


@route("GET", f"{REPO}/installation")
def get_installation(call):
    call.require_jwt()
    if not call.repo.has_app:
        raise Refused(404, "Not Found")
    return {"id": call.repo.id}


@route("POST", "/app/installations/{installation_id}/access_tokens", 201)
def make_token(call, installation_id):
    call.require_jwt()
    installed = [r for r in call.github.repositories if r.has_app and str(r.id) == installation_id]
    if not installed:
        raise Refused(404, "Not Found")
    token = call.github.issue(Token(installed_on=installed[0], expires=time.time() + 3600))
    return {
        "token": token.text,
        "expires_at": f"{datetime.fromtimestamp(token.expires, UTC):%Y-%m-%dT%H:%M:%SZ}",
    }


# People and repositories


@route("GET", "/user")
def get_self(call):
    if not call.token.is_fine_grained:
        call.headers["X-OAuth-Scopes"] = ", ".join(call.token.scopes)
    return person(call.token.person) | {"email": call.token.person.public_email}


@route("GET", "/user/{account_id}")
def get_person(call, account_id):
    [found] = [each for each in call.github.people if str(each.id) == account_id]
    return person(found)


@route("GET", REPO)
def get_repository(call):
    if call.repo.private and call.token.installed_on is not call.repo:
        raise Refused(404, "Not Found")
    return repository(call, call.repo)


@route("GET", f"{REPO}/collaborators/{{username}}/permission")
def get_permission(call, username):
    if call.token.installed_on is not call.repo:
        raise Refused(403, "Must have push access to view collaborator permission.")
    return {
        "permission": "admin" if username in [each.login for each in call.repo.admins] else "read"
    }


@route("GET", f"{REPO}/git/ref/{{ref}}")
def get_ref(call, ref):
    assert call.token
    return {"object": {"sha": call.repo.tip(ref.removeprefix("heads/"))}}


@route("POST", f"{REPO}/forks", 202)
def fork(call):
    github, owner = call.github, call.token.person
    if owner is None:
        raise Refused(403, "Resource not accessible by integration")
    made = github.fork_of(call.repo, owner)
    if made is None:
        made = github.add_repository(owner, call.body.get("name", call.repo.name), call.repo.folder)
        made.parent, made.ready_at = call.repo, time.time() + github.seconds_to_fork
    return repository(call, made)


@route("PUT", f"{REPO}/actions/permissions", 204)
def set_actions(call):
    if call.token.person is not call.repo.owner or "repo" not in call.token.scopes:
        raise Refused(403, "Must have admin rights to Repository.")
    call.repo.actions_enabled = call.body["enabled"]


@route("POST", f"{REPO}/merges", 201)
def merge_commit(call):
    require_app_may_merge(call, call.body["head"])
    if Repo(call.repo.folder).is_ancestor(call.body["head"], call.body["base"]):
        call.status = 204
        return None
    head = call.repo.merge(call.body["base"], call.body["head"], call.body["commit_message"])
    if head is None:
        raise Refused(409, "Merge conflict")
    return {"sha": head}


# Pull requests


@route("GET", f"{REPO}/pulls")
def list_pulls(call):
    assert call.token
    state = call.query.get("state", "open")
    found = [
        pull
        for pull in call.repo.pulls
        if call.github.ignores_head
        or f"{pull.source.owner.login}:{pull.branch}" == call.query["head"]
        if pull.base == call.query.get("base", pull.base)
    ]
    return paged(call, [pull_request(call, pull) for pull in found if state in ("all", pull.state)])


@route("POST", f"{REPO}/pulls", 201)
def open_pull(call):
    login, _, branch = call.body["head"].partition(":")
    source = call.github.fork_of(call.repo, call.github.person(login))
    by_app = call.token.person is None
    if by_app:
        require_app_may(call, "pull_requests")
    elif call.token.is_fine_grained:
        raise Refused(403, "Resource not accessible by personal access token")
    faults = {
        "Fork collab can't be granted": by_app and call.body.get("maintainer_can_modify", True),
        "No such head": branch not in source.branches,
        "A pull request already exists": any(
            (p.source, p.branch, p.state) == (source, branch, "open") for p in call.repo.pulls
        ),
    }
    for message in (message for message in faults if faults[message]):
        raise Refused(422, "Validation Failed", errors=[{"message": message}])
    number = len(call.repo.pulls) + 1
    call.repo.pulls.append(
        pull := Pull(
            number,
            source,
            branch,
            call.body["base"],
            call.body["title"],
            call.body.get("body", ""),
            by_app,
        )
    )
    git(call.repo.folder, "fetch", source.folder, f"{branch}:refs/pull/{number}/head")
    return pull_request(call, pull)


@route("GET", f"{REPO}/pulls/{{pull_number}}")
def get_pull(call, pull_number):
    assert call.token
    return pull_request(call, pull_named(call, pull_number))


@route("PATCH", f"{REPO}/pulls/{{pull_number}}")
def edit_pull(call, pull_number):
    require_app_may(call, "pull_requests")
    pull_named(call, pull_number).state = call.body["state"]
    return get_pull(call, pull_number)


@route("PUT", f"{REPO}/pulls/{{pull_number}}/merge")
def merge_pull(call, pull_number):
    pull = pull_named(call, pull_number)
    require_app_may_merge(call, pull.head)
    if call.body.get("sha", pull.head) != pull.head:
        raise Refused(409, "Head branch was modified.")
    head = pull.state == "open" and call.repo.merge(pull.base, pull.head, call.body["commit_title"])
    if not head:
        raise Refused(405, "Pull Request is not mergeable")
    pull.state, pull.merged = "closed", True
    return {"sha": head, "merged": True}


@route("GET", f"{REPO}/issues/{{issue_number}}/comments")
def list_comments(call, issue_number):
    assert call.token
    return paged(call, [{"body": body} for body in pull_named(call, issue_number).comments])


@route("POST", f"{REPO}/issues/{{issue_number}}/comments", 201)
def comment(call, issue_number):
    require_app_may(call, "pull_requests")
    pull_named(call, issue_number).comments.append(call.body["body"])
    return {"id": next(ids), "body": call.body["body"]}


# Actions


def run_named(call, run_id):
    return next(run for run in call.repo.runs if str(run["id"]) == run_id)


@route("GET", f"{REPO}/actions/runs")
def list_runs(call):
    assert call.token
    api = f"{call.github.url}/repos/{call.repo.full_name}/actions/runs"
    found = [
        {key: run[key] for key in run if key != "artifact"}
        | {
            "url": f"{api}/{run['id']}",
            "artifacts_url": f"{api}/{run['id']}/artifacts",
            "pull_requests": [],
        }
        for run in reversed(call.repo.runs)
        if all(run[key] == call.query[key] for key in ("event", "head_sha") if key in call.query)
    ]
    return {"total_count": len(found), "workflow_runs": paged(call, found)}


@route("POST", f"{REPO}/actions/runs/{{run_id}}/approve", 201)
def approve(call, run_id):
    require_app_may(call, "actions")
    run_named(call, run_id).update(status="queued", conclusion=None)
    return {}


@route("GET", f"{REPO}/actions/runs/{{run_id}}/artifacts")
def list_artifacts(call, run_id):
    assert call.token
    archive = run_named(call, run_id)["artifact"]
    url = f"{call.github.url}/repos/{call.repo.full_name}/actions/artifacts/{run_id}/zip"
    found = (
        [{"name": "gate-transcript", "size_in_bytes": len(archive), "archive_download_url": url}]
        if archive
        else []
    )
    return {"total_count": len(found), "artifacts": found}


@route("GET", f"{REPO}/actions/artifacts/{{artifact_id}}/{{archive_format}}", 302)
def download_artifact(call, artifact_id, archive_format):
    assert call.token
    call.github.blobs[artifact_id] = run_named(call, artifact_id)["artifact"]
    call.headers["Location"] = f"{call.github.url}/blobs/{artifact_id}"
