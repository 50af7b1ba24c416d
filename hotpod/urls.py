"""The site's addresses and error pages."""

from django.urls import include, path, re_path

from hotpod.pages import django_admin
from hotpod.race.page import race_page
from hotpod.web.health import healthz
from hotpod.web.metrics import metrics
from hotpod.web.previews import preview_frame
from hotpod.wheel import download_wheel

urlpatterns = [
    path("api/v1/", include("hotpod.api.urls")),
    path("admin/", django_admin.site.urls),
    path("github/", include("hotpod.github.urls")),
    re_path(r"^wheels/(?P<digest>[0-9a-f]{64})/(?P<name>[\w.-]+\.whl)$", download_wheel),
    path("healthz", healthz),
    path("metrics", metrics),
    path("play/<slug:token>", preview_frame),
    path("p/<slug:slug>/race", race_page),
    path("", include("hotpod.pages.judge.urls")),
    path("", include("hotpod.pages.creator.urls")),
    path("", include("hotpod.pages.operator")),
    path("", include("hotpod.pages.mail")),
    path("", include("hotpod.pages.replays")),
    path("", include("hotpod.pages.urls")),
]

handler400 = "hotpod.pages.problems.bad_request"
handler403 = "hotpod.pages.problems.forbidden"
handler404 = "hotpod.pages.problems.not_found"
handler500 = "hotpod.pages.problems.site_fault"
