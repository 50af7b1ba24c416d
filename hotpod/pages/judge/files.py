"""An entry's files and a re-run's artifacts. Raster images are shown, and all else downloads."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import PurePosixPath

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from hotpod.pages.judge.seat import seated
from hotpod.presenters.packets import labelled_replay
from judging.deciding import deciding_reruns
from judging.labels import entry_labelled
from judging.models import Rerun, Seat
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import NotFound, Refusal
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile, list_files
from ledger import store
from rounds.checkouts import checkout_entry
from rounds.models import Entry

IMAGE_BYTES = limits.ARTIFACT_BYTES

_RASTERS = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}


def raster_type(content: bytes) -> str | None:
    """Return an image's media type by its content, since an entry chooses its files' names."""
    return next((kind for kind, start in _RASTERS.items() if start.match(content)), None)


def is_named_as_raster(path: str) -> bool:
    return path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".webp"))


@contextmanager
def unnamed_refusals() -> Iterator[None]:
    """Hide an admin's reason for withholding, since it may name the entrant."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "withheld":
            raise
        raise Refusal(
            "withheld",
            "An admin has withheld this content.",
            remedy="Judge from what is left, or leave the entry out.",
            rule="7.4",
        ) from None


def public_checkout(entry: Entry) -> AbstractContextManager[Repo]:
    """Check out an entry, or refuse if it or its base is withheld."""
    store.require_shown(*entry.round.base_subjects)
    return checkout_entry(entry)


def deciding_rerun(seat: Seat, entry: Entry) -> Rerun:
    """Return the judge's own re-run, or the public one that stands for it."""
    rerun = deciding_reruns(seat).get(entry.pk)
    if rerun is None:
        remedy = f"Run `launchpad judge rerun {seat.round.pod.slug} {seat.round.number}`."
        raise NotFound("no_rerun", "You have not re-run this entry.", remedy=remedy, rule="4.6")
    return rerun


def file_id(file: TreeFile) -> str:
    """Return the id that stands for a file in an address, since a path need not be text."""
    return sha256(os.fsencode(file.path))[:24]


def file_at(repo: Repo, entry: Entry, wanted: str) -> TreeFile:
    for file in list_files(repo, entry.commit):
        if file_id(file) == wanted:
            return file
    raise NotFound("no_such_file", "The entry has no such file.", remedy="Choose one under Files.")


@seated
@require_safe
def entry_file(request: HttpRequest, seat: Seat, label: str) -> HttpResponse:
    entry = entry_labelled(seat, label)
    with unnamed_refusals(), public_checkout(entry) as repo:
        file = file_at(repo, entry, request.GET.get("id", ""))
        remedy = "`launchpad judge fetch` writes every file to a folder."
        limits.check_size("A file in the browser", file.size, IMAGE_BYTES, remedy=remedy)
        return _safe_response(repo.run("cat-file", "blob", file.blob), file.path)


@seated
@require_safe
def artifact(request: HttpRequest, seat: Seat, label: str) -> HttpResponse:
    path, entry = request.GET.get("path", ""), entry_labelled(seat, label)
    digest = deciding_rerun(seat, entry).artifacts.get(path)
    if digest is None:
        raise NotFound("no_such_file", "The re-run kept no such file.")
    with unnamed_refusals():
        return _safe_response(store.get_public(digest, *entry.subjects), path)


@seated
@require_safe
def replay(request: HttpRequest, seat: Seat, label: str, opponent: str) -> HttpResponse:
    return _safe_response(labelled_replay(seat, label, opponent), f"{label}-{opponent}.json")


def _safe_response(content: bytes, path: str) -> HttpResponse:
    kind = raster_type(content)
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(path).name, flags=re.ASCII)
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=not kind, filename=name),
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "X-Content-Type-Options": "nosniff",
    }
    return HttpResponse(content, kind or "application/octet-stream", headers=headers)
