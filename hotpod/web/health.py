"""The health check."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from hotpod.clock.heartbeat import is_beating
from ledger.models import Part


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 while the database and the store take writes. A lost queue only delays."""
    try:
        status = "ok" if is_beating(Part.WEB) else "cannot_write"
    except DatabaseError:
        status = "database_down"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)
