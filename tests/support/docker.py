"""The private Docker Engine that ./dev starts, and an image made of this machine's programs."""

import ctypes
import fcntl
import os
import re
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import docker

from launchpad.gate.runners.machine import find_machine
from tests.support.machine import unavailable
from tests.support.tiers import only_in_slow_tests

PROGRAMS = """sh bash cat chmod cp dd echo env find grep head id ln ls mkdir mkfifo mv nproc rm
setpriv setsid sleep stat tar taskset tee timeout touch tr true truncate false wc xargs yes"""
FOLDERS = ["/usr/lib/chromium", "/etc/fonts", "/usr/share/fonts/truetype/dejavu"]
# Chromium and native npm packages load these only once they run.
LOADED_LATER = [
    "libsoftokn3.so",
    "libfreeblpriv3.so",
    "libnssckbi.so",
    "librt.so.1",
    "libutil.so.1",
]
STARTUP_SECONDS = 120
CLONE_NEWNET, SIOCSIFFLAGS, IFF_UP = 0x40000000, 0x8914, 1


def _folder():
    only_in_slow_tests("Docker")
    if not os.environ.get("HOTPOD_TEST_DOCKER"):
        unavailable("needs the Docker Engine that `./dev test --all` starts, as root")
    return Path(os.environ["HOTPOD_TEST_DOCKER"])


def engine_address():
    return f"unix://{_folder()}/socket"


@cache
def engine():
    for _ in range(STARTUP_SECONDS * 10):
        try:
            return docker.APIClient(engine_address(), timeout=300)
        except docker.errors.DockerException:
            log = (_folder() / "log").read_text()
            if "failed to start daemon" in log:
                break
            time.sleep(0.1)
    return unavailable(f"the Docker Engine did not start: {log[-500:]}")


@cache
def runner_image():
    """Its id, which is a runner's name. The first process to ask builds it."""
    api = engine()
    with (_folder() / "image").open("a+") as note:
        fcntl.flock(note, fcntl.LOCK_EX)
        note.seek(0)
        if not (image := note.read()):
            note.write(image := _import_image(api))
    return image


def _import_image(api):
    machine = find_machine().programs
    python = Path("/usr/bin/python3").resolve()
    programs = _shell_programs()
    folders = [Path("/usr/lib", python.name), *filter(Path.exists, map(Path, FOLDERS))]
    loaded = [path for name in LOADED_LATER for path in Path("/usr/lib").glob(f"*/{name}")]
    binaries = [*programs, python, machine["node"], *loaded, *folders[0].glob("lib-dynload/*.so")]
    binaries += Path("/usr/lib/chromium").glob("chrom*[mr]")
    # Debian's own Node keeps parts of itself, and of npm, in this.
    folders += [machine["npm"].parents[1], *filter(os.path.exists, ["/usr/share/nodejs"])]
    named = {"python3": python, "node": machine["node"], "npm": machine["npm"]}
    return _import(api, _folder(), binaries, folders, named)


def import_shell_image(api, scratch):
    """Make the smallest image that the gate can run in."""
    return _import(api, scratch, _shell_programs(), [], {})


def _shell_programs():
    return [Path(shutil.which(name, path="/usr/bin:/bin")) for name in PROGRAMS.split()]


def _import(api, scratch, binaries, folders, named):
    linked = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    libraries = set(re.findall(r"\s(/\S+) \(0x", linked))
    links = Path(tempfile.mkdtemp(dir=scratch))
    (links / "usr/local/bin").mkdir(parents=True)
    for name, path in named.items():
        (links / "usr/local/bin" / name).symlink_to(path)
    (links / "bin").symlink_to("usr/bin")
    paths = {*map(str, [*binaries, *folders]), *libraries}
    archive = scratch / "image.tar"
    left_out = ["--exclude=config-3*", "--exclude=locales/[!e]*", "--exclude=libVk*"]
    packing = ["tar", "-c", "--dereference", "--ignore-failed-read", "-f", archive, *left_out]
    outermost = [path for path in paths if paths.isdisjoint(map(str, Path(path).parents))]
    subprocess.run([*packing, *sorted(outermost)], check=True, capture_output=True)
    subprocess.run(["tar", "-r", "-f", archive, "-C", links, "usr/local/bin", "bin"], check=True)
    path = "ENV PATH=/usr/local/bin:/usr/bin:/bin"
    said = api.import_image_from_file(str(archive), changes=[path])
    archive.unlink()
    return re.search(r"sha256:[0-9a-f]{64}", said)[0]


def listen_beside_engine(folder=None):
    """A socket on the loopback of the engine's own network namespace."""
    return beside_engine(lambda: socket.create_server(("127.0.0.1", 0)), folder)


def beside_engine(function, folder=None):
    """Call a function in the network namespace of the engine, or of the one in `folder`."""
    if folder is None:
        engine()
        folder = _folder()
    network = Path("/proc", (folder / "pid").read_text().strip(), "ns/net")

    def call():  # In a thread of its own, since joining a namespace moves only that thread.
        with network.open() as space:
            assert ctypes.CDLL(None).setns(space.fileno(), CLONE_NEWNET) == 0
        with socket.socket() as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        return function()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(call).result()
