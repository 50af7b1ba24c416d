import pytest

from hotpod.race.agents.presets import PRESETS
from hotpod.race.agents.specs import parse_agent
from launchpad.errors import MachineFault, WrongUsage


@pytest.mark.parametrize(
    ("text", "name", "model", "command"),
    [
        ("codex", "codex", "", ""),
        ("codex:a/b:c=d", "codex:a/b:c=d", "a/b:c=d", ""),
        ("mine=X=1 run a:b", "mine", "", "X=1 run a:b"),
        ("codex=other", "codex", "", "other"),
    ],
)
def test_the_first_colon_or_equals_sign_decides(checkout, programs, text, name, model, command):
    programs("codex", "")
    spec = parse_agent(text, checkout)
    assert (spec.name, spec.model, spec.command) == (name, model, command)
    assert bool(spec.preset) != bool(command)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no agent preset"),
        ("./agent.sh", "no agent preset called './agent.sh'"),
        ("claude:", "not a model's name"),
        ("claude:--yolo", "not a model's name"),
        ("claude:a b", "not a model's name"),
        ("=run", "cannot be an agent's name"),
        ("../up=run", "cannot be an agent's name"),
        ("mine= ", "has no command"),
        ("mine=sh ../beside.sh", "outside the repository"),
    ],
)
def test_a_bad_text_is_refused_with_its_cause(checkout, text, cause):
    (checkout.parent / "beside.sh").touch()
    with pytest.raises(WrongUsage, match=cause):
        parse_agent(text, checkout)


@pytest.mark.parametrize("name", PRESETS)
def test_a_missing_program_comes_with_its_install_line(checkout, monkeypatch, name):
    monkeypatch.setenv("PATH", str(checkout))
    with pytest.raises(MachineFault, match=f"needs the program {name}") as fault:
        parse_agent(name, checkout)
    assert PRESETS[name].install in fault.value.remedy


def test_a_sandbox_that_is_missing_or_broken_is_found_before_the_start(
    checkout, programs, monkeypatch, tmp_path
):
    programs("aider", "")
    monkeypatch.setenv("PATH", str(tmp_path / "programs"))
    with pytest.raises(MachineFault, match="needs the program bwrap"):
        parse_agent("aider", checkout)
    programs("bwrap", "echo not permitted >&2; exit 1")
    with pytest.raises(MachineFault, match="cannot make one here: not permitted"):
        parse_agent("aider", checkout)


def test_own_files_are_the_uncommitted_files_that_the_command_names(checkout):
    for name in ("my agent.sh", "settings.log", "unnamed"):
        (checkout / name).touch()
    text = "mine='./my agent.sh' --settings=settings.log sums.py docs missing;cat .git/HEAD"
    assert parse_agent(text, checkout).own_files == ("my agent.sh", "settings.log")
