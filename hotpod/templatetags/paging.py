"""The tag that links to a list's other pages."""

from typing import Any

from django import template
from django.core.paginator import Page

register = template.Library()


@register.inclusion_tag("parts/pager.html", takes_context=True)
def pager(
    context: template.Context, page: Page[Any], key: str = "page", anchor: str = ""
) -> dict[str, Any]:
    """Link to the pages before and after one from `page_of`. The links keep the query."""

    def address(number: int) -> str:
        query = context["request"].GET.copy()
        query[key] = str(number)
        return f"?{query.urlencode()}" + (f"#{anchor}" if anchor else "")

    return {
        "page": page,
        "name": anchor or "the list",
        "previous": address(page.number - 1) if page.has_previous() else None,
        "next": address(page.number + 1) if page.has_next() else None,
    }
