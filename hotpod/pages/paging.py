"""Splitting a list into pages."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50


def page_of(
    request: HttpRequest,
    rows: QuerySet[Any] | Sequence[Any],
    size: int = PAGE_SIZE,
    key: str = "page",
    with_row: int = 0,
) -> Page[Any]:
    """Return the page that the query asks for, or the nearest one. `{% pager %}` links to it.

    If the query asks for none, it is the page that has the row at index `with_row`.
    """
    return Paginator(rows, size).get_page(request.GET.get(key, 1 + with_row // size))
