"""Builds the viewer's static bundle: `python replay-viewer/bundle.py /absolute/folder`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SOURCES = Path(__file__).resolve().parent
PAGE = SOURCES / "page"

JS_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
JS_EXPORT = re.compile(r"^export ", re.MULTILINE)
CSS_IMPORT = re.compile(r'^@import "([\w-]+\.css)";\n', re.MULTILINE)


def build(folder: Path) -> None:
    """Build the bundle, and replace `folder` with it only once the build has worked."""
    with TemporaryDirectory() as scratch:
        bundle = Path(scratch, "bundle")
        bundle.mkdir()
        _compile_wasm(bundle / "viewer.wasm", cache=Path(scratch, "cache"))
        script = JS_EXPORT.sub("", _joined(PAGE / "script/main.js", JS_IMPORT, set()))
        (bundle / "viewer.js").write_text(f'"use strict";\n{{\n{script}}}\n', "utf-8")
        style = _joined(PAGE / "style/main.css", CSS_IMPORT, set())
        (bundle / "viewer.css").write_text(style, "utf-8")
        for name in ("index.html", "icon.svg"):
            shutil.copyfile(PAGE / name, bundle / name)
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(bundle, folder)


def _compile_wasm(target: Path, cache: Path) -> None:
    command = [sys.executable, "-m", "ziglang", "build-exe", str(SOURCES / "wasm/main.zig")]
    options = ["-target", "wasm32-freestanding", "-OReleaseSmall", "-fno-entry", "-rdynamic"]
    paths = ["--cache-dir", str(cache), f"-femit-bin={target}"]
    subprocess.run([*command, *options, *paths], check=True)
    target.chmod(0o644)


def _joined(file: Path, imports: re.Pattern[str], seen: set[Path]) -> str:
    """Return the file with its imports inlined, which saves the browser a request for each.

    The modules then share one scope, so their top-level names must differ.
    """
    if file in seen:
        return ""
    seen.add(file)
    source = file.read_text("utf-8")
    return imports.sub(lambda found: _joined(file.with_name(found[1]), imports, seen), source)


def main(arguments: list[str]) -> str | None:
    if len(arguments) != 1 or not Path(arguments[0]).is_absolute():
        return "Give one absolute folder. It will be replaced by the viewer's bundle."
    folder = Path(arguments[0]).resolve()
    if any(kept.is_relative_to(folder) for kept in (PAGE, Path.home(), Path.cwd())):
        return f"{folder} holds the sources, your home or the working folder. Give another."
    try:
        build(folder)
    except (OSError, subprocess.CalledProcessError) as error:
        return f"The viewer was not built: {error}"
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
