"""The static viewer and the replays that it fetches. Any site may frame or read these."""

from csp.decorators import csp
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from hotpod.presenters.files import stored_file
from hotpod.presenters.replay_lookups import find_match
from launchpad.cogolf.viewer import CONTENT_POLICY, MEDIA_TYPES, viewer_file
from launchpad.errors import Problem

# A sandboxed frame has no origin, so even its own files are foreign to it.
ANY_ORIGIN = ("Access-Control-Allow-Origin", "*")


@require_safe
@xframe_options_exempt
@csp(CONTENT_POLICY)  # type: ignore[arg-type]  # Its types allow a view no arguments.
@cache_control(no_cache=True)
@gzip_page
@conditional_page
def bundle_file(request: HttpRequest, name: str) -> HttpResponse:
    return HttpResponse(viewer_file(name), MEDIA_TYPES[name], headers=[ANY_ORIGIN])


@require_safe
def embed(request: HttpRequest, digest: str) -> HttpResponse:
    """Redirect to the viewer. It looks up the replay, as only it can show a failure in a frame."""
    settings = request.GET.copy()
    settings["replay"] = f"../{digest}/replay.json"
    settings["page"] = f"../{digest}"
    return redirect(f"/replays/viewer/index.html?{settings.urlencode(safe='/')}")


@require_safe
@cache_control(no_cache=True)  # So that withholding takes effect at once.
@gzip_page
def replay_file(request: HttpRequest, digest: str) -> HttpResponse:
    try:
        response = stored_file(request, find_match(digest).replay, f"replay-{digest[:12]}.json")
    except Problem as problem:  # As JSON, which the viewer can put into words.
        response = JsonResponse(problem.as_json(), status=problem.http_status)
    response.setdefault(*ANY_ORIGIN)
    return response
