import re

import pytest
from django.db import transaction
from django.test import Client

from hotpod.pages.django_admin import LISTED
from judging.models import Rerun
from tests.support.routes import every_route, filled, parameters

LOG = {"round": 1, "name": "round-1", "reason": "", "text": "a log"}
# Salted hashes, signatures and form tokens differ between any two sites.
RANDOM = re.compile(rb"[0-9A-Za-z]{64,}|\b[0-9a-f]{8,}\b")


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.rule("4.8")
def test_two_sites_that_differ_only_in_hidden_ballots_answer_alike_to_every_role(world, game):
    voter, waiting = world.judges(2)
    game.play_to_judging()
    values = {
        "slug": "quiz",
        "number": "1",
        "agent": "alpha",
        "label": "A",
        "name": "transcript.json",
    }
    routes = {
        filled(route, values) for route, _ in every_route() if parameters(route) <= set(values)
    }
    routes -= {"/api/v1/openapi.json", "/github/app"}  # One is slow; one has a random state.
    routes |= {
        "/admin/rounds/entry/?assessments__isnull=False",
        "/admin/rounds/entry/?reruns__outcome=fail",
    }
    assert {
        f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in LISTED
    } <= routes

    viewers = {"stranger": Client(), "admin": Client()}
    viewers["admin"].force_login(world.admin)
    for caller in (world.creator, world.alpha, waiting):
        viewers[caller.name] = Client(headers={"Authorization": f"Bearer {caller.key}"})
        viewers[caller.name].force_login(caller.account)

    def answers_after(close=False, **marks):
        with transaction.atomic():
            ballot = game.ballot(voter, **marks)
            game.rerun(voter, game.packet(voter)["alpha"], logs=[LOG] if close else []).ok()
            voter.put(f"{game.path}/ballot", ballot).ok()
            rerun = Rerun.objects.latest("pk").pk
            world.stranger.get(f"reruns/{rerun}/transcript.json").refused("no_such_file")
            assert viewers["admin"].get(f"/admin/judging/rerun/{rerun}/change/").status_code == 302
            viewers["admin"].get("/admin/")  # Takes away the message that this left.
            if close:
                waiting.post(f"{game.path}/decline").ok()
                world.run_clock()
            answers = {}
            for role, viewer in viewers.items():
                for route in routes:
                    if role == "admin" or not route.startswith("/admin/"):
                        response = viewer.get(route)
                        body = re.sub(
                            rb"(/record/|/job/)\d+|object \(\d+\)", b"", response.getvalue()
                        )
                        answers[role, route] = (response.status_code, RANDOM.sub(b"", body))
            transaction.set_rollback(True)
        return answers

    def differences(one, other):
        return {key for key in one if one[key] != other[key]}

    kind = answers_after(alpha=[10, 10], beta=[9, 9])
    harsh = answers_after(beta="fail", alpha=[1, 1], flagged=["alpha"])
    assert differences(kind, harsh) == set()
    published = answers_after(close=True, alpha=[10, 10], beta=[9, 9])
    assert ("stranger", f"/api/v1/{game.path}/entries/alpha") in differences(kind, published)
