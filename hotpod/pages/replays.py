"""The gallery of cogolf replays, the standings, and the page on which one is watched."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from hotpod.pages import replay_upload, replay_viewer
from hotpod.pages.paging import page_of
from hotpod.presenters.lookups import find_pod
from hotpod.presenters.replay_lookups import find_match, matches_of, named_round, standings_of
from hotpod.presenters.site import absolute
from launchpad.protocol.replays import GalleryQuery


@require_safe
def gallery(request: HttpRequest) -> HttpResponse:
    query = GalleryQuery.checked("The address", **request.GET.dict())
    context = {
        "pod": query.pod and find_pod(query.pod),
        "round": named_round(query),
        "player": query.player,
        "page": page_of(request, matches_of(query, query.player), size=12),
        "standings": page_of(request, standings_of(query), size=15, key="standings"),
    }
    return render(request, "replays/gallery.html", context)


@require_safe
def watch(request: HttpRequest, digest: str) -> HttpResponse:
    match = find_match(digest)
    frame = (
        f'<iframe src="{absolute(match.embed_path)}" title="Cogolf replay"'
        ' width="960" height="640" allow="clipboard-write"></iframe>'
    )
    settings = request.GET.copy()
    if request.COOKIES.get("spoilers") == "off":
        settings.setdefault("spoilers", "off")
    viewer = f"{match.embed_path}?{settings.urlencode()}".removesuffix("?")
    return render(request, "replays/watch.html", {"match": match, "frame": frame, "viewer": viewer})


urlpatterns = [
    path("replays", gallery),
    path("replays/upload", replay_upload.upload_page),
    path("replays/viewer/<str:name>", replay_viewer.bundle_file),
    path("replays/<slug:digest>", watch),
    path("replays/<slug:digest>/embed", replay_viewer.embed),
    path("replays/<slug:digest>/replay.json", replay_viewer.replay_file),
]
