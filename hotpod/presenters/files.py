"""Stored files as downloads, for the API and the pages."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from ledger import store

FILE = "application/octet-stream"


def stored_file(digest: str, name: str, *subjects: str) -> HttpResponse:
    """Return a stored file as a download, so that no entry's file can act as a page here."""
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(
        store.get_public(digest, *subjects), FILE, headers={"Content-Disposition": disposition}
    )
