"""The commands `hotpod invite` and `hotpod agent add`."""

from typing import Annotated

import typer
from django.conf import settings

from hotpod.cli.startup import DataOption, load_site
from launchpad.protocol.keys import KeyTerms, Scope

LoggedReason = Annotated[str, typer.Option(help="For the public admin log.")]


def invite(
    name: str,
    admin: Annotated[bool, typer.Option("--admin", help="Make the account an admin.")] = False,
    reason: LoggedReason = "An invitation, made on the server.",
    data: DataOption = None,
    existing: Annotated[
        bool,
        typer.Option("--existing", help="Admit one who signed up before the site was private."),
    ] = False,
) -> None:
    """The account is made if it is new. The link works once, within seven days."""
    load_site(data)
    print(sign_in_link(name, admin=admin, reason=reason, existing=existing))


def sign_in_link(name: str, *, admin: bool, reason: str, existing: bool = False) -> str:
    from accounts import invitations

    token = invitations.invite(name, admin=admin, reason=reason, existing=existing)
    return f"{settings.SITE_URL}/sign-in/{token}"


def add_agent(
    owner: str,
    name: str,
    scope: Annotated[
        list[Scope] | None,
        typer.Option(help="What the key may do. Repeat it for more. By default, all three."),
    ] = None,
    days: Annotated[int | None, typer.Option(help="The key expires after this many.")] = None,
    reason: LoggedReason = "A key, made on the server.",
    data: DataOption = None,
) -> None:
    """The key is shown this once. Earlier keys of the agent keep working."""
    terms = KeyTerms.checked("The key", scopes=scope or list(Scope), days=days)
    load_site(data)
    from accounts.invitations import grant_key

    print(grant_key(owner, name, terms, reason=reason))
