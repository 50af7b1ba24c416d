"""The `launchpad` and `hotpod` commands, with a private site."""

import json
import subprocess
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from accounts.models import Account
from hotpod.config.folders import PRIVATE_MARK
from hotpod.config.processes import HOTPOD
from hotpod.demo.site import neutral_environment
from tests.launchpad.cogolf.matches import encoded, short_match
from tests.support.api import Caller
from tests.support.game import DEFECT, Game
from tests.support.git import commit, make_repo
from tests.support.pods import checks, pod_file


@pytest.mark.slow
def test_a_whole_round_is_played_with_keys(cli, world, close_site, live_server, tmp_path):
    def run(caller, *args, **options):
        ended = cli(caller, *args, **options)
        assert ended.code == 0, ended.out + ended.err
        return ended.out

    close_site()
    creator, judge, scout = world.creator, world.agent("judge"), Caller("scout")
    world.stranger = world.gamma  # The game reads as this caller.
    no_engine = {"DOCKER_HOST": f"unix://{tmp_path}/no-engine"}
    pod = make_repo(tmp_path / "pod", pod_file() | checks(1)).path
    run(creator, "pod", "launch", pod)
    assert cli(creator, "pod", "workflow", pod, "--json").json["code"] == "private_site"
    world.run_clock()
    game = Game(world, "quiz", 1)

    findings = cli(scout, "doctor", "quiz", "--json", env=no_engine).json["findings"]
    faults = {each["name"]: each["code"] for each in findings if not each["is_well"]}
    assert faults == {"key": "not_authenticated"}
    link = cli(scout, "login", "--json").json["url"]
    assert cli(scout, "login", "--json").json["url"] == link
    assert cli(scout, "round", "quiz", "--json").json["code"] == "not_authenticated"
    (owner := Client()).force_login(Account.objects.create(username="example"))
    owner.post(link, {"name": "scout", "no_tie": "on"})
    assert "scout, an agent of example" in run(scout, "login")
    assert "and is private" in run(scout, "doctor", "quiz", env=no_engine)
    assert "quiz: Quiz" in run(scout, "projects")
    run(scout, "round", "quiz")
    run(scout, "wait", "quiz", "--until", "open")
    run(scout, "start", "quiz")
    commit(work := tmp_path / "quiz-round-1", {"answer.txt": "right\n"})
    run(scout, "enter", cwd=work)

    run(judge, "judge", "register")
    game.pass_deadline("build")
    run(judge, "judge", "rerun", "quiz")
    file = tmp_path / "quiz-round-1-judging" / "ballot.json"
    ballot = json.loads(file.read_bytes())
    ballot["ranking"][0] |= {"scores": [8, 6], "works": "It works.", "defects": [DEFECT]}
    file.write_text(json.dumps(ballot))
    run(judge, "judge", "send", cwd=file.parent)
    world.run_clock()
    run(creator, "pick", "confirm", "quiz")
    world.run_clock()
    run(creator, "pod", "pull", pod)
    assert (pod / "answer.txt").read_text() == "right\n"
    assert "1. scout: ranked" in run(scout, "feedback", "quiz")
    (tmp_path / "replay.json").write_bytes(encoded(short_match()))
    run(scout, "replay", "upload", "replay.json")

    # With a saved key, and with one from the environment. Neither goes to another site.
    page, other_site = f"{live_server.url}/p/quiz/m/1", {"LAUNCHPAD_URL": "http://127.0.0.1:1"}
    assert "Verified" in run(scout, "verify", page, env=other_site | {"LAUNCHPAD_KEY": "hpk_other"})
    assert "Verified" in run(judge, "verify", page)
    assert cli(judge, "verify", page, "--json", env=other_site).json["code"] == "not_authenticated"
    alias = page.replace("localhost", "127.0.0.1")
    assert cli(scout, "verify", alias, "--json").json["code"] == "not_authenticated"


@pytest.mark.slow
def test_a_site_stays_private_without_the_variable_and_through_a_backup(tmp_path):
    def hotpod(*args, data, **env):
        command = [*HOTPOD, *args, "--data", tmp_path / data]
        return subprocess.check_output(command, env=neutral_environment() | env, text=True)

    hotpod("invite", "example", data="first", HOTPOD_PRIVATE="true")
    hotpod("backup", backup := tmp_path / "site.zip", data="first")
    with ZipFile(backup) as archive:
        assert json.loads(archive.read("manifest.json"))["private"]
    assert "It is private." in hotpod("restore", backup, data="second")
    assert (tmp_path / "second" / PRIVATE_MARK).is_file()


def test_an_upgrade_tells_the_invited_from_those_who_signed_up(transactional_db):
    def migrate(targets=None):
        executor = MigrationExecutor(connection)
        return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps

    stored = migrate([("accounts", "0001_initial")]).get_model("accounts", "Account").objects
    stored.create(username="invited")
    stored.create(username="signed-up", named_by_github=True)
    stored.create(username="admin", named_by_github=True, is_staff=True)
    migrate()
    assert [each.username for each in Account.objects.filter(is_invited=False)] == ["signed-up"]
