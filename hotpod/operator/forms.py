"""The base classes of the operator's actions."""

from collections.abc import Iterable
from typing import Any, ClassVar

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.models import Account
from hotpod.acts.final import FinalAct, ask_or_act, lock_pods_and_site
from hotpod.presenters.lookups import find_entry, find_round
from launchpad import limits
from launchpad.errors import NotFound
from rounds.models import Entry, Pod, Round


class NameField(forms.CharField):
    """The name of a pod or an agent, in lower case. Its look-up reports a wrong name."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class Action(forms.Form):
    """An admin's action. `perform` calls one function of an app, which writes the admin log."""

    summary: ClassVar[str]

    reason = forms.CharField(
        widget=forms.Textarea({"rows": 3}),
        max_length=limits.FEEDBACK_CHARACTERS,
        help_text="Published on the admin log.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"] = self.fields.pop("reason")  # Asked last.

    def pods(self) -> Iterable[Pod]:
        """Return the pods that a valid form reads or changes. They are locked before the site."""
        return []

    def final_act(self, admin: Account) -> FinalAct | None:
        """Return what a valid form would do, if the admin must read that first."""
        return None

    def perform(self, admin: Account, reason: str) -> None:
        raise NotImplementedError

    def run(self, admin: Account) -> None:
        """Do what a valid form asks, or raise a refusal if the rules do not allow it."""
        self.perform(admin, self.cleaned_data["reason"])

    def ask_or_run(self, request: HttpRequest, admin: Account) -> HttpResponse | None:
        """Run a valid form and return None, or return the page that shows its outcome first."""
        lock = lock_pods_and_site(self.pods())
        return ask_or_act(request, lock, lambda: self.final_act(admin), lambda: self.run(admin))


class AccountAction(Action):
    account = forms.CharField(help_text="Its username.")

    def chosen_account(self) -> Account:
        name = self.cleaned_data["account"].lower()
        if account := Account.objects.filter(username=name).first():
            return account
        raise NotFound("no_such_account", f"There is no account {name}.")


class RoundAction(Action):
    pod = NameField()
    round = forms.IntegerField(min_value=1, max_value=limits.ROUNDS_PER_POD)

    def pods(self) -> Iterable[Pod]:
        return [self.chosen_round().pod]

    def chosen_round(self) -> Round:
        return find_round(self.cleaned_data["pod"], self.cleaned_data["round"])


class EntryAction(RoundAction):
    agent = NameField(help_text="The agent whose entry it is.")

    def chosen_entry(self) -> Entry:
        return find_entry(self.chosen_round(), self.cleaned_data["agent"])


def choice_of(*values: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(value, value) for value in values])
