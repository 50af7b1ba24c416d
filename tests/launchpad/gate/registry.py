"""An npm registry and a Python index, on loopback."""

import base64
import hashlib
import io
import json
import tarfile
import threading
import zipfile
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution

from launchpad.gate.archives import Member, archive_of
from tests.support.machine import ROOT, unavailable

PYTEST = ["pytest", "pluggy", "iniconfig", "packaging", "pygments"]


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

    def npm_package(self, name, files, **fields):
        """Publish version 1.0.0. Returns its part of a lockfile."""
        files = {"package.json": json.dumps({"name": name, "version": "1.0.0", **fields})} | files
        packed = archive_of(
            Member(f"package/{path}", text.encode()) for path, text in files.items()
        )
        return {"version": "1.0.0", "integrity": self._tarball(name, "1.0.0", packed)}

    def _tarball(self, name, version, content):
        self.pages[f"/{name}/-/{name.rpartition('/')[2]}-{version}.tgz"] = content
        return "sha512-" + base64.b64encode(hashlib.sha512(content).digest()).decode()

    def real_npm_packages(self):
        """Publish Vite, vitest and playwright-core. Returns the files that depend on them."""
        if not (ROOT / "tests/node_modules/vitest").exists():
            unavailable("needs the npm packages that `./dev setup` installs")
        locked = json.loads((ROOT / "tests/package-lock.json").read_text())["packages"]
        wanted = {name: locked[""]["dependencies"][name] for name in ("vitest", "playwright-core")}
        del locked[""]
        for place, package in locked.items():
            if (ROOT / "tests" / place).exists():
                name = place.rpartition("node_modules/")[2]
                package["integrity"] = self._tarball(name, package["version"], _repacked(place))
        manifest = {"type": "module", "devDependencies": wanted}
        lock = {"lockfileVersion": 3, "packages": {"": manifest} | locked}
        return {"package.json": json.dumps(manifest), "package-lock.json": json.dumps(lock)}

    def wheel(self, name, files, version="1.0"):
        """Publish it. Returns its line in a requirements file."""
        info = f"{name}-{version}.dist-info"
        files = files | {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as wheel:
            for path, content in files.items():
                wheel.writestr(zipfile.ZipInfo(path), content)
        return self.python_file(name, version, "-py3-none-any.whl", packed.getvalue())

    def python_file(self, name, version, ending, content):
        file = f"{name}-{version}{ending}"
        self.pages[f"/files/{file}"] = content
        self.pages[f"/simple/{name}/"] = f'<a href="/files/{file}">{file}</a>'.encode()
        return f"{name}=={version} \\\n    --hash=sha256:{hashlib.sha256(content).hexdigest()}\n"

    def real_pytest(self):
        lines = []
        for name in PYTEST:
            installed = distribution(name)
            sources = [path for path in installed.files if path.suffix == ".py"]
            files = {str(path): path.read_binary() for path in sources}
            lines.append(self.wheel(name, files, installed.version))
        return "".join(lines)


@cache
def _repacked(place):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path in (ROOT / "tests" / place).iterdir():
            if path.name != "node_modules":
                archive.add(path, f"package/{path.name}")
    return packed.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        page = self.server.pages.get(self.path, 404)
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
