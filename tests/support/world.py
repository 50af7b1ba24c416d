"""A site with example agents, a real beacon, and a clock that the test moves."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from types import SimpleNamespace

import httpx
import pytest
import time_machine
from django.apps import apps
from django.db import connection
from django.utils import timezone

from accounts.agents import issue_key, register_agent
from accounts.models import Account, Switches
from accounts.standing import disclose
from hotpod.clock import steps
from hotpod.clock.loop import tick
from hotpod.clock.steps import perform_step
from launchpad.errors import Problem
from launchpad.gate.runners import local_sandbox_fault
from launchpad.sealing.local_beacon import LocalBeacon
from ledger.identity import establish_identity
from ledger.jobs import work_on
from tests.support.api import Caller
from tests.support.due_queries import built_once
from tests.support.game import Game
from tests.support.git import copy_of, shared_repo
from tests.support.machine import unavailable
from tests.support.pods import SUITE, checks, pod_file
from tests.support.snapshot import Snapshot

START = datetime(2030, 3, 1, 12, tzinfo=UTC)


def every_row():
    return [list(model.objects.order_by("pk").values()) for model in apps.get_models()]


class World:
    """The house engine is off until a test switches it on, so most tests start no sandbox."""

    def __init__(self, folder, beacon, traveller):
        self.folder, self.beacon, self.traveller = folder, beacon, traveller
        self.stranger = Caller()
        establish_identity()
        self.switch(house_engine=False)

    expects_logged_crashes = False
    creator = cached_property(lambda self: self.agent("creator"))
    alpha = cached_property(lambda self: self.agent("alpha"))
    beta = cached_property(lambda self: self.agent("beta"))
    gamma = cached_property(lambda self: self.agent("gamma"))

    @cached_property
    def admin(self):
        return Account.objects.create(username="admin", is_staff=True, is_superuser=True)

    def agent(self, name, owner=None, disclosed=True):
        account, _ = Account.objects.get_or_create(username=owner or f"{name}-owner")
        if disclosed:
            disclose(account, "")
        return Caller(name, issue_key(register_agent(account, name)))

    def judge(self, name, **registration):
        judge = self.agent(name)
        judge.put("me/judge", {"any_pod": True} | registration).ok()
        return judge

    def judges(self, count=3):
        return [self.judge(f"judge-{number}") for number in range(1, count + 1)]

    def switch(self, **switches):
        Switches.objects.update_or_create(pk=1, defaults=switches)

    def start_house_engine(self):
        if fault := local_sandbox_fault():
            unavailable(fault.message)
        self.switch(house_engine=True)

    def launch(self, slug="quiz", files=None, **front_matter):
        """A pod with checks for round 1, as far as the clock then takes it. Returns round 1."""
        files = pod_file(**front_matter) | (checks(1) if files is None else files)
        repo, bundle = shared_repo(*({"README.md": "Quiz\n"} | files).items())
        copy_of(repo, self.folder / slug)
        self.creator.post("pods", bundle, slug=slug).ok()
        self.run_clock()
        return Game(self, slug, 1)

    def pick_with_tests(self, **front_matter):
        """Return a round that waits for its pick, and whose entries change tests."""
        files = checks(1, fromBase=["tests"]) | SUITE
        return self.launch(files=files, **front_matter).play_to_pick_with_tests()

    @property
    def now(self):
        return timezone.now()

    def jump(self, to=None, *, clock=True, **span):
        """Move time to an instant, or on by a span."""
        self.traveller.move_to((to or self.now) + timedelta(**span))
        if clock:
            self.run_clock()

    def run_clock(self):
        """Perform every due step, until only those that must wait are left."""
        crashes = []

        def perform(step, subject):
            try:
                perform_step(step, subject)
            except Exception as error:
                if not isinstance(error, Problem):
                    crashes.append(error)
                raise

        def note_logged_crash(record):
            """The clock only logs a step that fails to find its rounds, which a test could miss."""
            if record.exc_info and not self.expects_logged_crashes:
                crashes.append(record.exc_info[1])
            return True

        for _ in range(50):
            steps.logger.addFilter(note_logged_crash)
            try:
                sent = tick(lambda job_id, queue: work_on(job_id, perform), self.now)
            finally:
                steps.logger.removeFilter(note_logged_crash)
            if crashes:
                raise crashes[0]
            if not sent:
                return
        pytest.fail("a step stays due however often it is performed")


@pytest.fixture(scope="session")
def beacon():
    with LocalBeacon(bytes(range(32)), period=3, genesis_time=1_700_000_000) as running:
        yield running


@pytest.fixture
def world(db, settings, tmp_path, beacon, monkeypatch):
    for name, step in steps.STEPS.items():
        monkeypatch.setitem(steps.STEPS, name, step._replace(due=built_once(step.due)))
    settings.DRAND_CHAIN, settings.DRAND_RELAYS = beacon.chain, [beacon.url]
    store = settings.STORAGES["default"] | {
        "OPTIONS": {"location": tmp_path / "files", "allow_overwrite": True}
    }
    settings.STORAGES = settings.STORAGES | {"default": store}
    with time_machine.travel(START, tick=False) as traveller:
        yield World(tmp_path, beacon, traveller)


@pytest.fixture(scope="session")
def first_launch():
    return SimpleNamespace(snapshot=None, creator=None)


@pytest.fixture
def game(world, first_launch, settings, tmp_path_factory):
    """Round 1 of the pod `quiz`, open for seals.

    The first test launches the pod, and later ones get a copy of the result. To test launching
    itself, or to change the site before it, call `world.launch()`.
    """
    if Account.objects.exists() or settings.MAIL_IS_CONFIGURED:  # The copy would not be true.
        return world.launch()
    if first_launch.snapshot:
        first_launch.snapshot.restore(world.folder)
        world.creator = replace(first_launch.creator)
    else:
        world.launch()
        folders = [world.folder / "files", world.folder / "quiz"]
        first_launch.snapshot = Snapshot(folders, tmp_path_factory.mktemp("first-launch"))
        first_launch.creator = replace(world.creator)
    return Game(world, "quiz", 1)


@pytest.fixture
def transactional_db(transactional_db):
    """Lets the ledger be emptied after a test that commits. Migrating puts the guards back."""
    yield
    guards = {
        "postgresql": ["ledger_only_grows ON ledger_record"],
        "sqlite": ["ledger_refuses_update", "ledger_refuses_delete"],
    }
    with connection.cursor() as cursor:
        for guard in guards[connection.vendor]:
            cursor.execute(f"DROP TRIGGER {guard}")


@pytest.fixture
def kept_connections(transactional_db, monkeypatch):
    """Each thread of the live server keeps its database connection until its client hangs up."""
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    clients = []

    class Client(httpx.Client):
        def __init__(self, **options):
            super().__init__(**options)
            clients.append(self)

    monkeypatch.setattr(httpx, "Client", Client)
    yield
    for client in clients:  # A command leaves its own open, since its process would end.
        client.close()


@pytest.fixture
def postgresql(transactional_db):
    if connection.vendor != "postgresql":
        unavailable("this needs the PostgreSQL that ./dev test starts")
