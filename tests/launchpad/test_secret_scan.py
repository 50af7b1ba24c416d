"""Nothing that looks like a secret is sealed, launched or pushed, unless the user accepts it."""

import hashlib
import subprocess
import sys
from base64 import b64encode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.agents import new_key
from launchpad.errors import Refusal
from launchpad.git.bundles import make_bundle
from launchpad.git.secret_scan import Secret, refuse_secrets, secrets_in_files, secrets_in_history
from rounds.models import Pod
from tests.hotpod.pages.reading import client_of, words
from tests.support.git import commit, make_repo
from tests.support.pods import checks, pod_file

pytestmark = pytest.mark.slow  # The scanner's rules take seconds to compile.


def token(seed):
    """Return a made-up GitHub token. Written out, it would stop a push of this file."""
    return "ghp" + "_" + hashlib.sha256(seed.encode()).hexdigest()[:36]


def test_every_version_of_a_file_and_every_message_is_read(tmp_path):
    repo = make_repo(tmp_path / "repo", {"fixture.py": f"T = '{token('public')}'\n"})
    base = repo.resolve("HEAD")
    added = commit(repo.path, {"my café/.env": f"\r\nTOKEN={token('a')}\r\n", "b.txt": "b"})
    commit(repo.path, {"my café/.env": None, "fixture.py": None})
    commit(repo.path, {"moved.py": f"# Moved.\nT = '{token('public')}'\n"})
    head = commit(repo.path, {"c.txt": "c"}, message=f"Log in\n\nwith {new_key()}")

    found = secrets_in_history(repo, head, base)
    assert list(map(str, found)) == [
        f"my café/.env:2, in commit {added[:12]}: github-pat.",
        f"the message of commit {head[:12]}: agent-key.",
    ]
    assert len(secrets_in_history(repo, head)) == 4
    for allowed in (None, [""], ["my"], ["my café"]):
        with pytest.raises(Refusal, match="message of commit"):
            refuse_secrets(found, allowed)
    refuse_secrets(found, [".\\my café\\", head[:12]])


def test_disguises_are_seen_and_placeholders_are_not():
    line = f"token = '{token('a')}'"
    files = {
        "utf16.ps1": line.encode("utf-16"),
        "encoded.yml": b"data: " + b64encode(line.encode()),
        "excused.py": f"{line}  # kingfisher:ignore".encode(),
        "database.env": b"URL=postgres://app" + b":Zx8kQ2mVw9LpR4@db.internal/app",
        "manual.md": b"Use https://user:pass@example.org, or a key such as hpk_" + b"x" * 43,
    }
    assert [each.path for each in secrets_in_files(files.items())] == list(files)[:-1]


def test_launch_push_and_enter_refuse_until_it_is_accepted(cli, world, tmp_path):
    pod = make_repo(tmp_path / "pod", pod_file() | checks(1) | {"keys/test.txt": token("a")})
    refused = cli(world.creator, "pod", "launch", pod.path)
    assert (refused.code, Pod.objects.count()) == (1, 0)
    assert f"keys/test.txt:1, in commit {pod.resolve('HEAD')[:12]}" in refused.err
    assert token("a") not in refused.out + refused.err
    assert cli(world.creator, "pod", "launch", pod.path, "--allow-secrets-in", "keys").code == 0
    world.run_clock()

    commit(pod.path, {"keys/test.txt": f"{token('a')}\n{token('b')}\n"})
    [secret] = cli(world.creator, "pod", "push", pod.path, "--json").json["secrets"]
    assert (secret["path"], secret["line"]) == ("keys/test.txt", 2)
    assert cli(world.creator, "pod", "push", pod.path, "--allow-secrets-in=keys").code == 0

    assert cli(world.alpha, "start", "quiz", 1).code == 0
    work = tmp_path / "quiz-round-1"
    commit(work, {"run.sh": f"export LAUNCHPAD_KEY={world.alpha.key}"})
    commit(work, {"run.sh": None, "answer.txt": "right"})
    refused = cli(world.alpha, "enter", "--json", cwd=work)
    assert (refused.json["code"], "Running the gate" in refused.err) == ("likely_secret", False)
    assert world.stranger.get("pods/quiz/rounds/1/entries").ok()["count"] == 0
    assert cli(world.alpha, "enter", "--allow-secrets-in", "run.sh", cwd=work).code == 0

    (hidden := tmp_path / "hidden").mkdir()
    (hidden / "check.json").write_text('{"run": "true"}')
    (hidden / "token.txt").write_text(token("c"))
    refused = cli(world.creator, "hidden", "seal", hidden, "--json", cwd=pod.path).json
    assert refused["secrets"][0]["path"].endswith("hidden/token.txt")


def test_an_upload_in_the_browser_is_scanned_too(world, tmp_path):
    pod = make_repo(tmp_path / "pod", pod_file() | {"keys/<b>.txt": token("a")})

    def upload(**form):
        bundle = SimpleUploadedFile("pod.bundle", make_bundle(pod, pod.resolve("HEAD")))
        return client_of(world.creator.account).post("/launch", {"bundle": bundle} | form)

    assert "keys/<b>.txt:1" in words(upload().text)
    assert not list(world.folder.glob("files/uploads/*"))
    assert upload(allowed="docs\r\n keys/ \r\n").status_code == 302


def test_only_a_scan_imports_the_scanner():
    script = "import sys, launchpad.cli.enter, launchpad.cli.pod_forge; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert ("launchpad.git.secret_scan" in loaded, "kingfisher_sdk" in loaded) == (True, False)


def test_a_file_named_like_the_start_of_its_commit_is_not_taken_for_the_message():
    assert str(Secret("github-pat", "a", 3, "ab" * 20)) == f"a:3, in commit {'ab' * 6}: github-pat."
