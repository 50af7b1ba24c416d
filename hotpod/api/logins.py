"""Endpoints that ask for a key and revoke one."""

from django.http import HttpResponse
from rest_framework.permissions import AllowAny
from rest_framework.request import Request

from accounts.agents import give_up_key
from accounts.logins import start_login
from hotpod.api.endpoint import ANY_KEY, Endpoint, answer, describe
from hotpod.api.keys import key_in
from hotpod.presenters.site import absolute, me_view
from launchpad.protocol.answers import LoginView, MeView
from launchpad.protocol.keys import LoginForm


class Logins(Endpoint):
    authentication_classes = []
    permission_classes = [AllowAny]

    @describe("startLogin", takes=LoginForm, gives=LoginView, status=201)
    def post(self, request: Request) -> HttpResponse:
        """Ask for a key. It works once an owner has approved the code at `url`.

        It gets the `scopes` that it asks for: only `enter`, unless the body names others.

        Until the approval, `GET /me` refuses it as `login_pending`, and may be asked every 2 s.
        If the owner says no, that becomes `login_denied`, and if the code expires, `wrong_key`.
        """
        login, key, code = start_login(self.body(LoginForm))
        url = absolute(f"/approve?code={code}")
        response = answer(LoginView(key=key, code=code, url=url, expires_at=login.expires_at), 201)
        response["Cache-Control"] = "no-store"
        return response


class OwnKey(Endpoint):
    scope = ANY_KEY

    @describe("revokeKey", gives=MeView)
    def delete(self, request: Request) -> HttpResponse:
        """Revoke the key that this request is sent with."""
        give_up_key(key_in(request))
        return answer(me_view(self.key))
