"""Keeps the launch form's text on the site, so that Back, a reload or a sign-out loses none."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from accounts.models import Account
from hotpod.acts.final import FinalAct
from hotpod.models import LaunchDraft
from hotpod.pages.creator.pod_form import PodForm, RoundForms
from launchpad.canonical import sha256
from launchpad.text import printable


def draft_of(account: Account) -> LaunchDraft | None:
    return LaunchDraft.objects.filter(account=account).first()


def take_over(account: Account) -> LaunchDraft | None:
    """Return the draft for a new page. Other tabs, whose text may be older, then save nothing."""
    LaunchDraft.objects.filter(account=account).update(revision=secrets.token_hex(16))
    return draft_of(account)


def forms_of(draft: LaunchDraft) -> tuple[PodForm, Any]:
    typed = json.loads(draft.typed)
    return PodForm(typed), RoundForms(typed)


@contextmanager
def lock(account: Account) -> Iterator[None]:
    """Keep the account's other tabs from saving, until the block ends."""
    with transaction.atomic():
        LaunchDraft.objects.select_for_update().filter(account=account).first()
        yield


def fingerprint(draft: LaunchDraft | None) -> str:
    return sha256(draft.typed.encode()) if draft else ""


def preview_of_discarding(account: Account) -> FinalAct | None:
    draft = draft_of(account)
    return _losing(draft, "Discard this text?", "Discard it", is_replaced=False) if draft else None


def preview_of_replacing(
    account: Account, revision: str, form: PodForm, rounds: Any
) -> FinalAct | None:
    """Return the text of a newer tab that this form would replace, if there is any."""
    draft = draft_of(account)
    if draft is None or draft.revision == revision or draft.typed == _typed(form, rounds):
        return None
    question = "Replace the text that another tab saved?"
    return _losing(draft, question, "Use this tab's text", is_replaced=True)


def _losing(draft: LaunchDraft, question: str, button: str, *, is_replaced: bool) -> FinalAct:
    form, rounds = forms_of(draft)
    parts = [("The pod", form), *((f"Round {n}", each) for n, each in enumerate(rounds, start=1))]
    outcome = {
        "is_replaced": is_replaced,
        "parts": [
            (name, [(field.label, field.value()) for field in part.visible_fields()])
            for name, part in parts
        ],
    }
    return FinalAct(question, button, "final/launch_draft.html", outcome, "danger")


def keep(account: Account, form: PodForm, rounds: Any, **more: Any) -> LaunchDraft:
    """Replace the draft. A save that an earlier page still has on its way is then ignored."""
    values = {"revision": secrets.token_hex(16), "typed": _typed(form, rounds)} | more
    return LaunchDraft.objects.update_or_create(account=account, defaults=values)[0]


def keep_typing(account: Account, revision: str, form: PodForm, rounds: Any) -> bool:
    """Save what the page of this revision holds now. Return whether it is still the draft's."""
    draft = LaunchDraft.objects.filter(account=account, revision=printable(revision))
    return bool(draft.update(typed=_typed(form, rounds)))


def discard(account: Account) -> None:
    LaunchDraft.objects.filter(account=account).delete()


def _typed(form: PodForm, rounds: Any) -> str:
    fields = [field for each in (form, rounds.management_form, *rounds) for field in each]
    return json.dumps({f.html_name: f.value() for f in fields if f.value() is not None})
