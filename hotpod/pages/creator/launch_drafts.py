"""Keeps the launch form's text on the site, so that Back, a reload or a sign-out loses none."""

import json
import secrets
from typing import Any

from accounts.models import Account
from hotpod.models import LaunchDraft
from hotpod.pages.creator.pod_form import PodForm, RoundForms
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
