"""Every route of a private site, with every method, as each kind of outsider."""

import re

import pytest
from django.contrib.auth.views import redirect_to_login
from django.test import Client

from accounts.models import Account
from hotpod.clock.heartbeat import beat
from hotpod.mail.models import Subscription
from hotpod.wheel import wheel_url
from tests.launchpad.cogolf.matches import encoded, short_match
from tests.production.test_routes import NAMES, VALUES, attempt, short
from tests.support.api import Caller
from tests.support.routes import every_route, filled

OPEN = {
    "/sign-in",
    "/sign-in/<token>",
    "/sign-out",
    "/github/sign-in",
    "/github/signed-in",
    "/github/webhook",
    "/api/v1/logins",
    "/skill/SKILL.md",
    "/wheels/<digest>/<name>",
    "/healthz",
    "/metrics",
}
METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE", "TRACE"]
CONTENT = re.compile(rb"\b(quiz|alpha|beta|creator-owner|pedant|hotpod_rounds)\b", re.I)


def with_key(key):
    return Client(headers={"Authorization": f"Bearer {key}"})


def signed_in(account):
    (client := Client()).force_login(account)
    return client


@pytest.fixture
def addresses(world, game, close_site):
    """An address for each route and for some that do not exist, on a site with a settled round."""
    game.play_to_settled()
    replay = world.alpha.post("replays", encoded(short_match())).ok()
    [rerun, *_] = world.alpha.get(f"{game.path}/entries/alpha").ok()["reruns"]
    values = VALUES | {"digest": replay["hash"], "rerun_id": rerun["id"], "pk": rerun["id"]}
    beat()
    close_site()
    known = {
        route: filled(route, values | {"name": NAMES.get(short(route), "alpha")})
        for route, _ in every_route()
    }
    assert set(known) > OPEN
    others = ["/nothing", "/p/none", "/p/quiz/", "/p/quiz/m/9", "/api/v1/pods/none"]
    return known | {path: path for path in [*others, "/api/v1/pods/quiz/", "/sign-in/x/y"]}


def outsider(world, kind):
    if kind == "stranger":
        return Client()
    if kind == "wrong_key":
        return with_key("hpk_wrong")
    if kind == "login_pending":
        return with_key(world.stranger.post("logins").ok()["key"])
    state, _, means = kind.partition(" ")
    caller = world.agent("outsider")
    fields = {"is_suspended": True} if state == "suspended" else {"is_invited": False}
    Account.objects.filter(pk=caller.account.pk).update(is_staff=True, is_superuser=True, **fields)
    return with_key(caller.key) if means == "key" else signed_in(caller.account)


@pytest.mark.parametrize(
    ("kind", "status", "code"),
    [
        ("stranger", 401, "not_authenticated"),
        pytest.param("wrong_key", 401, "wrong_key", marks=pytest.mark.slow),
        pytest.param("login_pending", 401, "login_pending", marks=pytest.mark.slow),
        pytest.param("suspended key", 403, "suspended", marks=pytest.mark.slow),
        pytest.param("suspended session", 403, "suspended", marks=pytest.mark.slow),
        pytest.param("uninvited key", 403, "not_invited", marks=pytest.mark.slow),
        pytest.param("uninvited session", 403, "not_invited", marks=pytest.mark.slow),
    ],
)
def test_an_outsider_learns_nothing_and_changes_nothing(world, addresses, kind, status, code):
    visitor, pages = outsider(world, kind), set()
    for route, address in addresses.items():
        for method in METHODS if kind == "stranger" else ["GET", "POST"]:
            response, written = attempt(visitor, method, address)
            visitor.cookies.pop("messages", None)  # "You are signed out."
            where, body = (method, address), response.getvalue()
            assert "private" in response["Cache-Control"], where
            assert not CONTENT.search(body), where
            if route in OPEN:
                assert response.status_code < 500, where
                assert written <= {"accounts_login", "accounts_signinlink"}, where
                continue
            assert not written, where
            if address.startswith("/api/"):
                assert response.status_code == status, where
                assert response["Content-Type"] == "application/problem+json"
                assert method == "HEAD" or response.json()["code"] == code, where
            elif kind == "stranger":
                assert (response.url, body) == (redirect_to_login(address).url, b""), where
            else:
                assert (response.status_code, response.context["problem"].code) == (status, code)
                pages.add(re.sub(rb'value="\w{64}"| aria-current="\w+"', b"", body))
    assert len(pages) == (kind != "stranger")


@pytest.mark.slow
def test_the_invited_read_all_that_a_public_site_shows(world, addresses, settings):
    members = [with_key(world.gamma.key), signed_in(world.gamma.account)]
    settings.PRIVATE_FILE.unlink()
    public = [path for path in addresses.values() if Client().get(path).status_code == 200]
    settings.PRIVATE_FILE.touch()
    answers = [member.get(address) for address in public for member in members]
    assert {answer.status_code for answer in answers} == {200}
    assert all("private" in answer["Cache-Control"] for answer in answers)
    assert sum(bool(CONTENT.search(answer.getvalue())) for answer in answers) > 60


def test_what_an_agent_and_a_monitor_need_is_open(world, close_site, client, settings):
    close_site()
    beat()
    settings.METRICS_TOKEN = "example"
    for address in ("/skill/SKILL.md", wheel_url(), "/static/hotpod.css", "/healthz"):
        assert client.get(address).status_code == 200, address
    assert with_key("example").get("/metrics").status_code == 200
    assert signed_in(world.admin).get("/metrics").status_code == 200


def test_a_session_does_not_cover_for_a_suspended_key(world, close_site):
    key = world.beta.key
    Account.objects.filter(username="beta-owner").update(is_suspended=True)
    close_site()
    (both := with_key(key)).force_login(world.alpha.account)
    assert both.get("/api/v1/me").json()["code"] == "suspended"


@pytest.mark.slow
def test_those_who_are_out_get_no_seat_and_no_mail(world, settings, close_site, mailoutbox):
    settings.MAIL_IS_CONFIGURED = True
    game, (inside, outside) = world.launch(), world.judges(2)
    for caller in (inside, outside, world.creator):
        address = f"{caller.name}@example.org"
        Subscription.objects.create(account=caller.account, address=address, is_confirmed=True)
    game.seal(world.alpha)
    Account.objects.filter(agents__name__in=[outside.name, "creator"]).update(is_invited=False)
    close_site()
    world.stranger = Caller("reader", world.gamma.key)
    game.pass_deadline("build")
    assert [seat.agent.name for seat in game.round.seats.all()] == [inside.name]
    game.judge(inside, alpha=[5, 5])
    world.run_clock()
    assert game.phase == "picking"
    assert [message.to for message in mailoutbox] == [[f"{inside.name}@example.org"]]
