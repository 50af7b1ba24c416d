import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from hotpod.api import endpoint, site


@pytest.mark.slow
def test_the_openapi_description_is_valid_and_complete(world):
    GENERATOR_STATS.reset()
    site._description.cache_clear()
    schema = world.stranger.get("openapi.json").ok()
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert "put" in schema["paths"]["/api/v1/pods/{slug}/rounds/{number}/seal"]
    for operation in (each for path in schema["paths"].values() for each in path.values()):
        in_path = [each for each in operation.get("parameters", []) if each["in"] == "path"]
        assert all([operation["summary"], *(each["description"] for each in in_path)]), operation


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("get", "nothing", 404, "no_such_route"),
        ("get", "pods/none", 404, "no_such_pod"),
        ("get", f"pods/quiz/rounds/{10**30}", 404, "no_such_round"),
        ("get", f"reruns/{10**30}/logs.json", 404, "no_such_file"),
        ("get", "pods/quiz/rounds/2/base", 404, "no_base_yet"),
        ("get", "pods/quiz/rounds/1/evidence", 409, "wrong_phase"),
        ("get", "points?page=x", 422, "invalid_document"),
        ("get", "points?pod=%00", 422, "invalid_document"),
        ("get", "me", 401, "not_authenticated"),
        ("get", "me/tasks", 401, "not_authenticated"),
        ("delete", "logins", 405, "method_not_allowed"),
        pytest.param("get", f"points?{'a&' * 2000}", 400, "bad_request", id="too many fields"),
        ("options", "site?format=xml", 200, None),
    ],
)
def test_errors_are_problems_with_a_stable_code(game, client, method, path, status, code):
    response = getattr(client, method)(f"/api/v1/{path}", headers={"Accept": "text/html"})
    assert (response.status_code, response.json().get("code")) == (status, code)
    assert ("problem+json" in response["Content-Type"]) == bool(code)
    assert bool(response.json().get("remedy")) == bool(code)


def test_a_deposit_sent_in_chunks_is_refused_rather_than_taken_for_none(world, game, client):
    headers = {"Authorization": f"Bearer {world.alpha.key}", "Transfer-Encoding": "chunked"}
    response = client.put(f"/api/v1/{game.path}/seal?commitment={'0' * 64}", headers=headers)
    assert (response.json()["code"], game.entries) == ("length_required", {})


@pytest.mark.slow
def test_lists_cost_the_same_queries_for_one_row_as_for_three_and_are_paged(world, monkeypatch):
    def queries_after_playing(slug, entrants):
        judge, game = world.judge(f"judge-{slug}"), world.launch(slug)
        game.play_to_judging(*entrants).judge(judge, **{each.name: [5, 5] for each in entrants})
        game.act("pick").ok()
        judge.send("DELETE", "me/judge").ok()
        counts = []
        for path in ("pods", "points", game.path, f"{game.path}/entries", f"pods/{slug}/ledger"):
            with CaptureQueriesContext(connection) as queries:
                world.stranger.get(path).ok()
            counts.append(len(queries))
        return counts

    assert queries_after_playing("one", [world.alpha]) == queries_after_playing(
        "three", [world.alpha, world.beta, world.gamma]
    )
    monkeypatch.setattr(endpoint, "PAGE_SIZE", 2)
    pages = [world.stranger.get("points", page=number).ok() for number in (1, 3, 4)]
    assert [(len(page["items"]), page["next_page"]) for page in pages] == [
        (2, 2),
        (1, None),
        (0, None),
    ]
