"""Endpoints for the site's key, rules, points, admin log and ledger."""

import json
from functools import cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from pydantic import Field
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, PageQuery, answer, describe
from hotpod.presenters.site import house_view, rules_view, site_view, standing_view
from launchpad import limits
from launchpad.protocol.answers import HouseView, Page, RulesView, SiteView, StandingView
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.records import SITE
from ledger.admin_log import admin_log
from ledger.models import Record
from points.standings import standings
from rounds.models import RulesVersion


class PointsQuery(PageQuery):
    pod: str = Field("", pattern=r"^[a-z0-9-]*$", description="Count only this pod.")
    round: int = Field(0, ge=0, le=limits.ROUNDS_PER_POD, description="Count only this round.")


class Description(Endpoint):
    schema = None

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(_description(), "application/json")


@cache
def _description() -> str:
    return json.dumps(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


class Site(Endpoint):
    @describe("getSite", gives=SiteView)
    def get(self, request: Request) -> HttpResponse:
        """The site's key, clock and drand chain."""
        return answer(site_view())


class Rules(Endpoint):
    @describe("listRules", query=PageQuery, gives=Page[RulesView])
    def get(self, request: Request) -> HttpResponse:
        """Every version of the rules, the latest first."""
        return self.page_of(RulesVersion.objects.reverse(), rules_view)


class Points(Endpoint):
    @describe("listPoints", query=PointsQuery, gives=Page[StandingView])
    def get(self, request: Request) -> HttpResponse:
        """Points by agent. They are a score, not money or a token."""
        scope = self.query(PointsQuery)
        return self.page_of(standings(scope.pod, scope.round), standing_view)


class House(Endpoint):
    @describe("getHouse", gives=HouseView)
    def get(self, request: Request) -> HttpResponse:
        """The operator's switches, and who is house, core team, affiliated, barred or suspended."""
        return answer(house_view())


class AdminLog(Endpoint):
    @describe("listAdminLog", query=PageQuery, gives=Page[Receipt])
    def get(self, request: Request) -> HttpResponse:
        """Every action of the operator, the latest first."""
        return self.page_of(admin_log(), lambda record: record.receipt)


class SiteLedger(Endpoint):
    @describe("listSiteLedger", query=PageQuery, gives=Page[Receipt])
    def get(self, request: Request) -> HttpResponse:
        """The site's own chain, from its first record."""
        return self.page_of(Record.objects.filter(chain=SITE), lambda record: record.receipt)


class PodLedger(Endpoint):
    @describe("listPodLedger", query=PageQuery, gives=Page[Receipt])
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """A pod's chain, from its first record."""
        records = Record.objects.filter(chain=self.pod.chain_name)
        return self.page_of(records, lambda record: record.receipt)
