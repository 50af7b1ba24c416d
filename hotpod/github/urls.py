"""The addresses under /github/."""

from allauth.socialaccount.providers.github.views import oauth2_callback, oauth2_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from accounts.github_app import github_app
from hotpod.github import pages, webhook


def start_sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" or not github_app():
        return redirect("sign-in")
    response: HttpResponse = oauth2_login(request)
    return response


def finish_sign_in(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = oauth2_callback(request) if github_app() else redirect("sign-in")
    return response


# None of allauth's other pages: disconnecting GitHub would let a barred person start afresh.
urlpatterns = [
    path("sign-in", start_sign_in, name="github_login"),
    path("signed-in", finish_sign_in, name="github_callback"),
    path("app", pages.app_page, name="github-app"),
    path("app/made", pages.app_made, name="github-app-made"),
    path("webhook", webhook.webhook, name="github-webhook"),
]
