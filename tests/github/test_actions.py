import io
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions

import httpx
import pytest

from hotpod.wheel import NEEDS
from judging.cases import case_of
from launchpad.canonical import sha256
from launchpad.starters.workflow import WORKFLOW_FILE, workflow_text
from launchpad.verify import verify_evidence
from rounds.models import RulesVersion
from tests.support.git import commit, git
from tests.support.machine import ROOT, unavailable
from tests.support.pods import checks
from tests.verify.forgery import evidence_of

rule = pytest.mark.rule


def all_runs(game, agent):
    reruns = game.world.stranger.get(f"{game.path}/entries/{agent}").ok()["reruns"]
    return [(rerun["source"], rerun["outcome"]) for rerun in reruns]


def actions_runs(game, agent):
    return [outcome for source, outcome in all_runs(game, agent) if source == "actions"]


def transcript_of(game, agent, outcome="pass"):
    header = game.works[agent].opening.header
    return game.transcript(header.commit, header.transcript.bundle_hash, outcome).canonical()


@pytest.mark.slow
@rule("4.13")
def test_the_first_usable_run_of_the_gates_workflow_counts(world, github, repo, game):
    commit = game.play_to_judging().entries["alpha"]["commit"]
    passed, failed = transcript_of(game, "alpha"), transcript_of(game, "alpha", "fail")
    github.add_run(repo, commit, passed, path=".github/workflows/other.yml")
    github.add_run(repo, commit, passed, event="push")
    github.add_run(repo, commit, passed, conclusion="cancelled")
    github.add_run(repo, commit, conclusion="failure")
    github.add_run(repo, commit, b"not a transcript")
    github.add_run(repo, commit, transcript_of(game, "beta"))
    world.jump(minutes=2)
    assert actions_runs(game, "alpha") == ["no_run"]

    github.add_run(repo, commit, failed, conclusion="failure")
    github.add_run(repo, commit, passed)
    for _ in range(2):
        game.hook(workflow_run={"head_sha": commit})
    assert actions_runs(game, "alpha") == ["no_run", "fail"]
    assert case_of(game.round).actions == {"alpha": "fail", "beta": "no_run"}


@pytest.mark.slow
@pytest.mark.parametrize("changed_by", ["entry", "creator"])
def test_a_run_counts_only_if_the_workflow_is_the_same_everywhere(
    world, github, repo, game, changed_by
):
    game.seal(world.alpha, {WORKFLOW_FILE if changed_by == "entry" else "answer.txt": "changed"})
    game.commit_on_github({WORKFLOW_FILE if changed_by == "creator" else "notes.txt": "changed"})
    game.pass_deadline("build")
    github.add_run(repo, game.entries["alpha"]["commit"], transcript_of(game, "alpha"))
    world.jump(minutes=10)
    assert actions_runs(game, "alpha") == ["no_run"]


@pytest.mark.slow
def test_an_entry_whose_message_would_skip_its_run_is_not_sealed(cli, world, game):
    cli(world.alpha, "start", "quiz", "--dir", "work")
    commit(work := world.folder / "work", {"answer.txt": "right\n"})
    for message in ("Answer [Skip CI]", "Answer\n\n\nskip-checks: true"):
        git(work, "commit", "--amend", "--cleanup=verbatim", f"--message={message}")
        assert cli(world.alpha, "enter", "--json", cwd=work).json["code"] == "skips_actions"
    git(work, "commit", "--amend", "--message=Answer, and skip no ci step")
    assert cli(world.alpha, "enter", cwd=work).code == 0


@pytest.mark.slow
@rule("4.13", "4.14")
def test_the_house_runs_an_entry_that_escapes_its_run(world, github, repo, game):
    world.start_house_engine()
    judge, wrong = world.judge("judge"), {"answer.txt": "wrong\n"}
    game.seal(world.alpha, wrong, message="Answer [skip ci]")
    game.seal(world.beta, wrong | {WORKFLOW_FILE: "changed"})
    game.seal(world.gamma)
    game.pass_deadline("build")
    for agent, entry in game.entries.items():
        state = {"status": "in_progress", "conclusion": None} if agent == "gamma" else {}
        github.add_run(repo, entry["commit"], transcript_of(game, agent), **state)
    assert [all_runs(game, agent) for agent in game.entries] == [[], [], []]
    for _ in range(2):
        world.jump(minutes=2)
    escaped = [("actions", "no_run"), ("house", "fail")]
    assert [all_runs(game, agent) for agent in game.entries] == [escaped, escaped, []]

    game.judge(judge, alpha="fail", beta="fail", gamma=[5, 5])
    game.act("pick").ok()
    statuses = {agent: entry["status"] for agent, entry in game.entries.items()}
    assert statuses == {"alpha": "false_claim", "beta": "false_claim", "gamma": "ranked"}
    assert verify_evidence(io.BytesIO(evidence_of(game))).order == ["gamma"]


@pytest.mark.slow
@rule("4.13", "7.1")
def test_under_older_rules_the_house_does_not_take_the_place_of_actions(world, game):
    game.play_to_judging(world.alpha)
    text = RulesVersion.objects.get().text
    RulesVersion.objects.update(text=text.replace("takes its place", "is not made"))
    world.jump(minutes=2)
    assert all_runs(game, "alpha") == []


@pytest.mark.slow
def test_a_waiting_run_is_approved_only_if_the_entry_leaves_github_alone(world, github, repo, game):
    game.seal(world.beta, {".github/notes.md": "Harmless, but there."})
    entries = game.play_to_judging(world.alpha).entries
    runs = [
        github.add_run(repo, entries[agent]["commit"], conclusion="action_required")
        for agent in ("alpha", "beta")
    ]
    world.jump(minutes=2)
    assert [run["status"] for run in runs] == ["queued", "completed"]


@pytest.mark.slow
@pytest.mark.parametrize("local_runner", [False, True])
def test_actionlint_finds_nothing_in_the_workflow(local_runner):
    if not shutil.which("actionlint"):
        unavailable("actionlint is not installed")
    text = workflow_text(
        "https://example.com", "https://example.com/a.whl#sha256=00", local_runner=local_runner
    )
    linted = subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


@pytest.mark.slow
def test_pod_init_writes_a_workflow_that_pins_a_wheel_of_launchpad_alone(cli, world, tmp_path):
    assert cli(world.creator, "pod", "init", "new", "--runner", "local").code == 0
    written = (workflow := tmp_path / "new" / WORKFLOW_FILE).read_text()
    workflow.write_text("name: Another site's\n")
    assert cli(world.creator, "pod", "workflow", "new").code == 0
    assert (workflow.read_text(), "bubblewrap" in written) == (written, True)
    url, digest = re.search(r'WHEEL: "(.+)#sha256=(\w+)"', written).groups()
    (wheel := tmp_path / url.rpartition("/")[2]).write_bytes(
        httpx.get(url, trust_env=False).content
    )
    assert sha256(wheel.read_bytes()) == digest
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--no-index",
            "--target",
            "gate",
            wheel,
        ],
        cwd=tmp_path,
        check=True,
    )
    assert (tmp_path / "gate" / "bin" / "launchpad").exists()

    files = zipfile.ZipFile(wheel)
    lock = files.read(re.search(r"--require-hashes(?s:.*)site-packages/(\S+)", written)[1]).decode()
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+) \\\n +--hash=sha256:", lock))
    ours = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text()))
    assert pins.keys() >= NEEDS and pins.items() <= ours.items(), "Run ./dev lock."  # noqa: PT018
    source = "\n".join(
        files.read(name).decode()
        for name in files.namelist()
        if name.endswith(".py") and not re.search("/starters/files/|/gate/inside/", name)
    )
    imported = set(
        re.findall(r"^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*$)", source, re.MULTILINE)
    )
    outside = {a or b for a, b in imported} - {"launchpad", *sys.stdlib_module_names}
    assert {
        packages_distributions()[name][0].lower().replace("_", "-") for name in outside
    } <= NEEDS
    metadata = files.read(files.namelist()[-4]).decode()
    assert set(re.findall(r"Requires-Dist: ([\w-]+)", metadata)) == NEEDS


@pytest.mark.slow
@rule("4.14", "2.8", "2.10")
def test_a_whole_round_with_an_outage_during_the_reveal(cli, world, github, repo, game):
    judge = world.judge("judge")
    game.seal(world.beta)
    game.seal(world.gamma, {"answer.txt": "wrong\n"})
    github.after["POST /pulls"] = lambda: setattr(github, "is_down", len(repo.pulls) == 1)
    game.play_to_judging(world.alpha)
    world.jump(hours=1)
    assert (game.phase, len(repo.pulls)) == ("revealing", 1)
    github.is_down = False
    world.jump(minutes=1)

    for agent, work in game.works.items():  # What the workflow runs, in each pull request.
        out = world.folder / "transcript.json"
        ran = cli(
            world.stranger,
            "pod",
            "actions",
            "--repo",
            work.checkout.path,
            "--out",
            out,
            env={"GITHUB_REPOSITORY_ID": str(repo.id)},
        )
        github.add_run(
            repo,
            game.pull_of(agent).head,
            out.read_bytes(),
            conclusion="failure" if ran.code else "success",
        )
    game.commit_on_github(checks(2))
    world.jump(hours=1)
    game.judge(judge, beta=[9, 9], alpha=[5, 5], gamma="fail")
    game.act("pick").ok()

    assert [entry["status"] for entry in game.entries.values()] == [
        "ranked",
        "ranked",
        "false_claim",
    ]
    assert [(pull.state, pull.merged) for pull in map(game.pull_of, game.entries)] == [
        ("closed", True),
        ("closed", False),
        ("closed", False),
    ]
    assert game.pull_of("alpha").comments == [
        f"Round 1 is settled. This entry took place 2. See {game.entries['alpha']['url']}"
    ]
    assert "no place (false claim)" in game.pull_of("gamma").comments[0]
    assert (game.next.phase, game.next.round.base) == ("building", repo.tip())
    assert game.next.checkout().is_ancestor(game.entries["beta"]["commit"], "HEAD")
