"""GitHub's webhooks. Each only schedules a sync, so repeats and a wrong order do no harm."""

import hmac
import json
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from accounts.github_app import github_app
from rounds.models import GitHubRepository, PullRequest


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    app = github_app()
    signature = request.headers.get("X-Hub-Signature-256", "").encode()
    expected = app and hmac.new(app.webhook_secret.encode(), request.body, "sha256").hexdigest()
    if not (expected and hmac.compare_digest(signature, f"sha256={expected}".encode())):
        return HttpResponse("The signature is not this site's App's.\n", "text/plain", 403)
    schedule_sync(json.loads(request.body))
    return HttpResponse(status=202)


def schedule_sync(event: dict[str, Any]) -> None:
    now = timezone.now()
    lists = ("repositories", "repositories_added", "repositories_removed")
    named = [event.get("repository"), *(each for key in lists for each in event.get(key) or [])]
    concerned = Q(github_id__in=[each["id"] for each in named if each])
    # When an installation is removed, suspended or narrowed, GitHub need not list its repositories.
    if "installation" in event and not event.get("repository"):
        concerned |= Q(installation=event["installation"]["id"])
    repositories = GitHubRepository.objects.filter(concerned)
    if run := event.get("workflow_run"):
        pulls = PullRequest.objects.filter(entry__round__pod__github__in=repositories)
        pulls.filter(entry__commit=run["head_sha"]).update(runs_due_at=now)
    else:
        repositories.update(sync_due_at=now)
