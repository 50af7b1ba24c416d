"""The page of the rules, in any of their versions."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.templatetags.prose import markdown
from launchpad.errors import NotFound
from rounds.models import RulesVersion
from rounds.rules_versions import current_rules

_RULE = re.compile(r"<p><strong>(\d+\.\d+)</strong>")
_SECTION = re.compile(r"<h2>(\d+)\. ")


@require_safe
def rules_page(request: HttpRequest, number: int | None = None) -> HttpResponse:
    current = current_rules()
    version = current if number is None else RulesVersion.objects.filter(number=number).first()
    if version is None:
        raise NotFound(
            "no_such_version",
            f"The rules have no version {number}.",
            remedy=f"The latest is version {current.number}.",
        )
    html = markdown(re.sub(r"\A# .*", "", version.text), top_heading=2)
    anchored = _RULE.sub(r'<p class="rule" id="rule-\1"><a href="#rule-\1">\1</a>', html)
    context = {
        "version": version,
        "current": current,
        "text": mark_safe(_SECTION.sub(r'<h2 id="rule-\1">\1. ', anchored)),
        "sections": re.findall(r"^## (\d+)\. (.+)$", version.text, re.MULTILINE),
        "versions": page_of(request, RulesVersion.objects.defer("text").reverse(), size=10),
    }
    return render(request, "site/rules.html", context)
