import pytest

from hotpod.cli import main as hotpod
from launchpad.cli import main as launchpad
from launchpad.cli.running import LazyGroup, run_command_line


def paths(table):
    for name, (target, _) in table.items():
        yield from (
            [[name]] if isinstance(target, str) else ([name, *rest] for rest in paths(target))
        )


@pytest.mark.parametrize("program", [hotpod, launchpad])
def test_every_listed_command_loads_and_has_help(program, capsys):
    for path in paths(program.COMMANDS):
        assert run_command_line(LazyGroup("it", program.COMMANDS, ""), [*path, "--help"]) == 0, path
        assert capsys.readouterr().out.startswith(f"Usage: it {' '.join(path)}")


@pytest.mark.parametrize("program", [hotpod, launchpad])
@pytest.mark.parametrize("args", [["no-such-thing"], ["doctor", "--no-such-thing"]])
def test_an_unknown_command_or_option_is_named(program, args, capsys):
    assert run_command_line(LazyGroup("it", program.COMMANDS, ""), args) == 2
    said = capsys.readouterr().err
    assert "no-such-thing" in said
    assert f"See `{' '.join(['it', *args[:-1]])} --help`." in said
