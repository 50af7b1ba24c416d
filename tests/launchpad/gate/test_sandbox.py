"""What a check and an entry find around them, in both runners."""

import os
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from launchpad import limits
from launchpad.errors import MachineFault
from launchpad.gate.runners.container_process import Attachment, ContainerSandbox
from launchpad.gate.sandbox import STDOUT
from tests.launchpad.gate.pods import PASS, ROUND_1, check, ending, processes_with, wait_until
from tests.support import docker
from tests.support.git import git
from tests.support.machine import ROOT


def test_the_environment_is_the_documented_one_and_holds_no_key(pod, runner, monkeypatch):
    monkeypatch.setenv("LAUNCHPAD_KEY", "secret-key")
    run = pod(check("env; cat; cat /proc/[0-9]*/environ >/tmp/all; grep -c secret- /tmp/all"))
    *lines, mentions = run.run(runner).logs[0].text.splitlines()
    found = dict(line.partition("=")[::2] for line in lines)
    expected = {
        "LAUNCHPAD_GATE_OUT": "/out/report.json",
        "LAUNCHPAD_SANDBOXED": "1",
        "LAUNCHPAD_ROUND": "1",
        "LAUNCHPAD_ENTRY_USER": "1000:1000",
        "HOME": "/tmp",
        "CI": "1",
        "npm_config_cache": "/tmp/npm",
        "PWD": "/work",
    }
    assert {name: found.get(name) for name in expected} == expected
    assert found["PATH"].startswith("/tools/node_modules/.bin:")
    assert mentions == "0"


def test_the_entry_has_its_files_as_committed_and_may_write_only_its_own(pod, runner):
    script = """#!/bin/sh
        id -u; cat link; ls -A; as-entry echo nested
        for d in /work /work/src /tmp /dev/shm / /usr /etc /dev /out /tools .launchpad/checks; do
            touch $d/new 2>/dev/null && echo $d
        done; true"""
    made = pod(check(f"as-entry ./tool && {PASS}"))
    made.enter({"src/é.txt": "text\n", "tool": script})
    (made.repo.path / "tool").chmod(0o755)
    (made.repo.path / "link").symlink_to("src/é.txt")
    made.enter({})
    run = made.run(runner)
    assert run.logs[0].text.split() == [
        *["1000", "text", ".launchpad", "link", "src", "tool", "nested"],
        *["/work", "/work/src", "/tmp", "/dev/shm"],
    ]
    assert run.transcript.passed


def test_there_is_a_loopback_but_no_network(pod, runner, registry):
    script = f"""
import socket
print([name for _, name in socket.if_nameindex() if name.startswith(("e", "w", "docker"))])
print(socket.socket().connect_ex(("127.0.0.1", {registry.port})) != 0)
own = socket.create_server(("localhost", 0))
print(socket.socket().connect_ex(own.getsockname()) == 0)
"""
    run = pod(check("python3 net.py; as-entry python3 net.py")).run(runner, {"net.py": script})
    assert run.logs[0].text.split() == ["[]", "True", "True"] * 2


def test_runs_side_by_side_see_nothing_of_each_other_or_of_the_machine(pod, runner, tmp_path):
    look = f"""touch /tmp/$1 /dev/shm/$1; sleep 0.5; ls /tmp /dev/shm /work
        ls -d {tmp_path} {ROOT}/dev 2>/dev/null; cat /proc/[0-9]*/cmdline"""
    names = ["first-entry", "second-entry"]
    pods = [pod(check(f"as-entry sh look {name}") | {"look": look, name: ""}) for name in names]
    with ThreadPoolExecutor(2) as pool:
        logs = [run.logs[0].text for run in pool.map(lambda each: each.run(runner), pods)]
    assert [[name in log for name in names] for log in logs] == [[True, False], [False, True]]
    assert not any(str(tmp_path) in log or f"{ROOT}/dev" in log for log in logs)


def test_each_check_has_a_fresh_sandbox(pod, runner):
    once = f"[ ! -e left ] && [ ! -e /tmp/left ] && touch left /tmp/left && {PASS}"
    assert pod(check(once) | check(once, round=2)).run(runner, round=2).transcript.passed


def test_artifacts_are_regular_files_with_plain_names_that_fit(pod, runner):
    script = f"""cd $LAUNCHPAD_ARTIFACTS; mkdir shots; echo png >shots/first.png
        ln -s /etc/passwd link; mkfifo pipe; echo x >'back\\slash'; echo x >.hidden
        dd if=/dev/zero of=sparse bs=1 count=0 seek={limits.ARTIFACT_BYTES + 1}
        for name in a b; do head -c {limits.ARTIFACT_BYTES // 2 + 1} /dev/zero >big-$name; done
        as-entry touch planted; {PASS}"""
    run = pod(check(script)).run(runner)
    assert sorted(run.artifacts) == ["round-1/big-a", "round-1/shots/first.png"]
    assert run.artifacts["round-1/shots/first.png"] == b"png\n"
    assert run.transcript.passed


def test_a_huge_artifact_does_not_fail_the_check(pod, runner):
    script = f"dd if=/dev/zero of=$LAUNCHPAD_ARTIFACTS/a bs=1 count=0 seek=100M; {PASS}"
    run = pod(check(script)).run(runner)
    assert (ending(run), run.artifacts) == (("passed", ""), {})


def test_a_report_may_be_renamed_into_place_but_not_linked(pod, runner):
    write = PASS.replace("$LAUNCHPAD_GATE_OUT", "/out/new")
    renamed, linked = (f"{write}; {how} /out/new /out/report.json" for how in ("mv", "ln -s"))
    run = pod(check(renamed) | check(linked, round=2)).run(runner, round=2)
    assert [ending(run, 0), ending(run, 1)] == [("passed", ""), ("failed", "no_report")]


def test_a_tree_that_cannot_be_unpacked_is_the_entrys_fault(pod, runner):
    made = pod(check(PASS))
    blob = git(made.repo.path, "rev-parse", f"HEAD:{ROUND_1}/check.json")
    git(made.repo.path, "update-index", "--add", "--cacheinfo", f"100644,{blob},{'n' * 300}")
    git(made.repo.path, "commit", "--message", "A name too long")
    assert ending(made.run(runner)) == ("error", "bad_tree")


def test_a_gate_that_is_killed_leaves_nothing_running(pod, runner, tmp_path):
    marker = uuid.uuid4().hex
    made = pod(check("as-entry sh entry.sh") | {"entry.sh": f"sh -c 'sleep 100; : {marker}'"})
    flags = ["--base=HEAD", "--project=pod", "--round=1", f"--runner={runner.name}"]
    command = [sys.executable, "-m", "launchpad", "gate", f"--repo={made.repo.path}", *flags]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as gate:
        owner = wait_until(lambda: processes_with(marker))[0].stat().st_uid
        gate.kill()
    wait_until(lambda: not processes_with(marker))
    assert owner != 0


def test_a_container_stopped_from_outside_is_no_run(pod, container):
    marker = uuid.uuid4().hex
    made = pod(
        check(f"sh entry.sh; : {marker}") | {"entry.sh": f"sh -c 'sleep 100; : in-{marker}'"}
    )
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(made.run, container)
        wait_until(lambda: processes_with(f"in-{marker}"))
        (ours,) = wait_until(
            lambda: [each for each in docker.engine().containers() if marker in each["Command"]]
        )
        docker.engine().kill(ours)
        with pytest.raises(MachineFault, match="stopped"):
            running.result()


def test_an_answer_that_is_cut_short_is_no_run(pod, container, monkeypatch):
    def cut_short(sandbox):
        whole = b"".join(chunk for _, chunk in Attachment.output(sandbox))
        yield STDOUT, whole[:100]

    monkeypatch.setattr(ContainerSandbox, "output", cut_short)
    with pytest.raises(MachineFault, match="cut"):
        pod(check(PASS)).run(container)


def test_the_container_has_every_limit_in_its_transcript(container):
    with container.start(["sleep", "60"], {}, network=False) as sandbox:
        config = docker.engine().inspect_container(sandbox._container)["HostConfig"]
    assert config["NanoCpus"] == min(2, os.cpu_count()) * 10**9
    assert config["Memory"] == config["MemorySwap"] == 2**31
    assert (config["PidsLimit"], config["NetworkMode"]) == (512, "none")
    assert config["ReadonlyRootfs"]
    assert not config["Binds"]


def test_in_a_container_the_check_has_four_capabilities_and_the_entry_none(pod, container):
    show = "grep -E 'CapEff|NoNewPrivs' /proc/self/status"
    run = pod(check(f"id -u; {show}; as-entry {show}")).run(container)
    dac_override, kill, setgid, setuid = 1, 5, 6, 7
    allowed = sum(1 << bit for bit in (dac_override, kill, setgid, setuid))
    assert run.logs[0].text.split()[::2] == ["0", f"{allowed:016x}", "1", f"{0:016x}", "1"]


def test_in_the_local_runner_the_check_has_no_capability_and_leaves_no_zombie(pod, local):
    script = f"""grep -E 'Cap(Prm|Eff)|NoNewPrivs' /proc/self/status | cut -f 2; id -u; id -g
        cd /proc/1/ns; for space in *; do [ $space -ef /proc/self/ns/$space ] || echo $space; done
        (sleep 0.01 & echo $! >/tmp/orphan); while [ -e /proc/$(cat /tmp/orphan) ]; do :; done
        kill -KILL 1; {PASS}"""
    run = pod(check(script, timeoutSeconds=20)).run(local)
    assert run.logs[0].text.split() == ["0" * 16, "0" * 16, "1", "1000", "1000"]
    assert ending(run) == ("passed", "")


@pytest.mark.parametrize("name", ["bubblewrap", "shell"])
def test_a_local_sandbox_stopped_from_outside_is_no_run(local, name):
    with local.start(["sh", "-c", "echo; sleep 100"], {}, network=False) as sandbox:
        next(sandbox.output())
        {"bubblewrap": sandbox._spaces.bubblewrap, "shell": sandbox._process}[name].terminate()
        with pytest.raises(MachineFault, match=f"Signal {signal.SIGTERM}"):
            sandbox.wait()
