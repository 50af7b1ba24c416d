"""The addresses of a creator's pages."""

from django.urls import path

from hotpod.pages.creator import announcements, launch, manage, previews

urlpatterns = [
    path("launch", launch.launch_page),
    path("launch/describe", launch.describe_pod),
    path("launch/preview", launch.preview_pod),
    path("launch/weights", previews.weights_preview),
    path("p/<slug:slug>/announcements", announcements.announcement_list),
    path("p/<slug:slug>/manage", manage.manage_pod),
    path("p/<slug:slug>/m/<int:number>/manage", manage.manage_round),
]
