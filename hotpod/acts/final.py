"""An act that cannot be undone shows its outcome first, and is done only if that still holds."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from launchpad.canonical import sha256

_NOT_TYPED = ("csrfmiddlewaretoken", "shown")


@dataclass(frozen=True)
class FinalAct:
    """`outcome` is all that `template` shows, so its hash stands for what the reader saw."""

    question: str
    button: str
    template: str
    outcome: dict[str, Any]
    tone: str = "primary"

    @property
    def hash(self) -> str:
        return sha256(json.dumps([self.template, self.outcome]).encode())


def ask_first(request: HttpRequest, act: FinalAct | None, back: str = "") -> HttpResponse | None:
    """Return the page that shows the outcome, or None if the request has agreed to just that.

    The page sends the same form again. Its way back is a link to `back`, or else a button for
    which `went_back` is true.
    """
    if act is None or request.POST.get("shown") == act.hash:
        return None
    typed = [(n, v) for n, values in request.POST.lists() if n not in _NOT_TYPED for v in values]
    context = {"act": act, "typed": typed, "back": back, "has_changed": "shown" in request.POST}
    return render(request, "final/page.html", context)


def went_back(request: HttpRequest) -> bool:
    """Say whether the reader wants the form again, as it was typed."""
    return "back" in request.POST


def in_sentences(question: str, button: str, *sentences: str) -> FinalAct:
    """For an outcome that needs no template of its own."""
    return FinalAct(question, button, "final/sentences.html", {"sentences": sentences}, "danger")
