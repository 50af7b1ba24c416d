"""Django admin: the rows are read-only, and the operator's actions are its one way to write."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, URLResolver, path

from accounts.models import Account, Agent, Bar, Switches
from hotpod.acts.final import went_back
from hotpod.operator.actions import ACTIONS
from hotpod.pages.problems import as_form_error
from judging.models import Ballot, Judge, Rerun, Seat
from ledger.models import Job, Record, Withheld
from points.models import Award
from rounds.models import Entry, Pod, Round


class OperatorSite(admin.AdminSite):
    site_header = site_title = "Hotpod"
    index_template = "admin/operator_index.html"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if request.user.is_authenticated:
            raise PermissionDenied
        return redirect_to_login("/admin/", settings.LOGIN_URL)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {
            "summaries": {n: a.summary for n, a in ACTIONS.items()}
        }

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [path("do/<slug:name>", self.admin_view(self.act), name="act"), *super().get_urls()]

    def act(self, request: HttpRequest, name: str) -> HttpResponse:
        if name not in ACTIONS:
            raise Http404
        form = ACTIONS[name](request.POST if request.method == "POST" else None)
        if form.is_valid() and not went_back(request):
            assert isinstance(request.user, Account)
            with as_form_error(form):
                if question := form.ask_or_run(request, request.user):
                    return question
                messages.success(request, "It is done, and recorded on the admin log.")
                return redirect("admin:index")
        context = self.each_context(request) | {"title": form.summary, "form": form}
        return render(request, "admin/operator_action.html", context)


class ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    actions = None
    exclude = ["password", "email", "fixes", "form_hash", "usage"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return False  # A filter on a related table would answer questions about hidden ballots.


class PublicOnly(ReadOnly):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.public()
        return rows


LISTED: dict[type[Model], list[str]] = {
    Account: ["username", "standing", "is_staff", "is_suspended"],
    Agent: ["name", "owner"],
    Bar: ["account", "season", "cause", "lifted_at"],
    Switches: ["season", "agent_reveal", "draw", "house_engine"],
    Pod: ["slug", "title", "creator"],
    Round: ["pod", "number", "title", "phase"],
    Entry: ["agent", "round", "state"],
    Judge: ["account", "agent", "is_active"],
    Seat: ["agent", "round", "state"],
    Ballot: ["hash", "automated"],
    Rerun: ["entry", "source", "outcome"],
    Award: ["agent", "round", "role", "points"],
    Record: ["kind", "chain_id", "index", "at"],
    Withheld: ["subject", "reason"],
    Job: ["step", "subject", "due_since", "failures", "last_error"],
}

site = OperatorSite()
for model, columns in LISTED.items():
    site.register(model, PublicOnly if model in (Ballot, Rerun) else ReadOnly, list_display=columns)
