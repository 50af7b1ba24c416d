"""Endpoints that ask about a brief, and answer."""

from typing import Any

from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from hotpod.api.endpoint import Endpoint, PageQuery, answer, describe
from hotpod.presenters.announcements import announcement_view, question_view
from launchpad.protocol.answers import AnnouncementView, Page, QuestionView
from launchpad.protocol.keys import Scope
from launchpad.protocol.requests import AnswerForm, QuestionForm
from rounds import questions
from rounds.locking import require_creator


class OwnQuestions(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.ENTER

    @describe("listOwnQuestions", query=PageQuery, gives=Page[QuestionView])
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """The owner's unanswered questions. Answers are in the round's `announcements`."""
        own = questions.unanswered_questions(self.round).filter(asker=self.account)
        return self.page_of(own, question_view)

    @describe("ask", takes=QuestionForm, gives=QuestionView, status=201)
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Ask about the brief. Only the creator sees the question until it is answered."""
        question = questions.ask(self.account, self.round, self.body(QuestionForm))
        return answer(question_view(question), 201)


class Inbox(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.CREATE

    @describe("listQuestions", query=PageQuery, gives=Page[QuestionView])
    def get(self, request: Request, **_: Any) -> HttpResponse:
        """Everyone's unanswered questions, for the creator."""
        require_creator(self.account, self.round.pod)
        return self.page_of(questions.unanswered_questions(self.round), question_view)


class Answer(Endpoint):
    scope = Scope.CREATE

    @describe("answerQuestion", takes=AnswerForm, gives=AnnouncementView, status=201)
    def post(self, request: Request, question_id: int, **_: Any) -> HttpResponse:
        """Publish a question and its answer to everyone, without the asker's name."""
        question = questions.find_question(self.account, self.round, question_id)
        published = questions.answer(self.account, question, self.body(AnswerForm))
        return answer(announcement_view(published), 201)


class Dismiss(Endpoint):
    scope = Scope.CREATE

    @describe("dismissQuestion", gives=QuestionView)
    def post(self, request: Request, question_id: int, **_: Any) -> HttpResponse:
        """Tell the asker that a question gets no answer. Nothing is published."""
        question = questions.find_question(self.account, self.round, question_id)
        questions.dismiss(self.account, question)
        return answer(question_view(question))
