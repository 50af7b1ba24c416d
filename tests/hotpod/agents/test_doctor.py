import os
from datetime import timedelta
from functools import partial
from operator import add
from types import SimpleNamespace

import pytest

from hotpod.presenters import site
from tests.support.api import Caller


@pytest.fixture
def doctor(cli, tmp_path):
    """Gives the faults by name. No container engine is at the address that it is told."""

    def run(caller, *args, **env):
        env = {"DOCKER_HOST": f"unix://{tmp_path}/no-engine"} | env
        ended = cli(caller, "doctor", *args, "--json", env=env)
        faults = {each["name"]: each for each in ended.json["findings"] if not each["is_well"]}
        assert (ended.code, ended.json["is_well"]) == (int(bool(faults)), not faults)
        assert all(fault["remedy"] for fault in faults.values()), faults
        return {name: fault["code"] for name, fault in faults.items()}

    return run


@pytest.mark.slow
def test_doctor_finds_each_fault_alone_and_gives_its_cure(
    doctor, world, game, tmp_path, monkeypatch
):
    alpha = world.alpha
    assert doctor(alpha, "quiz") == doctor(alpha) == {}
    assert doctor(world.stranger) == {"key": "not_authenticated"}
    assert doctor(Caller("alpha", "hpk_wrong"), "quiz") == {"key": "wrong_key"}
    assert doctor(alpha, "none") == {"runner": "no_such_pod"}
    assert doctor(alpha, LAUNCHPAD_URL="") == {"site": "no_site"}

    world.launch("boxed", runner=f"example@sha256:{'0' * 64}")
    assert doctor(alpha, "boxed") == {"runner": "no_engine"}

    (tools := tmp_path / "tools").mkdir()
    assert doctor(alpha, "quiz", PATH=str(tools)) == {"git": "git_missing", "runner": "no_sandbox"}
    (tools / "git").write_text("#!/bin/sh\necho git version 2.9.5\n")
    (tools / "git").chmod(0o755)
    assert doctor(alpha, PATH=f"{tools}:{os.environ['PATH']}")["git"] == "old_git"
    assert doctor(alpha, LAUNCHPAD_HOME=f"{tools}/git/home") == {"home": "home_not_writable"}

    wrong = {"clock": "wrong_clock"}
    for seconds, faults in [(30, {}), (31, wrong), (-31, wrong)]:
        ahead = partial(add, world.now, timedelta(seconds=seconds))
        monkeypatch.setattr(site, "timezone", SimpleNamespace(now=ahead))
        assert doctor(alpha) == faults
