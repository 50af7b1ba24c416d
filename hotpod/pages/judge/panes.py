"""What the workspace shows beside the rubric. Each pane is a piece of HTML about one entry."""

from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.diffs import FILE_BYTES, diff_page
from hotpod.pages.highlighting import highlight
from hotpod.pages.judge.files import (
    IMAGE_BYTES,
    deciding_rerun,
    file_at,
    file_id,
    is_named_as_raster,
    public_checkout,
    raster_type,
    unnamed_refusals,
)
from hotpod.pages.judge.seat import seated, workspace_url
from hotpod.pages.paging import page_of
from hotpod.pages.read_first import lines_to_read_first
from hotpod.pages.runs import LOG_CHARACTERS, hidden_log, logs_page, transcript_page
from hotpod.presenters.hidden import hidden_run_view, runs_seen_by
from hotpod.presenters.packets import labelled_league
from hotpod.presenters.previews import player_for
from hotpod.presenters.rounds import round_view
from judging.labels import entry_labelled
from judging.models import Seat
from launchpad.errors import NotFound, Refusal
from launchpad.git.trees import list_files
from launchpad.text import visible
from ledger import store
from rounds.announcements import announcements_for
from rounds.hidden import revealed_checks
from rounds.models import Entry

LINES_PER_PAGE = 600

Context = dict[str, Any]


def _changes(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    with public_checkout(entry) as repo:
        diff = diff_page(request, repo, seat.round.base, entry.commit)
        return {"diff": diff} | ({} if diff.has_previous() else lines_to_read_first(repo, entry))


def _play(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    return {"player": player_for(entry, seat)}


def _files(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    with public_checkout(entry) as repo:
        page = page_of(request, list_files(repo, entry.commit), size=100)
    return {"page": page, "files": [(visible(file.path), file_id(file), file) for file in page]}


def _file(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    with public_checkout(entry) as repo:
        file = file_at(repo, entry, request.GET.get("id", ""))
        content = repo.run("cat-file", "blob", file.blob) if file.size <= IMAGE_BYTES else None
    context: Context = {"file": file, "id": file_id(file), "path": visible(file.path)}
    if content and raster_type(content):
        context["is_image"] = True
    elif content is not None and file.size <= FILE_BYTES and b"\0" not in content:
        text = content.decode(errors="replace").removesuffix("\n")
        page = page_of(request, text.split("\n"), size=LINES_PER_PAGE)
        lines = enumerate(highlight(file.path, list(page)), start=page.start_index())
        context |= {"page": page, "lines": list(lines)}
    return context


def _tests(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    rerun = deciding_rerun(seat, entry)
    if rerun.reason and not rerun.seat_id:
        store.require_shown(*rerun.subjects)
    return {
        "rerun": rerun,
        "run": rerun.transcript and transcript_page(request, entry, rerun.transcript),
        "logs": rerun.logs and logs_page(request, entry, rerun.logs),
    }


def _hidden(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    files = [
        (visible(path), visible(file.content[:LOG_CHARACTERS].decode(errors="replace")))
        for path, file in revealed_checks(seat.round).files.items()
    ]
    context: Context = {"files": page_of(request, files, size=10)}
    if run := runs_seen_by(seat).get(entry.pk):
        context |= {"hidden_log": hidden_log(run), "run": hidden_run_view(run, set())}
    return context


def _screenshots(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    store.require_shown(*entry.subjects)  # An entry chooses its artifacts' names.
    rerun = deciding_rerun(seat, entry)
    store.require_shown(rerun.details)
    artifacts = [
        {"name": visible(path), "query": f"?path={quote(path)}", "shown": is_named_as_raster(path)}
        for path in sorted(rerun.artifacts)
    ]
    return {"artifacts": page_of(request, artifacts, size=12)}


def _matches(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    return {"league": labelled_league(seat), "here": workspace_url(seat)}


def _brief(request: HttpRequest, seat: Seat, entry: Entry) -> Context:
    view = round_view(seat.round)
    return {
        "brief": view.brief,
        "pod": seat.round.pod,
        "announcements": announcements_for(seat.round)[::-1],
        "defects": page_of(request, view.known_defects, size=10),
    }


PANES = {
    "changes": _changes,
    "play": _play,
    "files": _files,
    "file": _file,
    "tests": _tests,
    "hidden": _hidden,
    "screenshots": _screenshots,
    "matches": _matches,
    "brief": _brief,
}


@seated
@require_safe
def pane(request: HttpRequest, seat: Seat, label: str, name: str) -> HttpResponse:
    if name not in PANES:
        raise NotFound("no_such_page", "There is nothing at this address.")
    context = {"label": label, "round": seat.round, "at": f"{workspace_url(seat)}/{label}"}
    entry = entry_labelled(seat, label)
    try:
        with unnamed_refusals():
            context |= PANES[name](request, seat, entry)
    except Refusal as refusal:
        return render(request, "judge/panes/refused.html", {"problem": refusal})
    return render(request, f"judge/panes/{name}.html", context)
