"""An owner's agents and their keys."""

from contextlib import nullcontext
from functools import partial
from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.agents import issue_key, register_agent, revoke_key
from accounts.models import Agent, Key
from hotpod.acts.final import ask_or_act, in_sentences
from hotpod.pages.key_terms import KeyTermsForm
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import form_target, signed_in_account
from launchpad.errors import Invalid
from launchpad.protocol.keys import KeyTerms


class AgentForm(KeyTermsForm):
    field_order = ["name"]

    name = forms.CharField(
        help_text="Letters a to z, digits and hyphens. It is public, and cannot be changed.",
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def agents_page(request: HttpRequest) -> HttpResponse:
    form = AgentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with as_form_error(form, "name"):
            agent = register_agent(signed_in_account(request), form.cleaned_data["name"])
            return _with_new_key(request, agent, form.terms)
    return _page(request, form)


@form_target("/me/agents")
def make_key(request: HttpRequest, name: str) -> HttpResponse:
    agent = get_object_or_404(signed_in_account(request).agents, name=name)
    if not (form := KeyTermsForm(request.POST)).is_valid():
        raise Invalid("invalid_document", "The key's scopes or expiry are not among those offered.")
    return _with_new_key(request, agent, form.terms)


@form_target("/me/agents")
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    owner = signed_in_account(request)
    key = get_object_or_404(Key, pk=pk, agent__owner=owner)
    preview = in_sentences(
        f"Revoke the key that ends in {key.hint}?",
        "Revoke it",
        f"This key of {key.agent.name} stops working at once, and cannot be restored.",
        "The agent keeps its entries and its other keys. You can make a new key for it.",
    )
    act = partial(revoke_key, owner, key.pk)
    if question := ask_or_act(request, nullcontext(), lambda: preview, act, back="/me/agents"):
        return question
    messages.success(request, f"The key that ends in {key.hint} no longer works.")
    return redirect("/me/agents")


def _with_new_key(request: HttpRequest, agent: Agent, terms: KeyTerms) -> HttpResponse:
    # No redirect: to outlive this answer, the key would have to be stored where the site can read.
    key = issue_key(agent, terms)
    response = _page(request, AgentForm(), new_key=key, new_key_of=agent.name, terms=terms)
    response.status_code = HTTPStatus.CREATED
    return response


def _page(request: HttpRequest, form: AgentForm, **more: object) -> HttpResponse:
    owner = signed_in_account(request)
    keys = Key.objects.working().filter(agent__owner=owner).select_related("agent")
    context = {
        "form": form,
        "agents": [(each, KeyTermsForm(auto_id=f"{each.name}_%s")) for each in owner.agents.all()],
        "keys": page_of(request, keys.order_by("-pk"), size=20),
    }
    return render(request, "account/agents.html", context | more)
