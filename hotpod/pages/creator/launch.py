"""Launching a pod in two steps: give the repository, then describe it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts.github_app import github_app
from hotpod.pages.creator import repository
from hotpod.pages.creator.pod_form import PodForm, RoundForms, pod_initial, rounds_initial
from hotpod.pages.creator.pod_text import read_forms
from hotpod.pages.creator.previews import first_awards, first_schedule, weights_in
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import form_target, signed_in_account
from hotpod.templatetags.prose import with_code
from launchpad import limits
from launchpad.gate.runners.publishing import notes_from_name
from launchpad.podfile import PodFile


@never_cache
@login_required
def launch_page(request: HttpRequest) -> HttpResponse:
    upload, hosted = repository.UploadForm(), repository.GitHubForm()
    form: repository.UploadForm | repository.GitHubForm = upload
    if "repository" in request.POST:
        form = hosted = repository.GitHubForm(request.POST)
    elif request.method == "POST":
        form = upload = repository.UploadForm(request.POST, request.FILES)
    if form.is_valid():
        [field] = form.fields
        with as_form_error(form, field):
            source, file = form.read(signed_in_account(request))
            pod_form = PodForm(initial=pod_initial(file) | {"source": source})
            rounds = RoundForms(initial=rounds_initial(file))
            return _describe(request, pod_form, rounds, file, from_file=bool(file))
    context = {"upload": upload, "hosted": hosted, "app": github_app()}
    return render(request, "creator/upload.html", context)


@form_target("/launch")
def describe_pod(request: HttpRequest) -> HttpResponse:
    form, rounds = PodForm(request.POST), RoundForms(request.POST)
    described = read_forms(form, rounds.forms, timezone.now()) if rounds.forms else None
    if "add" in request.POST or "remove" in request.POST:
        return _with_other_rounds(request, form, rounds, described)
    if described and "launch" in request.POST:
        creator, fields = signed_in_account(request), form.cleaned_data
        with as_form_error(form):
            pod, notes = repository.launch_from(
                creator, fields["source"], fields["slug"], described
            )
            messages.success(request, f"{pod.title} is launched.")
            for note in notes:
                messages.warning(request, with_code(note))
            return redirect(f"{pod.get_absolute_url()}/manage")
    return _describe(request, form, rounds, described)


@form_target("/launch")
def preview_pod(request: HttpRequest) -> HttpResponse:
    form, rounds = PodForm(request.POST), RoundForms(request.POST)
    described = read_forms(form, rounds.forms, timezone.now()) if rounds.forms else None
    return render(request, "creator/pod_preview.html", _preview(form, rounds, described))


def _with_other_rounds(
    request: HttpRequest, form: PodForm, rounds: Any, described: PodFile | None
) -> HttpResponse:
    """The same text in fresh forms, since a round that was just added has no fault yet."""
    typed = [
        {field.name: field.value() for field in round}
        for index, round in enumerate(rounds)
        if str(index) != request.POST.get("remove")
    ]
    if "add" in request.POST and len(typed) < limits.ROUNDS_PER_POD:
        typed.append({"criteria": typed[-1]["criteria"]} if typed else {})
    fresh = PodForm(initial={field.name: field.value() for field in form})
    return _describe(request, fresh, RoundForms(initial=typed), described)


def _describe(
    request: HttpRequest, form: PodForm, rounds: Any, described: PodFile | None, **more: Any
) -> HttpResponse:
    weighed = [(round, weights_in(round["criteria"].value())) for round in rounds]
    context = _preview(form, rounds, described) | {"weighed": weighed} | more
    context["on_github"] = (form["source"].value() or "").partition(repository.ON_GITHUB)[2]
    return render(request, "creator/describe.html", context)


def _preview(form: PodForm, rounds: Any, described: PodFile | None) -> dict[str, Any]:
    context = {"form": form, "rounds": rounds, "described": described}
    if described:
        context["schedule"] = list(first_schedule(described, timezone.now()))
        context["awards"] = first_awards(described)
        context["runner_notes"] = notes_from_name(described.runner)
    return context
