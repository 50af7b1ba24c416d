import pytest

from launchpad.errors import Invalid
from launchpad.gate.checks import Check, parse_check, read_checks, rounds_with_checks
from tests.launchpad.gate.pods import ROUND_1, check


def test_defaults_and_the_cap_on_time():
    assert parse_check(b'{"run": "go"}', 3) == Check(3, "round-3", "go", 600, None, ())
    assert parse_check(b'{"run": "go", "timeoutSeconds": 9000}', 1).timeout_seconds == 600


def test_as_a_windows_editor_saves_it():
    content = '\ufeff{\r\n\t"run": "go",\r\n\t"tests": ["é"]\r\n}\r\n'.encode()
    assert parse_check(content, 1).tests == ["é"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{}", "run: give one of `run` and `steps`"),
        (b'{"run": " "}', "empty"),
        (b'{"run": ["a"]}', "run: Input should be a valid string"),
        (b'{"run": "a",\n}', "line 2"),
        (b'{"run": "a", "timeout": 5}', "timeout: Extra"),
        (b'{"run": "a", "timeoutSeconds": 0}', "greater than 0"),
        (b'{"run": "a", "tests": []}', "at least 1"),
        (b'{"run": "a", "tests": ["x", "x"]}', "'x' is listed twice"),
        (b'{"run": "a", "fromBase": ["tests/unit"]}', "or a path that starts with /"),
        ('{"run": "a"}'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(content, cause):
    with pytest.raises(Invalid, match=f"{ROUND_1}/check.json .*{cause}"):
        parse_check(content, 1)


def test_all_rounds_up_to_this_one_in_order(pod):
    files = check("ten", 10) | check("one") | check("three", 3) | check("", 11)
    repo = pod(files | {".launchpad/checks/round-02/check.json": "{}"}).repo
    assert rounds_with_checks(repo, "HEAD") == [1, 3, 10, 11]
    assert [each.run for each in read_checks(repo, "HEAD", 10)] == ["one", "three", "ten"]
    with pytest.raises(Invalid, match=r"round-2/check\.json is not in"):
        read_checks(repo, "HEAD", 2)
    with pytest.raises(Invalid, match=r"round-11/check\.json"):
        read_checks(repo, "HEAD", 11)
