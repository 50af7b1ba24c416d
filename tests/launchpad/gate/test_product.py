import io
import os
import re
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from launchpad.errors import Invalid
from launchpad.gate.product import run_product
from tests.launchpad.gate.pods import PASS, check, processes_with
from tests.support import docker

JUDGE = """
import sys
from pathlib import Path
from launchpad.gate.product import run_product
from launchpad.gate.runners import open_runner
from launchpad.git.repo import Repo
folder, runner, *command = sys.argv[1:]
try:
    run_product(
        Repo(Path(folder)), base="HEAD", commit="HEAD", runner=open_runner(runner),
        command=command, port=8000, on_listening=lambda url: print(url, flush=True),
    )
except KeyboardInterrupt:
    sys.exit(130)
"""
SERVER = """
import http.server, socket, sys
class Page(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Reaches-Out", socket.socket().connect_ex(("127.0.0.1", int(sys.argv[1]))) == 0)
        self.end_headers()
        self.wfile.write(body)
http.server.ThreadingHTTPServer(("127.0.0.1", 8000), Page).serve_forever()
"""  # noqa: E501


@pytest.fixture
def product(pod, monkeypatch):
    def run(runner, files, *command, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        made = pod(check(PASS))
        commit = made.enter(files)
        return run_product(
            made.repo, base=made.base, commit=commit, runner=runner, command=list(command)
        )

    return run


def test_it_has_input_output_and_an_exit_code_but_not_the_terminal(product, runner, capsys):
    script = r"id -u; wc -c; printf '\033]0;title\007é'; echo warning >&2; exit 7"
    assert product(runner, {"run.sh": script}, "sh", "run.sh", typed=b"0\n" * 100_000) == 7
    assert tuple(capsys.readouterr()) == ("1000\n200000\n\ufffd]0;title\ufffdé", "warning\n")


def test_it_need_not_read_its_input(product, runner):
    assert product(runner, {}, "true", typed=b"x" * 1_000_000) == 0


def test_python_finds_a_package_under_src(product, runner, capsys):
    assert product(runner, {"src/sums/__main__.py": "print(3)"}, "python3", "-m", "sums") == 0
    assert capsys.readouterr().out == "3\n"


@pytest.mark.slow
def test_it_has_its_dependencies(product, local, registry, capsys):
    files = {"requirements.txt": registry.wheel("own", {"own.py": "print('installed')"})}
    assert product(local, files, "python3", "-m", "own") == 0
    assert capsys.readouterr().out == "installed\n"
    with pytest.raises(Invalid, match="NAME==VERSION"):
        product(local, {"requirements.txt": "own"}, "true")


@pytest.mark.slow
def test_a_port_reaches_the_judge_and_ctrl_c_leaves_nothing(pod, runner, registry, tmp_path):
    marker = uuid.uuid4().hex
    made = pod(check(PASS) | {"server.py": SERVER})
    command = ["python3", "server.py", str(registry.port), marker]
    with subprocess.Popen(
        [sys.executable, "-c", JUDGE, made.repo.path, runner.name, *command],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as judge:
        try:
            named = judge.stdout.readline().strip()
            url, own_name = re.subn(r"entry-\w+\.localhost", "127.0.0.1", named)
            assert own_name
            bodies = [os.urandom(300_000) for _ in range(3)]
            with httpx.Client(timeout=60) as client, ThreadPoolExecutor() as pool:
                answers = list(pool.map(lambda body: client.post(url, content=body), bodies))
        finally:
            judge.send_signal(signal.SIGINT)
        assert judge.wait(60) == 130
    assert [answer.content for answer in answers] == bodies
    assert {answer.headers["Reaches-Out"] for answer in answers} == {"False"}
    assert processes_with(marker) == []
    if runner.name != "local":
        assert marker not in str(docker.engine().containers(all=True))
