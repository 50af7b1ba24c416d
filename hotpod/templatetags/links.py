"""Links that depend on who reads a page, or on which round it is about."""

from django import template
from django.utils.html import format_html
from django.utils.http import urlencode

register = template.Library()


@register.simple_tag(takes_context=True)
def admin_link(context: template.Context, action: str, text: str, **fields: str | int) -> str:
    """Return a link to an action's form with its fields filled in. Only admins get one."""
    if not getattr(context.get("user"), "is_staff", False):
        return ""
    link = '<a class="admin-link" href="/operator/{}?{}">{}</a>'
    return format_html(link, action, urlencode(fields), text)
