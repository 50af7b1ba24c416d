"""Presets, with shell scripts in the agents' places.

recorded/ holds extracts of what the real programs wrote in tools/preset_trial."""

from pathlib import Path

import pytest

from hotpod.race.agents import reports
from hotpod.race.agents.presets import PRESETS
from tests.launchpad.gate.pods import local  # noqa: F401

pytestmark = pytest.mark.usefixtures("local")
RECORDED = Path(__file__).with_name("recorded")
USED = {
    "claude": (7700, pytest.approx(0.0315)),
    "codex": (7700, None),
    "gemini": (7700, None),
    "aider": (3300, pytest.approx(0.0105)),
    "mini-swe-agent": (7700, pytest.approx(0.0245)),
}


@pytest.fixture(autouse=True)
def own_home(programs, monkeypatch, tmp_path):
    programs("socat", "")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("GEMINI_CLI_HOME", raising=False)


def replay(folder):
    return f"""cat '{folder}/output.txt'
    for each; do
      case $each in --output=*|--analytics-log=*) cat '{folder}/report.jsonl' >"${{each#*=}}"; esac
    done"""


@pytest.mark.parametrize("name", PRESETS)
def test_tokens_and_cost_are_read(enter, programs, name):
    programs(name, replay(RECORDED / name / "works"))
    run = enter().run(name)
    assert (run.ending, run.tokens, run.cost_usd) == ("finished", *USED[name])


@pytest.mark.parametrize("name", PRESETS)
def test_a_reported_error_is_a_crash_even_with_exit_code_0(enter, programs, name):
    programs(name, replay(RECORDED / name / "no-credit"))
    run = enter().run(name)
    assert run.ending == "crashed"
    assert "Your credit has run out." in run.detail


@pytest.mark.parametrize("name", PRESETS)
def test_without_a_result_the_last_line_is_the_cause(enter, programs, name):
    programs(name, """echo Please sign in.; echo '{"type": "res'; exit 41""")
    run = enter().run(name)
    assert (run.detail, run.tokens) == ("It exited with code 41. Please sign in.", None)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_gets_its_model_the_task_and_the_instructions(enter, programs, name):
    programs(name, 'echo "$@"; cat; cat ../task.txt ../m.yaml')
    entrant = enter()
    entrant.run(f"{name}:a/b=c", "Double-it.")
    assert "--model=a/b=c" in entrant.log
    assert entrant.log.index("Double-it.") < entrant.log.index("`hotpod-gate`")
    for unsafe in ("yolo", "danger", "bypass", "skip-trust"):
        assert unsafe not in entrant.log


@pytest.mark.parametrize("name", ["claude", "codex", "mini-swe-agent"])
def test_a_program_outside_the_sandbox_does_not_search_the_copy(enter, programs, name):
    programs(name, "echo $PATH")
    entrant = enter()
    entrant.run(name)
    assert "/programs:" in entrant.log
    assert str(entrant.copy.root) not in entrant.log


@pytest.mark.parametrize("name", ["aider", "gemini"])
def test_an_agent_confined_from_outside_writes_only_to_its_copy(enter, programs, checkout, name):
    programs(name, f"touch done {checkout}/escaped ~/escaped ../bin/escaped; hotpod-gate")
    entrant = enter()
    entrant.run(name)
    assert entrant.log.count("Read-only file system") == 3
    assert "The gate saw ['done']." in entrant.log


@pytest.mark.parametrize("name", ["aider", "gemini"])
def test_an_agent_confined_from_outside_reads_no_hidden_test_checkout_or_rival(
    enter, programs, checkout, tmp_path, monkeypatch, name
):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    entrant, rival = enter(), enter()
    files = [tmp_path / "test_hidden.py", checkout / "notes", rival.copy.path / "answer"]
    for file in files:
        file.write_text("not for it\n")
    (tmp_path / "other").write_text("the rest of the home\n")
    programs(name, f"cat {' '.join(map(str, files))} ~/other sums.py 2>/dev/null")
    entrant.run(name, private=[files[0], tmp_path])
    assert entrant.log == "the rest of the home\none\n"


def test_gemini_changes_only_a_copy_of_its_settings(enter, programs, tmp_path):
    (tmp_path / ".gemini").mkdir()
    (tmp_path / ".gemini/settings.json").write_text("the user's\n")
    programs("gemini", "cd $GEMINI_CLI_HOME/.gemini; echo more >>settings.json; cat settings.json")
    entrant = enter()
    entrant.run("gemini")
    assert entrant.log == "the user's\nmore\n"
    assert (tmp_path / ".gemini/settings.json").read_text() == "the user's\n"


def test_aider_does_not_wait_for_a_person_to_sign_in(enter, programs):
    programs("aider", f"echo '{reports.AIDER_HAS_NO_KEY}'; sleep 600")
    run = enter().run("aider")
    assert (run.ending, run.detail) == ("crashed", reports.AIDER_HAS_NO_KEY)
