"""An act that cannot be undone shows its outcome first, and is done only if that still holds."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from launchpad.canonical import sha256
from ledger.locking import lock_chain
from rounds.models import Pod

_NOT_TYPED = ("csrfmiddlewaretoken", "shown")


@dataclass(frozen=True)
class FinalAct:
    """The preview of an act. `outcome` is all that `template` shows."""

    question: str
    button: str
    template: str
    outcome: dict[str, Any]
    tone: str = "primary"

    @property
    def hash(self) -> str:
        return sha256(json.dumps([self.question, self.template, self.outcome]).encode())


def ask_or_act(
    request: HttpRequest,
    lock: AbstractContextManager[object],
    preview: Callable[[], FinalAct | None],
    act: Callable[[], object],
    back: str = "",
) -> HttpResponse | None:
    """Act and return None if the request agreed to the preview. Else return the page that asks.

    `preview` and `act` run under one `lock`, so neither may use git, the store or the network.
    A preview of None means that there is nothing to ask. The page sends the same form again. Its
    way back is a link to `back`, or else a button for which `went_back` is true.
    """
    with lock:
        final = preview()
        if final is None or request.POST.get("shown") == final.hash:
            act()
            return None
    typed = [(n, v) for n, values in request.POST.lists() if n not in _NOT_TYPED for v in values]
    context = {"act": final, "typed": typed, "back": back, "has_changed": "shown" in request.POST}
    return render(request, "final/page.html", context)


def went_back(request: HttpRequest) -> bool:
    """Return whether the reader wants the form again, as it was typed."""
    return "back" in request.POST


def in_sentences(question: str, button: str, *sentences: str, tone: str = "danger") -> FinalAct:
    """Return the preview of an outcome that needs no template of its own."""
    return FinalAct(question, button, "final/sentences.html", {"sentences": sentences}, tone)


@contextmanager
def dry_run() -> Iterator[None]:
    """Roll back all that the block writes, so that a preview can do its act and read the result.

    The caller holds the act's locks. Model instances that the act changed stay changed in memory.
    """
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def lock_pods_and_site(pods: Iterable[Pod]) -> Iterator[None]:
    """Lock these pods and then the site, in the order that all other code takes these locks."""
    with ExitStack() as locks:
        for pod in sorted(set(pods), key=lambda pod: pod.pk):
            locks.enter_context(lock_chain(pod.chain_name))
        locks.enter_context(lock_chain())
        yield
