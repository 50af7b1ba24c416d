import subprocess
import sys
import zipfile

import pytest

from launchpad.cogolf.viewer import MEDIA_TYPES, viewer_file
from tests.support.machine import ROOT

SCRIPT = ROOT / "tools" / "build_replay_viewer.sh"


@pytest.mark.slow
def test_the_script_recreates_its_folder_with_the_installed_bundle(tmp_path):
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist" / "stale.js").touch()
    subprocess.run([SCRIPT, tmp_path / "dist"], check=True, cwd=tmp_path)
    built = {file.name: file.read_bytes() for file in (tmp_path / "dist").iterdir()}
    assert built.keys() == MEDIA_TYPES.keys()
    stale = [name for name in built if built[name] != viewer_file(name)]
    assert stale == [], "The sources have changed: `./dev setup` builds them."


@pytest.mark.parametrize("folder", ["dist", "{here}"], ids=["relative", "working folder"])
def test_the_script_refuses_a_folder_that_it_should_not_replace(tmp_path, folder):
    (tmp_path / "kept").touch()
    command = [SCRIPT, folder.format(here=tmp_path)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "folder" in done.stderr.lower()
    assert [file.name for file in tmp_path.iterdir()] == ["kept"]


@pytest.mark.slow
def test_a_wheel_built_from_the_tracked_files_alone_has_the_viewer(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
    assert [name for name in tracked if name.endswith(".wasm")] == []
    for name in filter(lambda name: (ROOT / name).is_file(), tracked):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel"]
    subprocess.run(build, cwd=tmp_path, check=True)
    with zipfile.ZipFile(next((tmp_path / "dist").iterdir())) as wheel:
        files = {name: wheel.read(f"launchpad/cogolf/viewer_bundle/{name}") for name in MEDIA_TYPES}
    assert files["viewer.wasm"].startswith(b"\0asm")
