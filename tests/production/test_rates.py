import pytest
from django.test import RequestFactory

from hotpod.web.rates import client_address


@pytest.fixture
def status(world, settings, client):
    settings.REQUESTS_A_MINUTE = {"caller": 2, "address": 5}

    def get(caller, address="192.0.2.1"):
        headers = {"Authorization": f"Bearer {caller.key}"} if caller.key else {}
        return client.get("/api/v1/site", headers=headers, REMOTE_ADDR=address).status_code

    return get


def test_a_key_over_its_rate_waits_and_costs_its_neighbours_nothing(world, status):
    assert [status(world.alpha) for _ in range(9)] == [200] * 2 + [429] * 7
    assert status(world.alpha, "192.0.2.2") == 429
    assert status(world.beta) == 200
    world.jump(minutes=1, clock=False)
    assert status(world.alpha) == 200


def test_a_key_has_one_rate_however_its_header_is_spelled(world, status, client):
    spellings = [form.format(world.alpha.key) for form in ("Bearer {}", "bearer {}", "BEARER  {} ")]
    answers = [client.get("/api/v1/site", headers={"Authorization": each}) for each in spellings]
    assert [answer.status_code for answer in answers] == [200, 200, 429]


def test_an_invented_key_neither_gains_a_rate_nor_uses_up_anothers(world, status, client):
    for _ in range(2):
        client.get("/api/v1/site", headers={"Authorization": "Bearer 192.0.2.1"})
    assert status(world.stranger) == 200
    asked = [client.get("/rules", headers={"Authorization": f"Bearer {n}"}) for n in range(2)]
    asked.append(client.post("/api/v1/logins/", headers={"Authorization": "Bearer new"}))
    assert [answer.status_code for answer in asked] == [200, 200, 429]


def test_an_address_has_a_rate_over_all_of_its_keys(world, status):
    cast = [world.alpha, world.beta, world.gamma] * 2
    assert [status(caller) for caller in cast] == [200] * 5 + [429]
    assert status(world.gamma, "192.0.2.2") == 200


def test_the_refusal_names_the_limit_and_the_wait(world, status, client):
    world.jump(seconds=20, clock=False)
    *_, answer = [client.get("/api/v1/site") for _ in range(3)]
    assert (answer.json()["code"], answer["Retry-After"]) == ("rate_limited", "40")
    page = client.get("/points")
    assert (page.status_code, "2 requests a minute" in page.text) == (429, True)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.9", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1,192.0.2.2", "192.0.2.1"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "::ffff:192.0.2.1", "::ffff:192.0.2.1"),
    ],
)
def test_only_what_the_sites_own_proxies_say_is_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    request = RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})
    assert client_address(request) == address
