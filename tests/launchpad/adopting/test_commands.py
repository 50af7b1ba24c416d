"""`--test COMMAND`, for any other stack."""

import pytest

from tests.support.git import git

BASE = {"answer.txt": "4\n", "other.txt": "1\n"}
SCRIPTS = {
    "TAP": """echo 1..2
[ "$(cat other.txt)" = 1 ] && echo "ok 1 - old" || echo "not ok 1 - old"
[ "$(cat answer.txt)" = WANTED ] && echo "ok 2 - new" || { echo "not ok 2 - new"; exit 1; }
""",
    "JUnit": """fails() { [ "$(cat $1)" = $2 ] || echo '<failure/>'; }
mkdir -p build
echo "<testsuite><testcase name='old'>$(fails other.txt 1)</testcase>
<testcase name='new'>$(fails answer.txt WANTED)</testcase></testsuite>" >build/report.xml
""",
}


@pytest.mark.parametrize("kind", SCRIPTS)
def test_a_commands_report_names_its_tests(project, runner, kind):
    base, ask = ({"run-tests.sh": SCRIPTS[kind].replace("WANTED", each)} for each in "45")
    made = project(BASE | base, ask).adopt("--test", "sh run-tests.sh")
    assert (made.said["asked"], "old" in made.said["tests"]) == (["new"], True)
    assert made.failures({"answer.txt": "5"}) == []
    assert made.failures(base) == ["new"]


@pytest.mark.slow
def test_each_commands_exit_code_counts(project):
    commands = ["--test", "grep -qx 1 other.txt", "--test", "grep -qx 5 answer.txt"]
    made = project(BASE | {"index.html": ""})
    git(made.repo.path, "switch", "--create", "solved")
    made.enter({"answer.txt": "5\n"})
    git(made.repo.path, "switch", "main")
    made.adopt(*commands, "--reference", "solved")
    assert made.said["asked"] == ["step: grep -qx 5 answer.txt"]
    assert "\npreview: .\n" in (made.repo.path / ".launchpad/project.md").read_text()
    assert made.failures({"answer.txt": "5\n"}) == []
    assert made.failures({"answer.txt": "5\n", "other.txt": ""}) == ["step: grep -qx 1 other.txt"]


@pytest.mark.parametrize(
    ("options", "code", "says"),
    [
        ([], "unknown_stack", "--test"),
        (["--test", "true"], "tests_other_code", "source broken"),
        (["--test", " "], "wrong_usage", "empty"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(project, options, code, says):
    made = project(BASE)
    ended = made.init(*options, "--json")
    assert (ended.json["code"], says in ended.out) == (code, True)
    assert made.repo.uncommitted() == []
