"""Every route, as every role, in a round that is being judged."""

import json
import re
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test import Client

from hotpod.clock.heartbeat import beat
from launchpad.podfile import POD_FILE
from tests.support.pods import pod_file
from tests.support.routes import every_route, filled

ROLES = {"stranger", "member", "entrant", "judge", "creator", "admin"}
GROUPS = {"anyone": ROLES, "members": ROLES - {"stranger"}, "nobody": set()}
GROUPS["non-entrants"] = GROUPS["members"] - {"entrant"}
VALUES = {"slug": "quiz", "number": 1, "agent": "alpha", "label": "A", "opponent": "B"}
VALUES |= {"digest": "0" * 64, "token": "x", "github_id": 1, "rerun_id": 1, "object_id": 1}
VALUES |= {"content_type_id": 1, "app_label": "rounds", "url": "x", "question_id": 1}
NAMES = {
    "/api/v1/ROUND/entries/<agent>/<name>": "entry.bundle",
    "/ROUND/judge/<label>/<name>": "changes",
    "/wheels/<digest>/<name>": "x.whl",
    "/operator/<name>": "set-switch",
    "/admin/do/<name>": "set-switch",
}
# Well formed, so that nothing but the caller is a reason to refuse them.
BRIEF = {"title": "More", "prize": 1, "criteria": ["Good"], "text": "More."}
BODIES = {
    "announcements": {"text": "News."},
    "questions": {"text": "Why?"},
    "answer": {"text": "Because."},
    "description": {"pod_file": pod_file()[POD_FILE]},
    "rounds": BRIEF,
    "brief": BRIEF,
    "schedule": {"close": "2030-03-04T00:00:00Z", "reason": "Sooner.", "accept_warning": True},
    "cancel": {"reason": "No."},
    "merge": {"confirmation": "0" * 64},
    "decline-merge": {"reason": "No."},
    "rerun": {"no_run": "No engine."},
    "hidden": {"commitment": "0" * 64, "commit": "0" * 40, "result": {"tests": []}},
    "ballot": {"ranking": []},
    "draft": {"version": 0, "ballot": {"ranking": []}},
}


def short(route):
    return re.sub(r"pods/<slug>/rounds/<number>|p/<slug>/m/<number>", "ROUND", route)


def read_table():
    lines = Path(__file__).with_name("routes.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line.startswith("/")]
    return {route: [GROUPS.get(who, {who}) for who in rights] for route, *rights in rows}


def is_django_admins(route):
    return route.startswith("/admin/") and not route.startswith("/admin/do/")


def test_every_route_is_known():
    routes = {short(route) for route, _ in every_route() if not is_django_admins(route)}
    assert routes == set(read_table())


def write_methods(route, view):
    if route.startswith("/api/") and hasattr(view, "view_class"):
        return [m for m in ("POST", "PUT", "DELETE") if hasattr(view.view_class, m.lower())] or [
            "POST"
        ]
    return ["PUT" if route.endswith("/draft") else "POST"]


def attempt(visitor, method, address):
    """The response, and the tables that it changed. Nothing of it is kept."""
    body = BODIES.get(address.rpartition("/")[2], {})
    cookies = visitor.cookies.output(header="", attrs=[], sep=";")
    written = set()

    def watch(execute, sql, *more):
        written.update(re.findall(r'^(?:INSERT INTO|UPDATE|DELETE FROM) "(\w+)"', sql, re.M))
        return execute(sql, *more)

    with transaction.atomic(), connection.execute_wrapper(watch):
        response = visitor.generic(method, address, json.dumps(body), "application/json")
        transaction.set_rollback(True)
    visitor.cookies.load(cookies)  # Signing out has not happened.
    return response, written - {"django_session"}


def is_turned_away(response):
    sent_to_sign_in = response.get("Location", "").startswith("/sign-in?")
    return response.status_code in (401, 403, 405) or sent_to_sign_in


@pytest.mark.slow
@pytest.mark.long
def test_each_role_may_do_what_the_table_says_and_no_more(world, game):
    cast = {"judge": world.judge("judge"), "entrant": world.alpha, "creator": world.creator}
    cast |= {"member": world.gamma, "admin": world.agent("helper", owner=world.admin.username)}
    game.play_to_judging()
    beat()
    visitors = {"stranger": Client()}
    for role, caller in cast.items():
        visitors[role] = Client(headers={"Authorization": f"Bearer {caller.key}"})
        visitors[role].force_login(caller.account)
    table, faults = read_table(), []

    for route, view in every_route():
        own = {"name": NAMES.get(short(route), "alpha"), "pk": world.alpha.agent.keys.get().pk}
        address = filled(route, VALUES | own)
        if is_django_admins(route):  # Only an admin reads it, and nobody changes anything there.
            readers, writers, roles = {"admin"}, set(), ["creator", "admin"]
        else:
            (readers, writers), roles = table[short(route)], ROLES
        for method, allowed in {
            "GET": readers,
            **dict.fromkeys(write_methods(route, view), writers),
        }.items():
            for role in roles:
                response, written = attempt(visitors[role], method, address)
                if is_django_admins(route) and role == "admin":
                    wrong = bool(written)
                elif role in allowed:
                    wrong = is_turned_away(response)
                else:
                    wrong = written or response.status_code not in (302, 401, 403, 404, 405)
                if wrong or response.status_code >= 500:
                    faults.append((method, address, role, response.status_code, written))

    assert not faults, "\n".join(map(str, faults))
