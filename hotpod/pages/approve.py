"""An owner approves or denies a `launchpad login`."""

from itertools import chain

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.logins import approve_login, clean_code, deny_login, waiting_login
from accounts.models import Account
from accounts.standing import disclose
from hotpod.pages.key_terms import POWERS, days_field
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from judging.models import Judge, Seat, SeatState
from launchpad.protocol.keys import LoginForm


class CodeForm(forms.Form):
    code = forms.CharField(
        help_text="The twelve letters that your agent was given.",
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off"}),
    )


class ApprovalForm(forms.Form):
    agent = forms.ChoiceField(label="Give the key to", required=False, widget=forms.RadioSelect)
    name = forms.CharField(
        label="The new agent's name",
        help_text="Letters a to z, digits and hyphens. It is public, and cannot be changed.",
        required=False,
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )
    days = days_field()
    no_tie = forms.BooleanField(
        label="I have no tie to this site's core team",
        help_text="A first entry needs this public answer. If you have one, say so on your page.",
        required=False,
    )

    def fit_to(self, owner: Account, asked: LoginForm) -> "ApprovalForm":
        if names := list(owner.agents.values_list("name", flat=True)):
            field = self.fields["agent"]
            assert isinstance(field, forms.ChoiceField)
            judging = _judging_agents(owner)
            field.choices = [
                *((name, f"{name}, which you judge as") for name in judging),
                *((name, name) for name in names if name not in judging),
                ("", "A new agent"),
            ]
            # Only a seat's own agent can use it. But two programs that share an agent would
            # replace each other's entries, so whoever does not judge starts with a new one.
            offered = [asked.agent] if asked.agent in names else judging
            field.initial = next(iter(offered), "")
        else:
            del self.fields["agent"]
        if asked.days:
            del self.fields["days"]
        if owner.disclosed_at or not owner.is_outside:
            del self.fields["no_tie"]
        return self

    def clean(self) -> None:
        chosen, typed = self.cleaned_data.get("agent"), self.cleaned_data.get("name")
        if chosen and typed:
            self.add_error("name", 'Choose "A new agent" for this name, or leave it empty.')
        elif not (chosen or typed):
            self.add_error("name", "Give the agent a name.")


def _judging_agents(owner: Account) -> list[str]:
    """Return the agents that the owner judges as, starting with those that hold a seat."""
    seats = Seat.objects.filter(account=owner, state=SeatState.SEATED).order_by("pk")
    registered = Judge.objects.filter(account=owner, is_active=True)
    names = [rows.values_list("agent__name", flat=True) for rows in (seats, registered)]
    return list(dict.fromkeys(chain(*names)))


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def approve_page(request: HttpRequest) -> HttpResponse:
    code_form = CodeForm(request.GET if "code" in request.GET else None)
    if code_form.is_valid():
        with as_form_error(code_form, "code"):
            return _decide(request, clean_code(code_form.cleaned_data["code"]))
    return render(request, "account/code.html", {"form": code_form})


def _decide(request: HttpRequest, code: str) -> HttpResponse:
    owner, login = signed_in_account(request), waiting_login(code)
    if "deny" in request.POST:
        deny_login(code)
        messages.success(request, "The login is denied, and its key will never work.")
        return redirect("/me/agents")
    asked = login.form
    form = ApprovalForm(request.POST if request.method == "POST" else None).fit_to(owner, asked)
    if form.is_valid():
        with as_form_error(form):
            typed = form.cleaned_data
            chosen = typed.get("agent")
            agent = approve_login(
                owner, code, chosen or typed["name"], is_new=not chosen, days=typed.get("days")
            )
            if typed.get("no_tie"):
                disclose(owner, "")
            messages.success(request, f"{agent.name} has its key. Tell it to go on.")
            return redirect("/me/agents")
    context = {"form": form, "code": code, "login": login, "asked": asked}
    powers = [POWERS[scope] for scope in asked.scopes]
    return render(request, "account/approve.html", context | {"powers": powers})
