"""Input past each limit, sent to a site that has too little memory to unpack it."""

import hashlib
import http.client
import struct
import zlib
from functools import cache

import pytest

from hotpod.config.processes import HOTPOD
from launchpad import limits
from launchpad.git.bundles import SIGNATURE, make_bundle
from tests.support.deployment import deployment
from tests.support.git import git, make_repo
from tests.support.pods import pod_file
from tests.support.remote import RemoteWorld

pytestmark = pytest.mark.slow

MEMORY_CAP = 400 * limits.MIB
BLOB, DELTA = 3, 7


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with deployment() as site:
        serve = [*HOTPOD, "serve", f"--port={site.port}", "--processes=1"]
        site.spawn("web", "prlimit", f"--data={MEMORY_CAP}", *serve, REDIS_URL="")
        site.world = RemoteWorld(tmp_path_factory.mktemp("limits"), site.url, site.hotpod, [])
        site.world.launch()
        yield site
        assert site.log.read_text() == ""


def refusal_of(site, bundle):
    return site.world.creator.post("pods", bundle).refused("too_large")["detail"]


def number(value):
    low, rest = value & 127, value >> 7
    return bytes([low | 128]) + number(rest) if rest else bytes([low])


@cache
def packed(kind, content, base=b""):
    size = len(content)
    return number(size >> 4 << 7 | kind << 4 | size & 15) + base + zlib.compress(content, 1)


def bundle_of(*objects, count=None):
    pack = struct.pack(">4sII", b"PACK", 2, count or len(objects)) + b"".join(objects)
    return SIGNATURE + b"0" * 40 + b" HEAD\n\n" + pack + hashlib.sha1(pack).digest()


def copies_of(base, times):
    """A delta, a byte long for each 64 KiB that it stands for."""
    name = hashlib.sha1(b"blob %d\0%s" % (len(base), base)).digest()
    return packed(DELTA, number(len(base)) + number(times * len(base)) + b"\x80" * times, name)


@pytest.mark.parametrize(
    ("method", "path", "limit"),
    [
        ("PUT", f"/api/v1/pods/quiz/rounds/1/seal?commitment={'0' * 64}", "25 MiB"),
        ("PUT", "/api/v1/pods/quiz/rounds/1/reveal", "25 MiB"),
        ("PUT", "/api/v1/pods/quiz/repository", "100 MiB"),
        ("PUT", "/api/v1/me/affiliation", "2 MiB"),
        ("POST", "/api/v1/replays", "8 MiB"),
        ("POST", "/replays/upload", "100 MiB"),
    ],
)
def test_a_body_is_refused_by_its_length_before_any_of_it_is_sent(site, method, path, limit):
    kind = "application/octet-stream" if "api" in path else "multipart/form-data; boundary=x"
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
    key = f"Bearer {site.world.creator.key}"
    headers = {"Authorization": key, "Content-Type": kind, "Content-Length": str(10**11)}
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    assert (response.status, limit in response.read().decode()) == (413, True)
    connection.close()


def test_compressed_bombs_in_a_bundle(site):
    zeros = bytes(64 * limits.KIB)
    base = packed(BLOB, zeros)
    assert "100 MiB" in refusal_of(site, bundle_of(packed(BLOB, bytes(limits.FILE_BYTES + 1))))
    assert "100 MiB" in refusal_of(site, bundle_of(base, copies_of(zeros, 1_000_000)))
    assert "1024 MiB" in refusal_of(site, bundle_of(base, *[copies_of(zeros, 1000)] * 10_000))
    assert "1,000,000 objects" in refusal_of(site, bundle_of(count=2**31))


def test_an_object_that_understates_its_size(site):
    understated = number(BLOB << 4 | 1) + zlib.compress(bytes(50 * limits.MIB), 1)
    site.world.creator.post("pods", bundle_of(understated)).refused("bad_bundle")


@pytest.mark.parametrize(("file_size", "limit"), [(1, "50,000 files"), (limits.MIB, "500 MiB")])
def test_a_few_trees_that_name_billions_of_files(site, tmp_path, file_size, limit):
    repo = make_repo(tmp_path, pod_file() | {"file": bytes(file_size)})
    inner = f"100644 blob {git(tmp_path, 'rev-parse', 'HEAD:file')}"
    for _ in range(10):
        listing = "".join(f"{inner}\t{name}\n" for name in range(10))
        inner = f"040000 tree {repo.run('mktree', stdin=listing.encode()).decode().strip()}"
    top = f"{git(tmp_path, 'ls-tree', 'HEAD')}\n{inner}\tmany\n"
    tree = repo.run("mktree", stdin=top.encode()).decode().strip()
    assert limit in refusal_of(site, make_bundle(repo, git(tmp_path, "commit-tree", tree, "-m.")))


@pytest.mark.parametrize(
    ("files", "limit"),
    [
        (pod_file(brief="x" * limits.POD_FILE_BYTES), "256 KiB"),
        (pod_file(prizes=[1] * 101), "100"),
    ],
    ids=["size", "rounds"],
)
def test_a_pod_file(site, tmp_path, files, limit):
    repo = make_repo(tmp_path, files)
    reply = site.world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")))
    assert (reply.status in (413, 422), limit in reply.json["detail"]) == (True, True)


def test_documents(site):
    creator = site.world.creator
    brief = {"title": "More", "prize": 1, "text": "More.", "criteria": ["Good"] * 21}
    assert "20" in creator.post("pods/quiz/rounds", brief).json["detail"]
    wordy = creator.post("pods/quiz/announcements", {"text": "x" * 20_001})
    assert "20000" in wordy.json["detail"].replace(",", "")
    assert "64" in creator.post("replays", b"[" * 4_000_000).json["detail"]
    assert creator.put("me/affiliation", b"[" * 2_000_000).status == 422
