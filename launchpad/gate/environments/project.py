"""A commit's files, for reading the manifests among them."""

import json
import posixpath
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

from launchpad import limits
from launchpad.errors import Invalid, Refusal
from launchpad.gate.dependencies.recipe import MANIFEST_BYTES, refused
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files

LOCKS_FOLDER = ".launchpad/locks"
ONLY_REGISTRY = "Packages come from the operator's registry alone. Use a published one."


class Project:
    def __init__(self, repo: Repo, commit: str) -> None:
        self.repo, self.commit = repo, commit
        try:
            self.files = {file.path: file for file in list_files(repo, commit)}
        except Refusal as refusal:
            raise Invalid("bad_tree", refusal.message) from None
        self._texts: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.files

    def named(self, *patterns: str) -> list[str]:
        """List the files with one of these names, at any depth."""
        return [
            path
            for path in self.files
            if any(fnmatchcase(path.rpartition("/")[2], pattern) for pattern in patterns)
        ]

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if there is no such file. One link is followed."""
        text = self._content(path)
        if text and self.files[path].is_link:
            return self._content(joined(posixpath.dirname(path), text))
        return text

    def toml(self, path: str) -> dict[str, Any]:
        return self.parsed(path, tomllib.loads)

    def json(self, path: str) -> dict[str, Any]:
        return self.parsed(path, json.loads)

    def parsed(self, path: str, parse: Callable[[str], Any]) -> dict[str, Any]:
        with reading(path):
            return dict(parse(self.text(path)) or {}) if path in self else {}

    def _content(self, path: str) -> str:
        if path in self and path not in self._texts:
            if self.files[path].size > MANIFEST_BYTES:
                raise refused(f"{path} is over the limit of {MANIFEST_BYTES // limits.MIB} MiB.")
            content = self.repo.run("cat-file", "blob", self.files[path].blob)
            self._texts[path] = content.decode("utf-8-sig", errors="replace")
        return self._texts.get(path, "")


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Refuse a manifest that is malformed, or whose values have other types than they should."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise refused(f"{what} cannot be read: {error!s:.300}") from None


def joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))


def dig(document: Any, *keys: str) -> Any:
    """Return the value under these keys, or an empty table."""
    for key in keys:
        document = document.get(key, {}) if isinstance(document, dict) else {}
    return document
