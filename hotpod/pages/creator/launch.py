"""Launching a pod in two steps: give the repository, then describe it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts.admission import site_is_private
from accounts.github_app import github_app
from hotpod.acts.final import ask_or_act, went_back
from hotpod.models import LaunchDraft
from hotpod.pages.creator import launch_drafts, repository
from hotpod.pages.creator.pod_form import PodForm, RoundForms, pod_initial, rounds_initial
from hotpod.pages.creator.pod_text import read_forms
from hotpod.pages.creator.previews import first_awards, first_schedule, weights_in
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import form_target, signed_in_account
from hotpod.templatetags.prose import with_code
from launchpad import limits
from launchpad.gate.runners.publishing import notes_from_name
from launchpad.podfile import PodFile

DESCRIBE = "/launch/describe"
UNSEEN_DRAFT = (
    "Another tab has saved text since you opened this page, so nothing was changed. "
    "Go on with that text, or give the repository again to replace it."
)


@never_cache
@login_required
def launch_page(request: HttpRequest) -> HttpResponse:
    account = signed_in_account(request)
    if "discard" in request.POST:
        preview = partial(launch_drafts.preview_of_discarding, account)
        discard = partial(launch_drafts.discard, account)
        question = ask_or_act(request, launch_drafts.lock(account), preview, discard, "/launch")
        return question or redirect("/launch")
    draft = launch_drafts.draft_of(account)
    unfinished = launch_drafts.forms_of(draft)[0] if draft else None
    upload, hosted = repository.UploadForm(), repository.GitHubForm()
    form: repository.UploadForm | repository.GitHubForm = upload
    if "repository" in request.POST:
        form = hosted = repository.GitHubForm(request.POST)
    elif request.method == "POST":
        form = upload = repository.UploadForm(request.POST, request.FILES)
    saved = launch_drafts.fingerprint(draft)
    if form.is_valid() and draft and request.POST.get("replaces") != saved:
        form.add_error(None, UNSEEN_DRAFT)
    if form.is_valid():
        field = next(iter(form.fields))
        with as_form_error(form, field):
            source, file = form.read(account)
            if not unfinished or unfinished["source"].value() != source:
                pod_form = PodForm(initial=pod_initial(file) | {"source": source})
                rounds = RoundForms(initial=rounds_initial(file))
                launch_drafts.keep(account, pod_form, rounds, from_file=bool(file))
            return redirect(DESCRIBE)
    # A private site refuses GitHub, so that form is shown only to say so.
    app = github_app() if hosted.is_bound or not site_is_private() else None
    context = {"upload": upload, "hosted": hosted, "app": app, "unfinished": unfinished}
    return render(request, "creator/upload.html", context | {"saved": saved})


@never_cache
@login_required
def describe_pod(request: HttpRequest) -> HttpResponse:
    creator, sent = signed_in_account(request), request.POST
    if request.method != "POST":
        if (saved := launch_drafts.take_over(creator)) is None:
            return redirect("/launch")
        form, rounds = launch_drafts.forms_of(saved)
        return _describe(request, *_fresh(form, rounds), _read(form, rounds), saved)

    form, rounds = PodForm(sent), RoundForms(sent)
    revision, changes_rounds = sent.get("revision", ""), "add" in sent or "remove" in sent
    draft = LaunchDraft(revision=revision)  # Until this tab's text is kept, it stays the older one.
    if went_back(request):
        return _describe(request, form, rounds, _read(form, rounds), draft)
    if changes_rounds:
        form, rounds = _fresh(form, rounds, add="add" in sent, remove=sent.get("remove"))
    preview = partial(launch_drafts.preview_of_replacing, creator, revision, form, rounds)

    def keep() -> None:
        nonlocal draft
        draft = launch_drafts.keep(creator, form, rounds)

    if question := ask_or_act(request, launch_drafts.lock(creator), preview, keep):
        return question
    if changes_rounds:
        return redirect(DESCRIBE)
    described = _read(form, rounds)
    if described and "launch" in sent:
        fields = form.cleaned_data
        with as_form_error(form):
            pod, notes = repository.launch_from(
                creator, fields["source"], fields["slug"], described
            )
            launch_drafts.discard(creator)
            messages.success(request, f"{pod.title} is launched.")
            for note in notes:
                messages.warning(request, with_code(note))
            return redirect(f"{pod.get_absolute_url()}/manage")
    return _describe(request, form, rounds, described, draft)


@form_target("/launch")
def preview_pod(request: HttpRequest) -> HttpResponse:
    form, rounds = PodForm(request.POST), RoundForms(request.POST)
    account, revision = signed_in_account(request), request.POST.get("revision", "")
    context = _preview(form, rounds, _read(form, rounds))
    context["is_kept"] = launch_drafts.keep_typing(account, revision, form, rounds)
    return render(request, "creator/pod_preview.html", context)


def _fresh(
    form: PodForm, rounds: Any, *, add: bool = False, remove: str | None = None
) -> tuple[PodForm, Any]:
    """Return the same text in unbound forms, which show no errors before they are sent."""
    typed = [
        {field.name: field.value() for field in round}
        for index, round in enumerate(rounds)
        if str(index) != remove
    ]
    if add and len(typed) < limits.ROUNDS_PER_POD:
        typed.append({"criteria": typed[-1]["criteria"]} if typed else {})
    return PodForm(initial={field.name: field.value() for field in form}), RoundForms(initial=typed)


def _read(form: PodForm, rounds: Any) -> PodFile | None:
    return read_forms(form, rounds.forms, timezone.now()) if rounds.forms else None


def _describe(
    request: HttpRequest, form: PodForm, rounds: Any, described: PodFile | None, draft: LaunchDraft
) -> HttpResponse:
    weighed = [(round, weights_in(round["criteria"].value())) for round in rounds]
    context = _preview(form, rounds, described) | {"weighed": weighed, "draft": draft}
    context["on_github"] = (form["source"].value() or "").partition(repository.ON_GITHUB)[2]
    return render(request, "creator/describe.html", context)


def _preview(form: PodForm, rounds: Any, described: PodFile | None) -> dict[str, Any]:
    context = {"form": form, "rounds": rounds, "described": described}
    if described:
        context["schedule"] = list(first_schedule(described, timezone.now()))
        context["awards"] = first_awards(described)
        context["runner_notes"] = notes_from_name(described.runner)
    return context
