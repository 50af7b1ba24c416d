"""Signing in with GitHub. An account is GitHub's numeric id; its login is only a display name."""

from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialLogin
from django.http import HttpRequest
from django.utils.text import slugify

from accounts.admission import (
    not_invited,
    require_admitted,
    site_is_private,
)
from accounts.github_app import github_app
from accounts.models import Account
from launchpad.errors import Forbidden
from launchpad.names import LONGEST

PROVIDER = "github"


def github_id_of(account: Account) -> int | None:
    """Return the GitHub id under which an account launches a pod."""
    linked = SocialAccount.objects.filter(user=account, provider=PROVIDER).first()
    return int(linked.uid) if linked else None


class GitHubAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(
        self, request: HttpRequest, provider: str | None = None, client_id: str | None = None
    ) -> list[SocialApp]:
        app = github_app()
        if app is None:
            return []
        return [
            SocialApp(
                provider=PROVIDER, name="GitHub", client_id=app.client_id, secret=app.client_secret
            )
        ]

    def populate_user(
        self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]
    ) -> Account:
        # The site needs nothing else of a profile. allauth would store all of it, and refuse a
        # second account with the same public address.
        profile = sociallogin.account.extra_data
        sociallogin.account.extra_data = {key: profile[key] for key in ("id", "login")}
        sociallogin.email_addresses = []
        account: Account = sociallogin.user
        account.username = _free_name(sociallogin)
        return account

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Follow a renamed login, unless the account was invited under a name of its own."""
        account = sociallogin.user
        if sociallogin.is_existing:
            require_admitted(account)
        if sociallogin.is_existing and account.named_by_github:
            account.username = _free_name(sociallogin)
            account.save(update_fields=["username"])

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        if site_is_private():
            raise not_invited()
        return True

    def save_user(
        self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None
    ) -> Account:
        sociallogin.user.named_by_github = True
        sociallogin.user.is_invited = False
        account: Account = super().save_user(request, sociallogin, form)
        return account

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return "/me"

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        raise Forbidden(
            "sign_in_failed",
            "GitHub did not sign you in.",
            remedy="Try again from the sign-in page.",
        )


def _free_name(sociallogin: SocialLogin) -> str:
    """Return the GitHub login as a username, with a suffix if another account has that name."""
    login: str = slugify(sociallogin.account.extra_data["login"].replace("_", "-"))
    if not Account.objects.filter(username=login).exclude(pk=sociallogin.user.pk).exists():
        return login
    suffix = f"-{sociallogin.account.uid}"
    return login[: LONGEST - len(suffix)].rstrip("-") + suffix
