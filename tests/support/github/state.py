"""What the stand-in knows: people, tokens and repositories."""

import secrets
import time
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from launchpad.git.repo import Repo
from tests.support.git import git

ids = count(1000)


@cache
def app_key():
    key = rsa.generate_private_key(65537, 2048)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return key.public_key(), pem.decode()


class Refused(Exception):
    def __init__(self, status, message, headers=None, **more):
        self.status, self.body, self.headers = status, {"message": message, **more}, headers or {}


@dataclass
class Person:
    login: str
    id: int = field(default_factory=lambda: next(ids))
    public_email: str | None = None


@dataclass
class Token:
    """A person's, with scopes; or an installation's, for one repository and for an hour."""

    person: Person | None = None
    scopes: tuple = ()
    installed_on: "Repository | None" = None
    is_fine_grained: bool = False  # It then has no scopes, and writes only to its owner's own.
    expires: float = float("inf")
    text: str = field(default_factory=lambda: f"ghs_1_{secrets.token_urlsafe(380)}.a.b")

    @property
    def is_live(self):
        return time.time() < self.expires


@dataclass
class Pull:
    number: int
    source: "Repository"
    branch: str
    base: str
    title: str
    body: str
    by_app: bool
    state: str = "open"
    merged: bool = False
    comments: list = field(default_factory=list)

    @property
    def head(self):
        return self.source.tip(self.branch)


@dataclass(eq=False)
class Repository:
    owner: Person
    name: str
    folder: Path
    id: int = field(default_factory=lambda: next(ids))
    private: bool = False
    archived: bool = False
    has_pull_requests: bool = True
    who_opens_pulls: str = "all"
    kilobytes: int = 1
    admins: list = field(default_factory=list)
    parent: "Repository | None" = None
    ready_at: float = 0
    has_app: bool = False
    actions_enabled: bool = True
    pulls: list = field(default_factory=list)
    runs: list = field(default_factory=list)
    pushes: list = field(default_factory=list)  # For each, whether Actions was on.

    @property
    def full_name(self):
        return f"{self.owner.login}/{self.name}"

    @property
    def branches(self):
        return git(self.folder, "for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def tip(self, branch="main"):
        return git(self.folder, "rev-parse", f"refs/heads/{branch}")

    def merge(self, branch, commit, message):
        merged = Repo(self.folder).attempt("merge-tree", "--write-tree", branch, commit)
        if merged.returncode:
            return None
        tree = merged.stdout.split()[0].decode()
        head = git(
            self.folder, "commit-tree", tree, "-p", self.tip(branch), "-p", commit, "-m", message
        )
        git(self.folder, "update-ref", f"refs/heads/{branch}", head)
        return head
