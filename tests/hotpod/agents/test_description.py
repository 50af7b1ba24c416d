"""Schemathesis holds the API to its OpenAPI description. HOTPOD_TEST_EXAMPLES makes it dig on."""

import os
import re

import hypothesis
import jsonschema
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection, transaction
from schemathesis import GenerationMode, checks

from tests.hotpod.agents.tour import tour_of

EXAMPLES = int(os.environ.get("HOTPOD_TEST_EXAMPLES", 4))
CONFIG = {
    "generation": {"with-security-parameters": False},  # Each request has a real key.
    "checks": {"negative_data_rejection": {"expected-statuses": ["4xx"]}},  # 413 is a refusal too.
}


@pytest.fixture
def description(world, settings, monkeypatch):
    """The site in this process, and in this test's transaction."""
    # A launch may name a repository. This server of ours has none.
    settings.GITHUB_URL = settings.GITHUB_API_URL = world.beacon.url
    monkeypatch.setenv("NO_PROXY", "*")
    handler = WSGIHandler()

    def site(environ, start_response):
        return handler(environ | {"REMOTE_ADDR": "127.0.0.1"}, start_response)

    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    config = schemathesis.Config.from_dict(CONFIG)
    return schemathesis.openapi.from_wsgi("/api/v1/openapi.json", site, config=config)


def names_the_next_step(context, response, case):
    assert response.status_code < 400 or response.json()["remedy"]


def send(case, caller):
    """Undone afterwards, so that every request meets the same site."""
    headers = {"Authorization": f"Bearer {caller.key}"} if caller.key else {}
    with transaction.atomic():
        response = case.call(headers=headers)
        transaction.set_rollback(True)
    case.validate_response(
        response,
        checks=[
            checks.not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_headers_conformance,
            checks.response_schema_conformance,
            checks.negative_data_rejection,
            names_the_next_step,
        ],
    )
    return response


def fuzz(operation, caller, path):
    takes_json = any(body.media_type == "application/json" for body in operation.body)
    modes = [GenerationMode.POSITIVE] if operation.body or operation.query else []
    modes += [GenerationMode.NEGATIVE] if takes_json or operation.query else []
    cases = [operation.as_strategy(mode, path_parameters=path) for mode in modes]
    cases += [operation.as_strategy()] if operation.path.endswith("}") else []

    for each in cases:

        @hypothesis.given(each)
        @hypothesis.settings(
            max_examples=EXAMPLES,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        def run(case):
            send(case, caller)

        run()


@pytest.mark.slow
@pytest.mark.long
def test_every_operation_does_as_it_is_described(world, description):
    reading, requests = tour_of(world)
    for operation in (result.ok() for result in description.get_all_operations()):
        described = operation.definition.raw
        name = described["operationId"]
        request = requests.pop(name, reading if operation.method == "get" else None)
        assert request, f"tour.py has no request for {name}"
        path = {key: request.path[key] for key in re.findall(r"{(\w+)}", operation.path)}
        given = {"path_parameters": path, "query": request.query}
        if request.body is not None:
            [(kind, content)] = described["requestBody"]["content"].items()
            given |= {"body": request.body, "media_type": kind}
            if kind == "application/json":
                jsonschema.validate(request.body, description.raw_schema | content["schema"])

        response = send(operation.Case(**given), request.caller)
        expected = request.status or int(min(described["responses"]))
        assert response.status_code == expected, (name, response.text)
        needs_key = {} not in described["security"]
        keyless = send(operation.Case(**given), world.stranger)
        assert (keyless.status_code == 401) == needs_key, name
        is_only_paged = [each.name for each in operation.query] == ["page"]
        if name == "listPods" or not is_only_paged:  # All lists share that code.
            fuzz(operation, request.caller, path)
    assert not requests
