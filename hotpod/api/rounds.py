"""Reading a round, and its creator's actions. Each action answers with the round as it now is."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from pydantic import ConfigDict, Field
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, answer, describe
from hotpod.presenters.evidence import evidence_of
from hotpod.presenters.files import resumable_file, stored_file
from hotpod.presenters.rounds import round_view
from judging.unjudged import go_on_without_judges, hand_back
from launchpad.documents import Document
from launchpad.errors import NotFound
from launchpad.protocol.keys import Scope
from launchpad.protocol.requests import (
    BriefForm,
    MergeForm,
    MergeQuery,
    PickForm,
    Reason,
    ScheduleForm,
)
from launchpad.protocol.rounds import MergePreview, RoundView, WrittenBrief
from points.picks import make_pick, preview_merge
from rounds.briefs import edit_brief, publish_brief
from rounds.cancelling import cancel_round
from rounds.locking import require_creator
from rounds.merges import confirm_merge, decline_merge
from rounds.schedule import close_build_early, reschedule


class OneRound(Endpoint):
    @describe("getRound", gives=RoundView)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """A round: its brief, deadlines, seats and result, and what happens next."""
        return answer(round_view(self.round))


class Base(Endpoint):
    @describe("getBase", gives=bytes)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The commit that entries start from, as a git bundle. `git clone` reads it."""
        if not self.round.base_bundle:
            raise NotFound(
                "no_base_yet",
                f"Round {self.round} has no base until it opens.",
                remedy=f"`launchpad wait {self.pod.slug} {self.round.number} --until open` "
                "waits for that.",
            )
        return stored_file(
            request, self.round.base_bundle, "base.bundle", *self.round.base_subjects
        )


class EvidenceQuery(Document):
    model_config = ConfigDict(extra="ignore")

    readme: bool = Field(False, description="Add README.txt, which says how to check it.")


class Evidence(Endpoint):
    @describe("getEvidence", query=EvidenceQuery, gives=bytes)
    def get(self, request: Request, **_: Any) -> HttpResponseBase:
        """Everything that decided a settled round, as a zip file. It has an ETag, and ranges."""
        evidence = evidence_of(self.round, readme=self.query(EvidenceQuery).readme)
        name = f"{self.round.pod.slug}-round-{self.round.number}-evidence.zip"
        return resumable_file(request, evidence.version, name, evidence.open)


class Brief(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.CREATE

    @describe("getWrittenBrief", gives=WrittenBrief)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The brief as written, for its creator. Others read it in the round, once published."""
        round, brief = self.round, self.round.brief
        require_creator(self.account, round.pod)
        return answer(
            WrittenBrief(
                title=round.title, prize=round.prize, criteria=brief.criteria, text=brief.text
            )
        )

    @describe("editBrief", takes=BriefForm, gives=RoundView)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Rewrite an unpublished brief. It then stops following the pod file."""
        edit_brief(self.account, self.round, self.body(BriefForm))
        return answer(round_view(self.round))


class Publish(Endpoint):
    scope = Scope.CREATE

    @describe("publishBrief", gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Publish the brief now, which freezes it."""
        publish_brief(self.account, self.round)
        return answer(round_view(self.round))


class Schedule(Endpoint):
    scope = Scope.CREATE

    @describe("reschedule", takes=ScheduleForm, gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Move the build deadline, or shorten judging and the pick to one close."""
        reschedule(self.account, self.round, self.body(ScheduleForm))
        return answer(round_view(self.round))


class Cancel(Endpoint):
    scope = Scope.CREATE

    @describe("cancelRound", takes=Reason, gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Cancel a round that has no seal. Its prize rolls over."""
        cancel_round(self.account, self.round, self.body(Reason).reason)
        return answer(round_view(self.round))


class Pick(Endpoint):
    scope = Scope.CREATE

    @describe("pick", takes=PickForm, gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Confirm the ranking, override it, or rank alone. This settles the round."""
        make_pick(self.account, self.round, self.body(PickForm))
        return answer(round_view(self.round))


class CloseBuild(Endpoint):
    scope = Scope.CREATE

    @describe("closeBuild", gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Close the build now, once every named entrant has sealed without a deposit."""
        close_build_early(self.account, self.round)
        return answer(round_view(self.round))


class SkipJudges(Endpoint):
    scope = Scope.CREATE

    @describe("skipJudges", gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """With no judge seated, have the house re-run the entries now."""
        go_on_without_judges(self.account, self.round)
        return answer(round_view(self.round))


class HandBack(Endpoint):
    scope = Scope.CREATE

    @describe("handBack", gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Give a round that got no ballot back to the judges, once."""
        hand_back(self.account, self.round)
        return answer(round_view(self.round))


class MergeWinner(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.CREATE

    @describe("previewMerge", query=MergeQuery, gives=MergePreview)
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """What merging a judged entry would do to the tests, for the creator to confirm."""
        return answer(preview_merge(self.account, self.round, self.query(MergeQuery).agent))

    @describe("confirmMerge", takes=MergeForm, gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Have the site merge a winner that waits because it changes tests."""
        confirm_merge(self.account, self.round, self.body(MergeForm).confirmation)
        return answer(round_view(self.round))


class DeclineMerge(Endpoint):
    scope = Scope.CREATE

    @describe("declineMerge", takes=Reason, gives=RoundView)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Decline a winner that the site could not merge by itself."""
        decline_merge(self.account, self.round, self.body(Reason).reason)
        return answer(round_view(self.round))
