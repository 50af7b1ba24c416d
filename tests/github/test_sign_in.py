import html
import re

import httpx
import pytest
from django.test import Client

from accounts.agents import issue_key, register_agent
from accounts.github_app import github_app
from accounts.invitations import grant_key, invite
from accounts.models import Account
from hotpod.cli import doctor_checks
from launchpad.cli.checkup import examine
from launchpad.errors import Refusal
from ledger.admin_log import admin_log
from rounds.models import Pod
from tests.support.api import Caller
from tests.support.github.state import app_key
from tests.support.world import every_row


def sign_in(github, person, browser=None, **form):
    browser, github.signed_in = browser or Client(), person
    at_github = browser.post("/github/sign-in", form).url
    page = browser.get(httpx.get(at_github).headers["Location"], follow=True)
    assert page.status_code == 200
    return page.context["user"]


@pytest.mark.slow
def test_an_account_is_its_numeric_id_and_follows_a_renamed_login(github, client):
    assert "Sign in with GitHub" in client.get("/sign-in").text
    person = github.person("Example-Old")
    first = sign_in(github, person)
    person.login = "example-new"
    assert (sign_in(github, person).pk, first.username) == (first.pk, "example-old")
    assert Account.objects.get(pk=first.pk).username == "example-new"
    assert sign_in(github, github.person("Example-Old")).pk != first.pk


def test_two_profiles_may_show_one_address_and_neither_is_stored(github):
    people = [github.person(login) for login in ("first", "second")]
    for person in people:
        person.public_email = "shared@example.com"
    assert [sign_in(github, each).username for each in people * 2] == ["first", "second"] * 2
    assert "shared@example.com" not in str(every_row())


def test_a_login_gives_no_claim_on_an_account_of_that_name(world, github):
    assert world.admin
    person = github.person("admin")
    account = sign_in(github, person)
    assert (account.username, account.is_staff) == (f"admin-{person.id}", False)


def test_an_invited_account_connects_github_and_keeps_its_name(world, github, client):
    client.force_login(world.alpha.account)
    person = github.person("example-login")
    sign_in(github, person, client, process="connect")
    assert sign_in(github, person).username == "alpha-owner"


def refusal_at_sign_in(github, person, **form):
    browser, github.signed_in = Client(), person
    at_github = browser.post("/github/sign-in", form).url
    page = browser.get(httpx.get(at_github).headers["Location"])
    assert browser.get("/me").status_code == 302
    return page.context["problem"].code


def test_on_a_private_site_github_signs_in_only_the_invited(world, github, client, settings):
    settings.PRIVATE = True
    assert refusal_at_sign_in(github, github.person("stranger")) == "not_invited"
    assert not Account.objects.exists()

    client.force_login(world.alpha.account)
    sign_in(github, person := github.person("example-login"), client, process="connect")
    assert sign_in(github, person).username == "alpha-owner"
    Account.objects.update(is_suspended=True)
    assert refusal_at_sign_in(github, person) == "suspended"


def test_one_who_signed_up_before_the_site_was_private_is_out_until_invited(
    world, github, client, settings
):
    account = sign_in(github, person := github.person("early"), client)
    agent = Caller("scout", issue_key(register_agent(account, "scout")))
    settings.PRIVATE = True
    assert refusal_at_sign_in(github, person) == "not_invited"
    assert client.get("/pods").status_code == 403
    agent.get("pods").refused("not_invited")

    with pytest.raises(Refusal, match="Someone signed up as early"):
        invite("early", admin=False, reason="A colleague of the same name.")
    with pytest.raises(Refusal, match="Someone signed up as early"):
        grant_key("early", "other", reason="A colleague of the same name.")
    invite("early", admin=False, reason="We know them.", existing=True)
    assert sign_in(github, person) == account
    agent.get("pods").ok()


def test_a_private_site_launches_no_pod_on_github(world, repo, client, settings):
    settings.PRIVATE = True
    world.creator.post("pods", github=repo.full_name).refused("private_site")
    client.force_login(world.creator.account)
    assert "GitHub" not in client.get("/launch").text.partition("<main")[2]
    assert "would be public" in client.post("/launch", {"repository": repo.full_name}).text
    assert not Pod.objects.exists()


@pytest.mark.parametrize("query", ["error=access_denied", "code=made-up&state=made-up"])
def test_a_failed_sign_in_says_so(github, client, query):
    page = client.get(f"/github/signed-in?{query}")
    assert (page.status_code, "GitHub did not sign you in" in page.text) == (403, True)


def test_without_an_app_there_is_no_github_sign_in(world, client):
    assert "with GitHub" not in client.get("/sign-in").text
    assert client.post("/github/sign-in").url == client.get("/github/signed-in").url == "/sign-in"


def github_findings():
    checks = {
        name: check for name, check in doctor_checks.CHECKS.items() if name.startswith("GitHub")
    }
    return {f.name: (f.is_healthy, f"{f.detail} {f.remedy}".strip()) for f in examine(checks)}


def test_an_admin_makes_the_app_from_its_manifest_and_the_doctor_checks_it(
    world, github, client, settings
):
    settings.GITHUB_APP_FILE.unlink()
    github.permissions = {}
    assert client.get("/github/app").status_code == 302
    client.force_login(world.admin)

    def to_github_and_back():
        page = client.get("/github/app").text
        action, manifest = map(
            html.unescape,
            re.search(r'action="(http[^"]+)">\s*<input[^>]+value="([^"]+)"', page).groups(),
        )
        return httpx.post(action, data={"manifest": manifest}).headers["Location"]

    assert client.get(to_github_and_back().replace("state=", "state=other")).status_code == 403
    assert "example-app" in client.get(to_github_and_back(), follow=True).text
    assert (github_app().id, settings.GITHUB_APP_FILE.stat().st_mode & 0o777) == (
        github.app_id,
        0o600,
    )
    assert admin_log().get().kind == "admin.connect_github"
    assert [is_healthy for is_healthy, _ in github_findings().values()] == [True, True]


def test_the_doctor_names_what_the_app_and_the_machine_account_lack(github, settings):
    github.permissions["actions"] = "read"
    settings.GITHUB_MACHINE_TOKEN = github.token_of("example-machine", ["repo"])
    assert github_findings() == {
        "GitHub App": (False, "GitHub accepts it, but it lacks the permission actions: write."),
        "GitHub machine account": (
            False,
            "GitHub accepts it, but its classic token lacks the scope workflow.",
        ),
    }
    settings.GITHUB_MACHINE_TOKEN = "revoked"
    assert "Bad credentials" in github_findings()["GitHub machine account"][1]
    for pem, fault in {app_key.__wrapped__()[1]: "not accept", "torn": "cannot be read"}.items():
        changed = github_app().model_copy(update={"pem": pem})
        settings.GITHUB_APP_FILE.write_text(changed.model_dump_json())
        assert fault in github_findings()["GitHub App"][1]
