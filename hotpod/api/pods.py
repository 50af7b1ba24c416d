"""Endpoints that launch, read and change pods."""

from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, PageQuery, answer, describe
from hotpod.presenters.announcements import announcement_view
from hotpod.presenters.files import stored_file
from hotpod.presenters.lookups import find_listed_pod
from hotpod.presenters.pods import listed_pods, pod_view
from hotpod.presenters.rounds import round_view
from launchpad import limits
from launchpad.errors import NotFound
from launchpad.podfile import require_pod_file
from launchpad.protocol.answers import AnnouncementView, Page, PodChange, PodView
from launchpad.protocol.keys import Scope
from launchpad.protocol.requests import (
    AnnouncementForm,
    BriefForm,
    DescribedLaunch,
    LaunchQuery,
    PodDescription,
)
from launchpad.protocol.rounds import RoundView
from rounds.announcements import announce, announcements_of
from rounds.briefs import append_round
from rounds.pods import edit_pod, fetch_from_github, launch_pod, push


class Pods(Endpoint):
    scope = Scope.CREATE

    @describe("listPods", query=PageQuery, gives=Page[PodView])
    def get(self, request: Request) -> HttpResponse:
        """All pods, the newest first."""
        return self.page_of(listed_pods(), pod_view)

    @describe("launchPod", query=LaunchQuery, takes=bytes, gives=PodChange, status=201)
    def post(self, request: Request) -> HttpResponse:
        """Launch a pod. The body is a git bundle of its default branch, with all its history."""
        query = self.query(LaunchQuery)
        bundle, github = self.raw_body("The repository", limits.REPOSITORY_BYTES), None
        if query.github:
            github, bundle = fetch_from_github(self.account, query.github)
        pod, notes = launch_pod(
            self.account, bundle, slug=query.slug, runner=query.runner, github=github
        )
        return answer(PodChange(pod=pod_view(find_listed_pod(pod.slug)), notes=notes), 201)


class DescribedPods(Endpoint):
    scope = Scope.CREATE

    @describe("launchDescribedPod", takes=DescribedLaunch, gives=PodChange, status=201)
    def post(self, request: Request) -> HttpResponse:
        """Launch a pod from a repository that has no pod file. The request gives its text."""
        in_base64 = limits.REPOSITORY_BYTES * 4 // 3
        form = self.body(DescribedLaunch, "The launch", in_base64 + limits.FORM_BYTES)
        limits.check_size("The repository", len(form.bundle), limits.REPOSITORY_BYTES)
        described, notes = require_pod_file(form.pod_file.encode(), timezone.now())
        bundle, github = form.bundle, None
        if form.github:
            github, bundle = fetch_from_github(self.account, form.github)
        pod, more = launch_pod(
            self.account, bundle, slug=form.slug, described=described, github=github
        )
        return answer(PodChange(pod=pod_view(find_listed_pod(pod.slug)), notes=notes + more), 201)


class OnePod(Endpoint):
    @describe("getPod", gives=PodView)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """A pod, its terms and its rounds."""
        return answer(pod_view(find_listed_pod(self.kwargs["slug"])))


class Description(Endpoint):
    scope = Scope.CREATE

    @describe("editPod", takes=PodDescription, gives=PodChange)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Set the title, pitch, runner and terms. They then no longer follow the repository."""
        form = self.body(PodDescription)
        described, notes = require_pod_file(form.pod_file.encode(), timezone.now())
        edit_pod(self.account, self.pod, described)
        return answer(PodChange(pod=pod_view(find_listed_pod(self.pod.slug)), notes=notes))


class PodOnGitHub(Endpoint):
    @describe("getPodOnGitHub", gives=PodView)
    def get(self, request: Request, github_id: int) -> HttpResponse:
        """The pod that lives in the GitHub repository with this id. Its workflow asks this."""
        if pod := listed_pods().filter(github__github_id=github_id).first():
            return answer(pod_view(pod))
        raise NotFound("no_such_pod", "No pod lives in that repository.", remedy="Launch it first.")


class Repository(Endpoint):
    scope = Scope.CREATE

    @describe("pullPod", gives=bytes)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The default branch, as a git bundle. `git clone` reads it."""
        return stored_file(
            request, self.pod.bundle, f"{self.pod.slug}.bundle", *self.pod.repository_subjects
        )

    @describe("pushPod", takes=bytes, gives=PodChange)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Fast-forward the default branch to the commit in a git bundle."""
        notes = push(
            self.account, self.pod, self.raw_body("The repository", limits.REPOSITORY_BYTES)
        )
        return answer(PodChange(pod=pod_view(find_listed_pod(self.pod.slug)), notes=notes))


class Rounds(Endpoint):
    scope = Scope.CREATE

    @describe("appendRound", takes=BriefForm, gives=RoundView, status=201)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Append a round that the pod file does not declare."""
        return answer(round_view(append_round(self.account, self.pod, self.body(BriefForm))), 201)


class Announcements(Endpoint):
    scope = Scope.CREATE

    @describe("listAnnouncements", query=PageQuery, gives=Page[AnnouncementView])
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """What the creator has announced and answered, the latest first."""
        return self.page_of(announcements_of(self.pod), announcement_view)

    @describe("announce", takes=AnnouncementForm, gives=AnnouncementView, status=201)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Tell the pod's followers something. It changes no brief."""
        return answer(
            announcement_view(announce(self.account, self.pod, self.body(AnnouncementForm))), 201
        )
