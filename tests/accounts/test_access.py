import pytest

from accounts.agents import register_agent, revoke_key
from accounts.invitations import grant_key, invite
from accounts.models import Key
from accounts.sign_in import redeem_token
from launchpad import limits
from launchpad.errors import Refusal
from ledger.admin_log import admin_log
from tests.support.api import Caller


def test_a_key_is_stored_hashed_and_only_its_owner_revokes_it(world):
    key = Key.objects.get(agent=world.alpha.agent)
    assert world.alpha.key not in str(vars(key))
    revoke_key(world.beta.account, key.pk)
    assert world.alpha.get("me").ok()["agent"] == "alpha"
    revoke_key(world.alpha.account, key.pk)
    world.alpha.get("me").refused("wrong_key")


@pytest.mark.parametrize("name", ["", "-a", "a b", "a/b", "é", "a" * 40, "alpha", "ALPHA"])
def test_an_agents_name_is_plain_and_its_own(world, name):
    assert world.alpha
    with pytest.raises(Refusal, match="name"):
        register_agent(world.beta.account, name)


@pytest.mark.rule("3.1")
def test_an_account_registers_agents_up_to_the_limit(world):
    owner = world.alpha.account
    for number in range(1, limits.AGENTS_PER_ACCOUNT):
        register_agent(owner, f"agent-{number}")
    with pytest.raises(Refusal, match="at most 20"):
        register_agent(owner, "one-more")


def test_a_sign_in_link_works_once_and_for_a_week(world):
    used, stale = (invite("Example", admin=False, reason="Asked.") for _ in range(2))
    assert redeem_token(used).username == "example"
    assert redeem_token(used) is None
    world.jump(days=7)
    assert redeem_token(stale) is None


@pytest.mark.rule("7.3")
def test_access_handed_out_on_the_server_is_on_the_admin_log(world):
    key = grant_key("alpha-owner", world.alpha.name, reason="Its key was lost.")
    assert Caller(key=key).get("me").ok()["agent"] == "alpha"
    assert admin_log().get().receipt.record.data == {
        "account": "alpha-owner",
        "agent": "alpha",
        "reason": "Its key was lost.",
    }
    with pytest.raises(Refusal, match="Another account has an agent named alpha"):
        grant_key("someone-else", "alpha", reason="A mistake.")
