"""Real repositories for tests."""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from launchpad.git.bundles import make_bundle
from launchpad.git.worktree import Worktree

IDENTITY = {
    "GIT_AUTHOR_NAME": "Example",
    "GIT_AUTHOR_EMAIL": "example@example.com",
    "GIT_COMMITTER_NAME": "Example",
    "GIT_COMMITTER_EMAIL": "example@example.com",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}
TEMPORARY = tempfile.gettempdir()  # Read now, since some tests move it into their own folder.
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
IN_LFS = {".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "data.bin": POINTER}


def git(folder, *args, env=None):
    environment = os.environ | IDENTITY | (env or {})
    done = subprocess.run(["git", "-C", folder, *args], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


def commit(folder, files, message="Work", env=None):
    """Write `files` (path to text or bytes, or None to delete) and commit. Returns the id."""
    for path, content in files.items():
        target = folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            target.unlink()
        else:
            target.write_bytes(content if isinstance(content, bytes) else content.encode())
    git(folder, "add", "--all")
    alone = ["-c", "maintenance.auto=false"]  # Or each commit would start a second process.
    git(folder, *alone, "commit", "--quiet", "--allow-empty", "--message", message, env=env)
    return git(folder, "rev-parse", "HEAD")


def add_submodule(folder, path="lib"):
    """Commit a submodule's link alone, as a clone without --recursive has it."""
    (folder / path).mkdir()
    git(folder, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{path}")
    return commit(folder, {".gitmodules": f'[submodule "{path}"]\npath = {path}\nurl = ../gone\n'})


def make_repo(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--initial-branch=main", "--template=")
    commit(folder, files, "Start")
    return Worktree(folder)


def copy_of(repo, folder):
    """Return a copy of a repository that several tests share. The test may change the copy."""
    return Worktree(shutil.copytree(repo.path, folder, symlinks=True, dirs_exist_ok=True))


@cache
def shared_repo(*files):
    """Return a repository of these (path, content) pairs, and its bundle. Each is built once."""
    repo = make_repo(_shared_folder(), dict(files))
    return repo, make_bundle(repo, repo.resolve("HEAD"))


@cache
def shared_checkout(bundle):
    """Return a checkout of this bundle. Each is built once."""
    return Worktree.from_bundle(_shared_folder(), bundle)


def _shared_folder():
    folder = tempfile.mkdtemp(prefix="hotpod-shared-", dir=TEMPORARY)
    atexit.register(shutil.rmtree, folder)
    return Path(folder)
