"""An npm registry, a Python index, a Go proxy and a Cargo index, on loopback."""

import base64
import gzip
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from urllib.parse import unquote

from launchpad.gate.archives import Member, archive_of
from tests.support.machine import ROOT, unavailable

PYTEST = ["pytest", "pluggy", "iniconfig", "packaging", "pygments"]
HATCHLING = ["hatchling", "editables", "pathspec", "trove-classifiers", "tomlkit"]


class Registry(ThreadingHTTPServer):
    def __init__(self, listening):
        super().__init__(listening.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listening
        self.port = listening.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.pages = {}  # A path, to its content or to an error status.
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def npm_package(self, name, files, version="1.0.0", **fields):
        """Publish it. Returns its part of a lockfile."""
        manifest = {"name": name, "version": version, **fields}
        packed = _tar("package", {"package.json": json.dumps(manifest)} | files)
        return {"version": version, "integrity": self._tarball(manifest, packed)}

    def _tarball(self, manifest, content):
        name, version = manifest["name"], manifest["version"]
        path = f"/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"
        content = self.pages.get(path, content)  # A lock can have one version in two places.
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(content).digest()).decode()
        dist = {"tarball": self.url + path, "integrity": integrity}
        versions = json.loads(self.pages.get(f"/{name}", ["{}"])[0]).get("versions", {})
        versions[version] = manifest | {"dist": dist}
        listing = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        self.pages |= {
            path: content,
            f"/{name}": (json.dumps(listing).encode(), "application/json"),
        }
        return integrity

    def real_npm(self, *names):
        """Publish these installed packages and all they need. Returns their part of a lockfile."""
        if not (ROOT / "tests/node_modules/vitest").exists():
            unavailable("needs the npm packages that `./dev setup` installs")
        locked = json.loads((ROOT / "tests/package-lock.json").read_text())["packages"]
        found, waiting = {}, [f"node_modules/{name}" for name in names]
        while waiting:
            if (place := waiting.pop()) in found:
                continue
            package = found[place] = locked[place]
            for name in package.get("dependencies", {}) | package.get("optionalDependencies", {}):
                around = [place[:end] for end in range(len(place), -1, -1)]
                places = (f"{each}/node_modules/{name}".lstrip("/") for each in around)
                waiting.append(next(each for each in places if each in locked))
            if (ROOT / "tests" / place).exists():
                manifest = json.loads((ROOT / "tests" / place / "package.json").read_text())
                package["integrity"] = self._tarball(manifest, _repacked(place))
        return dict(sorted(found.items()))

    def real_npm_packages(self, *names, **fields):
        """Publish them, by default vitest and playwright-core. Returns files that need them."""
        locked = self.real_npm(*(names := names or ("vitest", "playwright-core")))
        wanted = {name: locked[f"node_modules/{name}"]["version"] for name in names}
        manifest = {"type": "module", "devDependencies": wanted} | fields
        lock = {"lockfileVersion": 3, "packages": {"": {"devDependencies": wanted}} | locked}
        return {"package.json": json.dumps(manifest), "package-lock.json": json.dumps(lock)}

    def wheel(self, name, files, version="1.0", requires=(), entry_points=""):
        """Publish it. Returns its line in a requirements file."""
        packed = wheel_of(name, files, version, requires, entry_points)
        return self.python_file(name, version, "-py3-none-any.whl", packed)

    def source_package(self, name, files, version="1.0"):
        return self.python_file(name, version, ".tar.gz", _tar(f"{name}-{version}", files))

    def python_file(self, name, version, ending, content):
        file, page = f"{name.replace('-', '_')}-{version}{ending}", f"/simple/{name}/"
        digest = hashlib.sha256(content).hexdigest()
        link = f'<a href="/files/{file}#sha256={digest}">{file}</a>\n'.encode()
        self.pages |= {f"/files/{file}": content, page: self.pages.get(page, b"") + link}
        return f"{name}=={version} \\\n    --hash=sha256:{digest}\n"

    def real_python(self, *names):
        """Publish these installed packages. Returns a requirements file for them."""
        ending = "-py3-none-any.whl"
        return "".join(
            self.python_file(name, distribution(name).version, ending, _rebuilt(name))
            for name in names
        )

    def real_pytest(self):
        return self.real_python(*PYTEST)

    def go_module(self, path, files, version="v1.0.0"):
        """Publish it. Returns its lines in go.sum."""
        files = {"go.mod": f"module {path}\n"} | files
        inside = {f"{path}@{version}/{name}": text for name, text in files.items()}
        self.pages |= {
            f"/{path}/@v/{version}.info": json.dumps({"Version": version}).encode(),
            f"/{path}/@v/{version}.mod": files["go.mod"].encode(),
            f"/{path}/@v/{version}.zip": _zip(inside),
        }
        own = _go_hash({"go.mod": files["go.mod"]})
        return f"{path} {version} {_go_hash(inside)}\n{path} {version}/go.mod {own}\n"

    def crate(self, name, files):
        """Publish version 1.0.0. The name has at least four letters."""
        manifest = f'[package]\nname = "{name}"\nversion = "1.0.0"\n'
        packed = _tar(f"{name}-1.0.0", {"Cargo.toml": manifest} | files)
        listing = {"name": name, "vers": "1.0.0", "deps": [], "features": {}, "yanked": False}
        listing["cksum"] = hashlib.sha256(packed).hexdigest()
        self.pages |= {
            "/index/config.json": json.dumps({"dl": f"{self.url}/crates"}).encode(),
            f"/index/{name[:2]}/{name[2:4]}/{name}": json.dumps(listing).encode(),
            f"/crates/{name}/1.0.0/download": packed,
        }


def wheel_of(name, files, version="1.0", requires=(), entry_points=""):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = files | {
        f"{info}/METADATA": "\n".join([*metadata, *(f"Requires-Dist: {r}" for r in requires), ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": entry_points,
    }
    record = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    return _zip(files | {f"{info}/RECORD": record})


def _zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, content)
    return packed.getvalue()


def _tar(folder, files):
    members = (Member(f"{folder}/{path}", text.encode()) for path, text in files.items())
    return gzip.compress(archive_of(members), mtime=0)


def _go_hash(files):
    lines = (f"{hashlib.sha256(files[p].encode()).hexdigest()}  {p}\n" for p in sorted(files))
    return "h1:" + base64.b64encode(hashlib.sha256("".join(lines).encode()).digest()).decode()


@cache
def _rebuilt(name):
    installed = distribution(name)
    kept = [path for path in installed.files if path.suffix == ".py"]
    files = {str(path): path.read_binary() for path in kept}
    if name == "uv":
        program = next(path for path in installed.files if path.name == "uv")
        files[f"uv-{installed.version}.data/scripts/uv"] = program.read_binary()
    entry_points = installed.read_text("entry_points.txt") or ""
    return wheel_of(name, files, installed.version, installed.requires or (), entry_points)


@cache
def _repacked(place):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path in (ROOT / "tests" / place).iterdir():
            if path.name != "node_modules":
                archive.add(path, f"package/{path.name}")
    return gzip.compress(packed.getvalue(), compresslevel=1, mtime=0)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(unquote(self.path), 404)
        if isinstance(page, int):
            self.send_error(page)
            return
        content, kind, *status = page if isinstance(page, tuple) else (page, "text/html")
        self.send_response(*status or [200])
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


def npm_files(packages, **fields):
    """A package.json that depends on `packages`, and its lockfile."""
    manifest = {"dependencies": dict.fromkeys(packages, "1.0.0"), **fields}
    locked = {f"node_modules/{name}": package for name, package in packages.items()}
    lock = {"lockfileVersion": 3, "packages": {"": manifest} | locked}
    return {"package.json": json.dumps(manifest), "package-lock.json": json.dumps(lock)}
