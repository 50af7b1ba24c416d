"""The page that lists a pod's announcements."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.presenters.lookups import find_pod
from rounds.announcements import announcements_of


@require_safe
def announcement_list(request: HttpRequest, slug: str) -> HttpResponse:
    pod = find_pod(slug)
    page = page_of(request, announcements_of(pod), size=10)
    return render(request, "creator/announcement_list.html", {"pod": pod, "page": page})
