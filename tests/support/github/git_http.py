"""The stand-in's git, served by git's own HTTP backend."""

import os
import subprocess
from base64 import b64decode

from tests.support.github.state import Refused

# As GitHub does: a workflow needs the `workflow` scope, and one large file or one secret refuses
# the whole push. Only the lines from the remote say how to allow a secret.
HOOK = """#!/bin/sh
while read -r old new ref; do
  files=$(git log --format= --name-only "$new" --not --all)
  case $files in *too-large*) exit 1 ;; esac
  case $files in *a-secret*)
    printf '%s\\n' 'error: GH013: Repository rule violations found.' '' '  \N{EM DASH}' \\
      '  - Push cannot contain secrets' '    http://127.0.0.1/unblock-secret/1' >&2
    exit 1 ;;
  esac
  case $files in *.github/workflows/*) case $SCOPES in *workflow*) ;; *) exit 1 ;; esac ;; esac
done
"""
DECLINED = b"pre-receive hook declined"


def serve_git(github, repo, path, request):
    environment = {
        "PATH": os.environ["PATH"],
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROJECT_ROOT": str(repo.folder),
        "PATH_INFO": path,
        "QUERY_STRING": request.url.query,
        "REQUEST_METHOD": request.method,
        "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
    }
    if "git-receive-pack" in path + request.url.query:
        basic = request.headers.get("Authorization", "").removeprefix("Basic ")
        token = github.tokens.get(b64decode(basic).decode().partition(":")[2])
        if token is None or token.person is not repo.owner:
            raise Refused(403, "Permission denied")
        environment |= {"REMOTE_USER": token.person.login, "SCOPES": " ".join(token.scopes)}
        if request.method == "POST":
            repo.pushes.append(repo.actions_enabled)
    elif repo.private:
        raise Refused(404, "Repository not found")
    done = subprocess.run(
        ["git", "http-backend"], input=request.content, env=environment, capture_output=True
    )
    head, _, body = done.stdout.partition(b"\r\n\r\n")
    if github.push_verdict:  # Of the same length, which git's framing has counted.
        body = body.replace(DECLINED, github.push_verdict.ljust(len(DECLINED)))
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return int(headers.pop("Status", "200")[:3]), headers, body
