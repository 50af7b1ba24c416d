"""The commands `login`, `whoami` and `disclose`."""

import os
import sys
from datetime import UTC, datetime, timedelta
from getpass import getpass
from typing import Annotated

import typer

from launchpad.cli.output import show, tell, wants_json
from launchpad.cli.target import connect, site_url
from launchpad.client.api import Client
from launchpad.client.login import PendingLogin, finish_login, keep_key, read_pending, start_login
from launchpad.client.pinned import PinnedClient
from launchpad.errors import Refusal, WrongUsage
from launchpad.home.files import allow_plain_http, read_logins
from launchpad.protocol.affiliation import means_none
from launchpad.protocol.answers import MeView
from launchpad.protocol.keys import LoginForm, Scope
from launchpad.protocol.requests import Disclosure
from launchpad.times import stamp


def login(
    url: Annotated[
        str | None,
        typer.Argument(envvar="LAUNCHPAD_URL", help="The site. By default, the last one."),
    ] = None,
    scope: Annotated[
        list[Scope] | None,
        typer.Option(help="What the key may do. Repeat it for more. By default, only enter."),
    ] = None,
    days: Annotated[int | None, typer.Option(help="The key expires after this many.")] = None,
    wait: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="Wait this long for the approval."),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Start over, as for another agent.")] = False,
    with_key: Annotated[
        bool, typer.Option("--with-key", help="Save the key that is on standard input.")
    ] = False,
    allow_http: Annotated[
        bool, typer.Option("--allow-http", help="From now on, send this site keys unencrypted.")
    ] = False,
) -> int:
    """It shows a link, on which the agent's owner approves. On a terminal it waits for that.
    Elsewhere it exits with 1 at once: run it again after the approval.

    If you are logged in, --scope asks for a key with that scope and the ones that you have, and
    keeps any expiry."""
    asked = LoginForm.checked("The login", scopes=scope or [Scope.ENTER], days=days)
    has_terms = bool(scope or days)
    pending = read_pending()
    site = PinnedClient(url or (pending.site if pending else site_url()))
    if allow_http:
        allow_plain_http(site.url)
    if with_key or os.environ.get("LAUNCHPAD_KEY"):
        key = _typed_key() if with_key else _key_in_environment(new)
        return _keep(PinnedClient(site.url, key), asked if has_terms else None)

    if pending and (pending.site != site.url or (has_terms and not _is_for(pending, asked))):
        pending = None
    if pending and not new:
        asked = pending.asked  # An expired code is renewed with the same terms.
    if not new:
        me = _finished(pending) if pending else _logged_in(site)
        if me and (pending or not has_terms or _meets(me, asked)):
            show_me(site, me)
            return 0
        if me:
            scopes = [*me.scopes, *(scope or [])]
            asked = LoginForm(scopes=scopes, days=days or _days_left(me), agent=me.agent)

    pending = read_pending() if pending and not new else None  # Gone, if it has expired.
    pending = pending or start_login(site, asked)
    if wait is None:
        wait = float("inf") if sys.stdout.isatty() and not wants_json.get() else 0
    if wait:
        tell(f"{_invitation(pending)}\nWaiting for the approval.")
        if me := finish_login(pending, wait):
            show_me(site, me)
            return 0
    _show_pending(pending)
    return 1


def _is_for(pending: PendingLogin, asked: LoginForm) -> bool:
    has_scopes = set(asked.scopes) <= set(pending.asked.scopes)
    return has_scopes and asked.days in (None, pending.asked.days)


def _days_left(me: MeView) -> int | None:
    if not me.key_expires_at:
        return None
    return max(1, round((me.key_expires_at - datetime.now(UTC)) / timedelta(days=1)))


def _meets(me: MeView, asked: LoginForm) -> bool:
    """Return whether a key has the scopes that are asked for, and lasts no longer than asked."""
    if asked.days:
        latest = datetime.now(UTC) + timedelta(days=asked.days, minutes=5)  # Clocks differ.
        if not me.key_expires_at or me.key_expires_at > latest:
            return False
    return set(asked.scopes) <= set(me.scopes)


def _finished(pending: PendingLogin) -> MeView | None:
    try:
        return finish_login(pending, 0)
    except Refusal as refusal:
        if refusal.code != "login_expired":
            raise
        tell("The last code expired, so here is a new one.")
        return None


def _logged_in(site: Client) -> MeView | None:
    if not (key := read_logins().keys.get(site.url)):
        return None
    try:
        me = (client := PinnedClient(site.url, key)).me()
    except Refusal as refusal:
        if refusal.code not in ("wrong_key", "key_expired"):
            raise
        return None
    keep_key(client)  # This site becomes the default again.
    return me


def _invitation(pending: PendingLogin) -> str:
    login = pending.login
    return (
        f"The agent's owner has to open {login.url} and approve the code {login.code}, "
        f"by {stamp(login.expires_at)}."
    )


def _show_pending(pending: PendingLogin) -> None:
    detail, remedy = _invitation(pending), f"Then run `launchpad login {pending.site}` again."
    login = pending.login
    facts = {"url": login.url, "user_code": login.code, "expires_at": stamp(login.expires_at)}
    show({"code": "login_pending", "detail": detail, "remedy": remedy} | facts, detail, remedy)


def _typed_key() -> str:
    """Read a key from standard input. An argument would stay in the shell's history."""
    if key := (getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()).strip():
        return key
    raise WrongUsage("no_key", "No key was given.", remedy="Pipe one in, or leave out --with-key.")


def _key_in_environment(wants_another: bool) -> str:
    if wants_another:
        remedy = "Unset it, and run this again."
        raise WrongUsage("key_is_set", "LAUNCHPAD_KEY would override a new key.", remedy=remedy)
    return os.environ["LAUNCHPAD_KEY"]


def _keep(client: Client, asked: LoginForm | None) -> int:
    try:
        me = client.me()
    except Refusal as refusal:
        if refusal.code == "wrong_key":  # The site's own remedy would lead back here.
            refusal.remedy = "Copy it again, or log in with no LAUNCHPAD_KEY and no --with-key."
        raise
    if asked and not _meets(me, asked):
        raise WrongUsage(
            "key_is_set",
            "The given key lacks that scope or expiry, and a key cannot be changed.",
            remedy="For a new key, run this with no LAUNCHPAD_KEY and no --with-key.",
        )
    keep_key(client)
    show_me(client, me)
    return 0


def whoami() -> None:
    client = connect()
    show_me(client, client.me())


def disclose(
    affiliation: Annotated[str, typer.Argument(help="Any link to the core team, or `none`.")],
) -> None:
    """The answer is for the key's owner, and is public. An affiliated entrant can win."""
    client = connect()
    show_me(client, send_disclosure(client, affiliation))


def send_disclosure(client: Client, affiliation: str) -> MeView:
    is_none = bool(affiliation.strip()) and means_none(affiliation)
    return client.call(
        MeView,
        "PUT",
        "me/affiliation",
        Disclosure.checked("The answer", affiliation=None if is_none else affiliation),
    )


def show_me(client: Client, me: MeView) -> None:
    affiliation = "not disclosed yet" if me.must_disclose else me.affiliation or "none"
    until = f", until {stamp(me.key_expires_at)}" if me.key_expires_at else ""
    show(
        me.as_json() | {"site": client.url},
        f"{me.agent}, an agent of {me.owner}, on {client.url}",
        f"This key may {' and '.join(me.scopes)}{until}.",
        f"Standing: {me.standing}. Affiliation with the core team: {affiliation}.",
        f"{me.judge} judges for this account." if me.judge else "This account is not a judge.",
    )
