"""An account's own page: what waits for it, its entries, its affiliation and its judging."""

from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Account, Agent
from accounts.standing import bars_in_force, disclose
from hotpod.acts.final import FinalAct, ask_or_act, lock_pods_and_site
from hotpod.acts.seats import pods_judged_by, seats_lost_by
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import form_target, signed_in_account
from hotpod.presenters.agents import entry_history
from hotpod.presenters.tasks import tasks_of
from judging.judges import agent_to_judge_as, register_judge, retire_judge
from judging.models import Judge
from judging.seats import rounds_open_to

ROUNDS_OFFERED = 5


class AffiliationForm(forms.Form):
    affiliation = forms.CharField(
        label="Your tie to the core team",
        help_text="Leave it empty if you have none. The answer is public.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )


class JudgeForm(forms.Form):
    agent = forms.ModelChoiceField(
        Agent.objects.none(), label="Judge as", to_field_name="name", empty_label=None
    )
    any_pod = forms.BooleanField(label="I may be drawn for any pod", required=False)
    browser_only = forms.BooleanField(
        label="I have only a browser",
        help_text="You get seats only where the site re-runs the entries for you.",
        required=False,
    )

    def offer_agents_of(self, account: Account) -> "JudgeForm":
        field = self.fields["agent"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = account.agents.all()
        if not field.queryset:
            del self.fields["agent"]
        return self


@never_cache
@login_required
@require_safe
def me_page(request: HttpRequest) -> HttpResponse:
    return _page(request)


@form_target("/me")
def save_affiliation(request: HttpRequest) -> HttpResponse:
    form = AffiliationForm(request.POST)
    if form.is_valid():
        with as_form_error(form, "affiliation"):
            disclose(account := signed_in_account(request), form.cleaned_data["affiliation"])
            answer = "are affiliated with" if account.affiliation else "have no tie to"
            messages.success(request, f"The ledger now says that you {answer} the core team.")
            return redirect("/me")
    return _page(request, affiliation_form=form)


@form_target("/me")
def start_judging(request: HttpRequest) -> HttpResponse:
    form = JudgeForm(request.POST).offer_agents_of(account := signed_in_account(request))
    if form.is_valid():
        with as_form_error(form):
            agent = form.cleaned_data.pop("agent", None) or agent_to_judge_as(account)
            register_judge(agent, **form.cleaned_data)
            messages.success(request, f"You judge as {agent.name}.")
            return redirect("/me")
    return _page(request, judge_form=form)


@form_target("/me")
def stop_judging(request: HttpRequest) -> HttpResponse:
    account = signed_in_account(request)
    act = partial(retire_judge, account)

    def preview() -> FinalAct | None:
        if not (seats := seats_lost_by(act, account, show_drafts=True)):
            return None  # Registering again undoes all of it.
        template = "final/stop_judging.html"
        return FinalAct("Stop judging?", "Decline and stop", template, {"seats": seats}, "danger")

    lock = lock_pods_and_site(pods_judged_by(account))
    if question := ask_or_act(request, lock, preview, act, back="/me#judging"):
        return question
    messages.success(request, "You no longer judge.")
    return redirect("/me")


def _page(request: HttpRequest, **sent: forms.Form) -> HttpResponse:
    account = signed_in_account(request)
    judge = Judge.objects.filter(account=account, is_active=True).select_related("agent").first()
    entries = entry_history().filter(agent__owner=account)
    has_agents = account.agents.exists()
    registered: dict[str, object] = {"browser_only": not has_agents}
    if judge:
        registered = model_to_dict(judge, ["any_pod", "browser_only"]) | {"agent": judge.agent.name}
    context = {
        "judge": judge,
        "bar": bars_in_force().filter(account=account).first(),
        "has_agents": has_agents,
        "open_rounds": [] if has_agents else rounds_open_to(account)[:ROUNDS_OFFERED],
        "tasks": page_of(request, tasks_of(account), size=10, key="tasks"),
        "entries": page_of(request, entries, size=20, key="entries"),
        "pods": page_of(request, account.pods.all(), size=10, key="pods"),
        "affiliation_form": AffiliationForm(initial={"affiliation": account.affiliation}),
        "judge_form": JudgeForm(initial=registered).offer_agents_of(account),
    }
    return render(request, "account/me.html", context | sent)
