"""A login that waits for its owner. It is kept on disk, so no command has to stay open for it."""

import time
from pathlib import Path

from launchpad.client.api import Client
from launchpad.client.pinned import PinnedClient
from launchpad.documents import Document
from launchpad.errors import Refusal
from launchpad.home.files import home, save_login, save_private
from launchpad.protocol.answers import LoginView, MeView
from launchpad.protocol.keys import LoginForm

POLL_SECONDS = 2


class PendingLogin(Document):
    site: str
    login: LoginView
    asked: LoginForm = LoginForm()


def start_login(site: PinnedClient, asked: LoginForm) -> PendingLogin:
    site.require_safe_for_keys()
    # A private site shows its signing key only after the approval, so it is checked then.
    client = Client(site.url) if site.needs_a_key() else site
    login = client.call(LoginView, "POST", "logins", asked)
    pending = PendingLogin(site=site.url, login=login, asked=asked)
    save_private(_path(), pending.model_dump_json().encode())
    return pending


def read_pending() -> PendingLogin | None:
    return PendingLogin.parse(_path().read_bytes(), str(_path())) if _path().exists() else None


def finish_login(pending: PendingLogin, seconds: float) -> MeView | None:
    """Wait for the approval. Without it, return None and leave any earlier key in use."""
    client, give_up_at = PinnedClient(pending.site, pending.login.key), time.monotonic() + seconds
    while (me := _ask(client)) is None:
        if (left := give_up_at - time.monotonic()) <= 0:
            return None
        time.sleep(min(POLL_SECONDS, left))
    keep_key(client)
    return me


def keep_key(client: Client) -> None:
    save_login(client.url, client.key)
    _path().unlink(missing_ok=True)


def _ask(client: Client) -> MeView | None:
    try:
        return client.me()
    except Refusal as refusal:
        if refusal.code == "login_pending":
            return None
        if refusal.code in ("login_denied", "wrong_key", "key_expired"):
            _path().unlink(missing_ok=True)
        if refusal.code == "wrong_key":
            raise Refusal(
                "login_expired",
                "The code expired before it was approved.",
                remedy=f"Run `launchpad login {client.url}` for a new one.",
            ) from None
        raise


def _path() -> Path:
    return home() / "pending-login.json"
