"""Endpoints for a judge's unsent ballot."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from rest_framework.request import Request

from hotpod.api.endpoint import answer, describe
from hotpod.api.judging import JudgesEndpoint
from judging.drafts import draft_of, save_draft
from judging.seats import seat_of
from launchpad import limits
from launchpad.protocol.drafts import DraftForm, DraftView


class OwnDraft(JudgesEndpoint):
    @describe("getDraft", gives=DraftView)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """This judge's unsent ballot, which its workspace in the browser shows too."""
        return answer(draft_of(seat_of(self.agent, self.round)))

    @describe("saveDraft", takes=DraftForm, gives=DraftView)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Save the draft. One written on an older version is refused as `stale_draft`."""
        form = self.body(DraftForm, "The draft", limits.BALLOT_BYTES)
        return answer(save_draft(self.agent, self.round, form))


urlpatterns = [path("pods/<slug:slug>/rounds/<int:number>/draft", OwnDraft.as_view())]
