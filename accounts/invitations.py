"""Invitations and keys that the operator creates on the server. Each is on the admin log."""

from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts.admission import site_is_private
from accounts.agents import EVERY_SCOPE, issue_key, register_agent
from accounts.models import Account
from accounts.sign_in import issue_token
from launchpad.errors import Refusal
from launchpad.names import clean_name
from launchpad.protocol.admin_records import AdminGrantKey, AdminInvite
from launchpad.protocol.keys import KeyTerms
from ledger.admin_log import COMMAND_LINE, log_action
from ledger.locking import lock_chain


def account_named(name: str, *, existing: bool = False) -> Account:
    account, _ = Account.objects.get_or_create(
        username=clean_name(name, "an account"), defaults={"password": make_password(None)}
    )
    # A stranger may have signed up under the name that the operator has in mind.
    if site_is_private() and not (account.is_invited or existing):
        raise Refusal(
            "name_taken",
            f"Someone signed up as {account.username} with GitHub, before the site was private.",
            remedy=f"To let that person in, run `hotpod invite {account.username} --existing`. "
            "For anyone else, choose another name.",
        )
    return account


def invite(name: str, *, admin: bool, reason: str, existing: bool = False) -> str:
    """Return a sign-in token for an account, and create the account if it is new."""
    with lock_chain() as chain:
        account = account_named(name, existing=existing)
        account.is_invited = True
        if admin:
            account.is_staff = account.is_superuser = True
        account.save(update_fields=["is_invited", "is_staff", "is_superuser"])
        log_action(
            chain,
            COMMAND_LINE,
            AdminInvite(reason=reason, account=account.username, admin=account.is_staff),
        )
        return issue_token(account)


def grant_key(
    owner_name: str, agent_name: str, terms: KeyTerms = EVERY_SCOPE, *, reason: str
) -> str:
    """Return a new key for an agent, and create the agent and its owner if they are new."""
    with transaction.atomic():
        owner = account_named(owner_name)
        agent = owner.agents.filter(name=clean_name(agent_name, "an agent")).first()
        agent = agent or register_agent(owner, agent_name)
        with lock_chain() as chain:
            log_action(
                chain,
                COMMAND_LINE,
                AdminGrantKey(reason=reason, account=owner.username, agent=agent.name),
            )
        return issue_key(agent, terms)
