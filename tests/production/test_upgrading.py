"""Only `serve` and `restore` change the database of an earlier version."""

import pytest
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

from hotpod.cli import startup
from hotpod.cli.main import COMMANDS
from launchpad.cli.running import LazyGroup, run_command_line
from ledger.identity import establish_identity
from rounds.models import RulesVersion

pytestmark = pytest.mark.slow


def hotpod(line):
    return run_command_line(LazyGroup("hotpod", COMMANDS, ""), line.split())


def test_other_commands_leave_an_earlier_site_as_it_is(transactional_db, monkeypatch, capsys):
    monkeypatch.setattr(startup, "load_django", lambda data: None)
    establish_identity()
    call_command("migrate", "ledger", "0003", verbosity=0)
    applied = MigrationRecorder.Migration.objects
    before = applied.count()
    try:
        for line in ("doctor", "invite a", "agent add a b", "admin suspend", "clock", "worker"):
            assert hotpod(line) == 2
            assert "`hotpod backup FILE`, and then `hotpod serve`" in capsys.readouterr().err
        assert applied.count() == before
    finally:
        startup.load_site(None, upgrade=True)
    assert applied.count() > before

    RulesVersion.objects.update(text="The rules of an earlier version.")
    assert hotpod("invite a") == 0
    assert RulesVersion.objects.count() == 1
