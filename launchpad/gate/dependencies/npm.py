"""npm packages: those of the lockfile, from the operator's registry and nowhere else."""

import json
import re
from typing import Any

from launchpad.gate.archives import Member
from launchpad.gate.dependencies.recipe import PACKAGES, Manifests, Recipe, refused
from launchpad.gate.sandbox import inside_file

KINDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
RESOLVING = (*KINDS, "peerDependenciesMeta", "overrides")

_NAME = r"(?:@\w[\w.~-]*/)?\w[\w.~-]*"
_PLACE = re.compile(rf"(?:node_modules/{_NAME}/)*node_modules/({_NAME})", re.ASCII)
_PACKAGE = re.compile(rf"(?=.{{,300}}$){_NAME}@\d[\w.+-]*", re.ASCII)
_RANGE = re.compile(rf"(?:npm:{_NAME}@?)?(?!\.)[\w .*^~<>=|+-]*(?<!\.tgz)", re.ASCII)
_TARBALL = re.compile(r"https?://\S+/-/\S+\.tgz")
_ERROR_CODE = re.compile(r"^npm (?:error|ERR!) code (\w+)", re.MULTILINE)
_NO_SUCH_PACKAGE = re.compile(r"E4(00|04|05|10|14)|EJSONPARSE|ENOENT|ENOSPC|TAR_\w+|Z_\w+")

ONLY_REGISTRY = "Git, file, link, URL and workspace dependencies are refused: use published ones."
RELOCK = "Run `npm install` with npm 7 or later, and commit package-lock.json."


def npm_recipe(manifests: Manifests) -> Recipe | None:
    if not (found := manifests.read("package.json")):
        return None
    name = "package.json"
    try:
        manifest = _manifest(json.loads(found[1]))
        if not any(manifest.get(kind) for kind in KINDS):
            return None
        if not (found := manifests.read("npm-shrinkwrap.json", "package-lock.json")):
            raise refused("package.json has dependencies, but there is no lockfile.", RELOCK)
        name = found[0]
        lock = _lock(json.loads(found[1])["packages"], manifest)
        documents = {"package.json": manifest, "package-lock.json": lock}
        files = [Member(path, json.dumps(value).encode()) for path, value in documents.items()]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise refused(f"{name} cannot be read ({error!r:.200}).", RELOCK) from None
    files.append(Member("tarballs.cjs", inside_file("tarballs.cjs")))
    script = inside_file("install-npm.sh").decode()
    return Recipe("npm", "node_modules", script, files, _blames_registry)


def _manifest(package: Any) -> dict[str, Any]:
    if package.get("workspaces"):
        raise refused("package.json has workspaces.", ONLY_REGISTRY)
    for kind in KINDS:
        for name, wanted in (package.get(kind) or {}).items():
            if len(wanted) > 1000 or not _RANGE.fullmatch(wanted):
                raise refused(
                    f"package.json takes {name!r:.99} from {wanted!r:.99}.", ONLY_REGISTRY
                )
    return {key: package[key] for key in RESOLVING if package.get(key)}


def _lock(packages: Any, manifest: dict[str, Any]) -> dict[str, Any]:
    if len(packages) > PACKAGES:
        raise refused(f"The lockfile is over the limit of {PACKAGES:,} packages.")
    locked = {place: _package(place, package) for place, package in packages.items() if place}
    return {"lockfileVersion": 3, "packages": {"": manifest} | locked}


def _package(place: str, package: Any) -> dict[str, Any]:
    """Rewrite a locked package. Its address becomes a path on the operator's registry."""
    placed, source = _PLACE.fullmatch(place), package.get("resolved")
    if not placed or package.get("link") or (source and not _TARBALL.fullmatch(source[:1000])):
        raise refused(f"The lockfile's {place!r:.99} is not from a registry.", ONLY_REGISTRY)
    kept = {key: package[key] for key in package if key not in ("resolved", "hasShrinkwrap")}
    if package.get("inBundle") and not package.get("integrity"):
        return kept
    name, version = package.get("name", placed[1]), package.get("version")
    if not _PACKAGE.fullmatch(f"{name}@{version}") or not package.get("integrity"):
        raise refused(f"The lockfile's {place!r:.99} has no version or no integrity hash.", RELOCK)
    return kept | {"resolved": f"{name}/-/{name.rpartition('/')[2]}-{version}.tgz"}


def _blames_registry(log: str) -> bool:
    code = _ERROR_CODE.search(log)
    return not (code and _NO_SUCH_PACKAGE.fullmatch(code[1]))
