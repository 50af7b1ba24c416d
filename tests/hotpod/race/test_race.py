"""`hotpod race` and `hotpod races`, as commands in a user's repository."""

import os
import shlex
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from launchpad.verify import verify_evidence
from tests.hotpod.race.conftest import ADD, unit_test
from tests.support.browser import assert_accessible, chromium  # noqa: F401
from tests.support.git import commit, git
from tests.support.pods import pod_file

pytestmark = pytest.mark.slow

TASK = "Add sums.double(n)\n\n# Round 2: not a round\nDocument it."


def writing(name, double, **tests):
    files = {"sums.py": f"{ADD}def double(n):\n    return {double}\n"}
    files |= {f"test_{key}.py": unit_test(key, claim) for key, claim in tests.items()}
    steps = [f"printf %s {shlex.quote(text)} > {path}" for path, text in files.items()]
    return f"--agent={name}={'; '.join(steps)}"


RIGHT = writing("right", "2 * n", three="sums.double(3) == 6")
SQUARE = writing("square", "n * n", zero="sums.double(0) == 0")


def by_agent(result):
    return {entry["agent"]: entry for entry in result["entries"]}


def test_a_race_reports_each_agent_and_leaves_only_branches(first_checkout, tmp_path):
    checkout, hidden = first_checkout, tmp_path / "test_secret.py"
    hidden.write_text(unit_test("secret", "sums.double(-1) == -2"))
    head, index = git(checkout.path, "rev-parse", "HEAD"), checkout.path / ".git/index"
    before = index.read_bytes()
    others = {
        "breaks": "echo 'add = max' >> sums.py",
        "idle": "cat; ls -R",
        "crashes": "echo half > half.txt; exit 3",
        "hangs": "sleep 600",
    }
    agents = [RIGHT, SQUARE, *(f"--agent={name}={line}" for name, line in others.items())]
    real_site = {"DATABASE_URL": "postgres://127.0.0.1:1/real", "HOTPOD_DATA": str(tmp_path / "x")}
    result = checkout.run(
        "race", TASK, *agents, f"--hidden={hidden}", "--timeout=5", "--json", **real_site
    )

    def count(passed, total):
        return {"passed": passed, "total": total}

    assert [(e["agent"], e["result"], e["tests"], e["hidden"]) for e in result["entries"]] == [
        ("right", "pass", count(2, 2), count(1, 1)),
        ("square", "pass", count(2, 2), count(0, 1)),
        ("breaks", "fail", count(1, 2), count(0, 1)),
        ("idle", "no_change", None, None),
        ("crashes", "crashed", None, None),
        ("hangs", "timeout", None, None),
    ]
    entries = by_agent(result)
    right, square = entries["right"], entries["square"]
    assert square["cross_tests"] == {right["label"]: count(0, 1), square["label"]: count(1, 1)}
    assert right["change"] == {"files": 2, "added": 6, "removed": 0}
    seen = Path(entries["idle"]["logs"], "agent.log").read_text()
    assert seen.startswith(TASK)
    assert "secret" not in seen

    assert git(checkout.path, "rev-parse", "HEAD", f"{right['branch']}~").split() == [head, head]
    changed = git(checkout.path, "diff", "--name-only", head, right["branch"])
    assert changed.split() == ["sums.py", "test_three.py"]
    assert git(checkout.path, "show", f"{entries['crashes']['branch']}:half.txt") == "half"
    assert (entries["idle"]["branch"], index.read_bytes()) == (None, before)
    assert git(checkout.path, "status", "--porcelain", "--ignored") == ""

    blind = checkout.run("races", "show")
    assert ("right" in blind, "square" in blind, "crashes" in blind) == (False, False, True)
    refused = checkout.run("races", "pick", entries["breaks"]["label"], "--json", code=1)
    assert refused["code"] == "invalid_order"
    picked = checkout.run("races", "pick", right["label"].lower(), "--json")
    assert [entry["agent"] for entry in picked["entries"] if entry["won"]] == ["right"]
    verify_evidence(Path(picked["evidence"]))
    assert checkout.run("races", "pick", "A", "--json", code=1)["code"] == "round_settled"
    assert f"git merge {right['branch']}" in checkout.run("races", "show", "1")
    assert "too few races" in checkout.run("races", "standings")


def test_a_model_scores_the_entries_and_the_pick_is_made_on_a_private_site(checkout, model):
    entries = by_agent(checkout.run("race", TASK, RIGHT, SQUARE, "--no-cross-tests", "--json"))
    model.replies = [(401, "{}", {})]
    checkout.run("races", "judge", f"--endpoint={model.url}", "--model=example", code=2)
    model.reply_to = lambda entry: {"scores": [9, 9] if "2 * n" in entry else [2, 2]}
    scored = checkout.run("races", "judge", f"--endpoint={model.url}", "--model=example", "--json")
    assert [entry["model_points"] for entry in scored["entries"]] == [27, 6]
    overruling = checkout.run("races", "pick", entries["square"]["label"], "--json", code=1)
    assert overruling["code"] == "reason_names_no_criterion"

    with checkout.start("races", "open") as server:
        link = next(line for line in server.stderr if "/sign-in/" in line).split()[-1]
        site, page = link.partition("/sign-in/")[0], link.partition("next=")[2]
        assert httpx.get(site + page).status_code != 200
        picked = checkout.run("races", "pick", entries["right"]["label"], "--json")
        assert "settled" in server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    verify_evidence(Path(picked["evidence"]))


def test_the_page_compares_blind_and_takes_the_pick_after_a_model_failed(checkout, model, chromium):  # noqa: F811
    example = "python3 -c 'import sums; print(sums.double(12))'"
    commit(checkout.path, pod_file(example=example) | {"index.html": "<h1>Sums</h1>"})
    right = by_agent(checkout.run("race", TASK, RIGHT, SQUARE, "--json"))["right"]
    model.replies = [(401, "{}", {})]
    checkout.run("races", "judge", f"--endpoint={model.url}", "--model=example", code=2)
    with checkout.start("races", "open") as server, chromium.new_context() as context:
        page = context.new_page()
        page.goto(next(line for line in server.stderr if "/sign-in/" in line).split()[-1])
        page.get_by_role("button", name="Sign in as you").click()
        button = page.get_by_role("button", name=f"Pick {right['label']}")
        button.wait_for()
        assert sorted(page.locator(".output pre").all_inner_texts()) == ["144\n", "24\n"]
        page.get_by_role("button", name="Play Entry A").click()
        page.frame_locator("iframe").frame_locator("iframe").get_by_text("Sums").wait_for()
        page.get_by_role("link", name="Changes").click()
        page.get_by_text("return 2 * n").wait_for()
        text = page.inner_text("main")
        assert all(each in text for each in ("return 2 * n", "return n * n", "Cross-tests"))
        assert "square" not in page.content()
        assert_accessible(page)
        page.goto(page.url.removesuffix("/race") + "/m/1/compare")
        page.get_by_role("link", name="Cross-tests").click()
        counts = page.get_by_label("Table of cross-tests").locator(".badge")
        counts.first.wait_for()
        assert sorted(counts.all_inner_texts()) == ["0 of 1", "1 of 1", "1 of 1", "1 of 1"]
        assert "square" not in page.content()
        button.click()
        page.get_by_text("The pick is final.").wait_for()
        assert checkout.run("races", "show", "--json")["state"] == "awaits the pick"
        button.click()
        page.get_by_text(f"git merge {right['branch']}").wait_for()
        assert "square" in page.inner_text("main")
        assert "settled" in server.stdout.readline()
    verify_evidence(Path(checkout.run("races", "show", "--json")["evidence"]))


def test_ctrl_c_while_the_copies_are_made_counts_against_no_agent(checkout, tmp_path):
    """A stand-in for git sends the Ctrl-C as it starts to pack a copy's history."""
    (stand_in := tmp_path / "bin/git").parent.mkdir()
    stand_in.write_text(
        '#!/bin/sh\ncase "$*" in *--missing=allow-any*) kill -INT 0;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    stand_in.chmod(0o755)
    path = f"{stand_in.parent}:{os.environ['PATH']}"
    (entry,) = checkout.run("race", TASK, RIGHT, "--json", PATH=path)["entries"]
    assert entry["detail"] == "The race was stopped."
    assert checkout.run("races", "standings", "--json")["agents"] == []


def test_a_race_goes_on_after_ctrl_c_at_each_stage_of_the_scoring(checkout, tmp_path):
    (hidden := tmp_path / "test_secret.py").write_text(unit_test("secret", "sums.double(3) == 6"))

    def interrupted(args, moment, code, is_due=lambda: True):
        with checkout.start(*args) as process:
            next(line for line in process.stderr if moment in line)
            while not is_due():
                time.sleep(0.02)
            os.killpg(process.pid, signal.SIGINT)
            said = "".join(process.communicate())
        assert (process.returncode, "`hotpod races resume 1`" in said) == (code, True), said
        return said

    def is_revealed():
        with closing(sqlite3.connect(checkout.data / "hotpod.sqlite3")) as database:
            return database.execute("select max(reveal_record_id) from rounds_entry").fetchone()[0]

    race, gating = ["race", TASK, RIGHT, SQUARE, f"--hidden={hidden}"], "Running the gate on each"
    assert "branches race-1-*" in interrupted(race, gating, 130)
    assert "races resume 1" in checkout.run("races", "pick", "A", code=1)
    interrupted(["races", "resume"], gating, 130, is_revealed)
    assert "races pick" in interrupted(["races", "resume"], "on the others", 0)

    entries = by_agent(checkout.run("races", "resume", "--json"))
    found = [(e["result"], e["hidden"]["passed"], len(e["cross_tests"])) for e in entries.values()]
    assert found == [("pass", 1, 2), ("pass", 0, 2)]
    picked = checkout.run("races", "pick", entries["right"]["label"], "--json")
    verify_evidence(Path(picked["evidence"]))


def test_files_that_cannot_be_committed_are_kept(checkout):
    (checkout.path / ".git/refs/heads/race-1-a.lock").touch()
    (entry,) = checkout.run("race", TASK, RIGHT, "--json")["entries"]
    kept = Path(entry["logs"], "files")
    assert (entry["result"], entry["branch"]) == ("crashed", None)
    assert f"could not be committed, and are in {kept}. git update-ref failed" in entry["detail"]
    assert "return 2 * n" in (kept / "sums.py").read_text()


def test_a_data_folder_around_the_checkout_hides_no_uncommitted_work(checkout):
    checkout.data = checkout.path.parent
    (checkout.path / "notes.txt").write_text("mine")
    assert checkout.run("race", TASK, RIGHT, "--json", code=1)["paths"] == ["notes.txt"]


def test_ctrl_c_stops_the_agents_and_keeps_what_was_finished(checkout, tmp_path):
    pid = tmp_path / "pid"
    slow = f"--agent=slow=echo draft > draft.txt; echo $$ > {pid}; exec sleep 600"
    with checkout.start("race", TASK, RIGHT, slow) as process:
        next(line for line in process.stderr if "finished, on branch" in line)
        while not (pid.exists() and pid.read_text()):
            time.sleep(0.05)
        assert checkout.run("races", "resume", "--json", code=1)["code"] == "race_running"
        os.killpg(process.pid, signal.SIGINT)
        process.communicate()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    entries = by_agent(checkout.run("races", "show", "--json"))
    assert (entries["right"]["result"], entries["right"]["won"]) == ("pass", True)
    assert git(checkout.path, "show", f"{entries['slow']['branch']}:draft.txt") == "draft"
    standings = checkout.run("races", "standings", "--json")
    assert [row["agent"] for row in standings["agents"]] == ["right"]


def test_a_race_with_no_entry_settles_and_takes_no_branch_that_exists(checkout):
    git(checkout.path, "branch", "race-7-a")
    (checkout.path / "notes.txt").write_text("mine")
    refused = checkout.run("race", TASK, "--agent=idle=true", "--json", code=1)
    assert (refused["code"], refused["paths"]) == ("uncommitted_work", ["notes.txt"])
    (checkout.path / "notes.txt").write_bytes(b"\xef\xbb\xbfDo nothing.\r\n")
    result = checkout.run("race", "--brief=notes.txt", "--agent=idle=true", "--json")
    assert (result["race"], result["title"], result["state"]) == (8, "Do nothing.", "settled")
    verify_evidence(Path(result["evidence"]))


def test_a_shallow_clone_can_race(checkout, tmp_path):
    commit(checkout.path, {"README": "Sums."})
    git(tmp_path, "clone", "--depth=1", checkout.path.as_uri(), "shallow")
    checkout.path = tmp_path / "shallow"
    (entry,) = checkout.run("race", TASK, RIGHT, "--json")["entries"]
    assert entry["result"] == "pass"
    assert git(checkout.path, "rev-list", "--count", entry["branch"]) == "2"


def test_a_race_never_uses_a_real_sites_folder(first_checkout):
    checkout = first_checkout
    checkout.data.mkdir()
    (checkout.data / "signing.key").touch()
    refused = checkout.run("race", TASK, "--agent=idle=true", "--json", code=2)
    assert (refused["code"], os.listdir(checkout.data)) == ("real_site", ["signing.key"])  # noqa: PTH208
