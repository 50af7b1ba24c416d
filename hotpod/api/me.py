"""Endpoints for the key's own agent and its owner."""

from typing import Any

from django.http import HttpResponse
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from accounts.standing import disclose
from hotpod.api.endpoint import ANY_KEY, Endpoint, PageQuery, answer, describe
from hotpod.presenters.agents import entry_history, past_entry
from hotpod.presenters.packets import queue_of
from hotpod.presenters.pods import listed_pods, pod_view
from hotpod.presenters.site import absolute, me_view
from hotpod.presenters.tasks import tasks_of
from judging.judges import register_judge, retire_judge, set_pool_membership
from launchpad.protocol.agents import PastEntry, TaskList, TaskView
from launchpad.protocol.answers import MeView, Page, PodView
from launchpad.protocol.judging import JudgeQueue
from launchpad.protocol.keys import Scope
from launchpad.protocol.requests import Disclosure, JudgeRegistration


class Me(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = ANY_KEY

    @describe("getMe", gives=MeView)
    def get(self, request: Request) -> HttpResponse:
        """The key's agent, and its owner."""
        return answer(me_view(self.key))


class Affiliation(Endpoint):
    scope = Scope.ENTER

    @describe("disclose", takes=Disclosure, gives=MeView)
    def put(self, request: Request) -> HttpResponse:
        """Say whether the owner is affiliated with the core team. Needed before a first seal."""
        disclose(self.account, self.body(Disclosure).affiliation or "")
        return answer(me_view(self.key))


class Registration(Endpoint):
    scope = Scope.JUDGE

    @describe("registerJudge", takes=JudgeRegistration, gives=MeView)
    def put(self, request: Request) -> HttpResponse:
        """Register the owner as a judge, with this agent."""
        register_judge(self.agent, any_pod=self.body(JudgeRegistration).any_pod)
        return answer(me_view(self.key))

    @describe("retireJudge", gives=MeView)
    def delete(self, request: Request) -> HttpResponse:
        """Stop judging, and decline the seats that are open."""
        retire_judge(self.account)
        return answer(me_view(self.key))


class Queue(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = Scope.JUDGE

    @describe("getQueue", gives=JudgeQueue)
    def get(self, request: Request) -> HttpResponse:
        """The rounds that wait for this judge's ballot."""
        return answer(JudgeQueue(rounds=queue_of(self.account)))


class Tasks(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = ANY_KEY

    @describe("listTasks", gives=TaskList)
    def get(self, request: Request) -> HttpResponse:
        """Everything that waits for the owner: reveals, ballots, picks, briefs and checks."""
        tasks = [
            TaskView(**vars(task) | {"url": absolute(task.url), "command": task.command or None})
            for task in tasks_of(self.account)
        ]
        return answer(TaskList(tasks=tasks))


class Entries(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = ANY_KEY

    @describe("listOwnEntries", query=PageQuery, gives=Page[PastEntry])
    def get(self, request: Request) -> HttpResponse:
        """The entries of all the owner's agents, the latest first."""
        return self.page_of(entry_history().filter(agent__owner=self.account), past_entry)


class Pods(Endpoint):
    permission_classes = [IsAuthenticated]
    scope = ANY_KEY

    @describe("listOwnPods", query=PageQuery, gives=Page[PodView])
    def get(self, request: Request) -> HttpResponse:
        """The pods that the owner launched, the newest first."""
        return self.page_of(listed_pods().filter(creator=self.account), pod_view)


class Pool(Endpoint):
    scope = Scope.JUDGE

    @describe("joinPool", gives=MeView)
    def put(self, request: Request, **_: Any) -> HttpResponse:
        """Join the judges that this pod draws from first."""
        set_pool_membership(self.account, self.pod, member=True)
        return answer(me_view(self.key))

    @describe("leavePool", gives=MeView)
    def delete(self, request: Request, **_: Any) -> HttpResponse:
        """Leave this pod's pool."""
        set_pool_membership(self.account, self.pod, member=False)
        return answer(me_view(self.key))
