import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from launchpad.errors import MachineFault
from tests.support.git import IN_LFS, add_submodule, commit, git


def objects(folder):
    return set(
        git(folder, "cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    )


def reachable(folder):
    return set(git(folder, "rev-list", "--objects", "--no-object-names", "HEAD").split())


def test_a_copy_has_the_history_of_head_and_nothing_else(enter, checkout):
    head = commit(checkout, {"second": "2"})
    commit(checkout, {"solution": "the answer"})
    git(checkout, "tag", "later")
    (checkout / "solution").write_text("a better answer")
    git(checkout, "stash")
    git(checkout, "checkout", "--detach", head)
    git(checkout, "gc", "--quiet")
    rival, copy = enter().copy, enter().copy
    assert objects(copy.path) == reachable(checkout) < objects(checkout)
    assert git(copy.path, "for-each-ref") == f"{head} commit\trefs/heads/main"
    assert git(copy.path, "reflog", "--all") == git(copy.path, "status", "--short") == ""
    assert git(copy.path, "fsck", "--strict") == git(copy.path, "remote") == ""
    files = [path for path in copy.root.rglob("*") if path.is_file()]
    assert not [path for path in files if bytes(checkout) in path.read_bytes()]
    assert "alternates" not in {path.name for path in files}
    assert rival.path.parent != copy.path.parent


def test_a_shallow_clone_is_copied_without_its_other_branches(enter, checkout, tmp_path):
    git(checkout, "checkout", "-b", "other")
    commit(checkout, {"solution": "the answer"})
    git(checkout, "checkout", "main")
    head = commit(checkout, {"second": "2"})
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", checkout.as_uri(), "shallow")
    entrant = enter(tmp_path / "shallow")
    assert entrant.does("git log --format=%H; git fsck") == f"{head}\n"
    assert (entrant.copy.path / ".git/shallow").read_text() == f"{head}\n"
    assert entrant.changes() == {}


def test_an_untouched_copy_gives_the_tree_of_head(enter, checkout):
    commit(
        checkout, {"dos.txt": "a\r\nb\r\n", "run.bat": "a\n", "node_modules/kept.js": "", "é\n": ""}
    )
    (checkout / "link").symlink_to("docs")
    add_submodule(checkout)
    rules = "*.txt text eol=lf\n*.bat text eol=crlf\n" + IN_LFS[".gitattributes"]
    (checkout / ".gitattributes").write_text(rules)
    (checkout / "data.bin").write_text(IN_LFS["data.bin"])
    git(checkout, "add", ".gitattributes", "data.bin")
    git(checkout, "commit", "--message=Rules")
    entrant = enter()
    entrant.does("touch dos.txt run.bat")
    with ThreadPoolExecutor() as pool:
        trees = set(pool.map(lambda _: entrant.copy.snapshot(), range(3)))
    assert trees == {git(checkout, "rev-parse", "HEAD^{tree}")}
    entrant.does(r"printf 'b\r\n' >>run.bat")
    assert entrant.source.run("show", f"{entrant.copy.snapshot()}:run.bat") == b"a\nb\n"


NEW = {"new": "A"}
CASES = {
    "echo two >sums.py; rm docs/a.md; touch new": {"sums.py": "M", "docs/a.md": "D"} | NEW,
    "chmod +x sums.py; ln -s /etc new": {"sums.py": "M"} | NEW,
    "touch a.log b.log; git add -f b.log; git commit -m x": {"b.log": "A"},
    "mkdir __pycache__ node_modules; touch __pycache__/a node_modules/a .aider; git add -f .": {},
    "touch .bashrc new; chmod 444 .bashrc": NEW,
    "git checkout -b other; touch new; git add new; git commit -m x": NEW,
    "rm -rf .git; touch new": NEW,
    "echo junk | tee .git/index .git/HEAD .git/config >new": NEW,
    "rm .git/index; mkfifo .git/index pipe; touch new": NEW,
    "git init -q a; git init -q a/b; touch a/x a/x.log a/b/y": {"a/x": "A", "a/b/y": "A"},
    "git clone -q . a; rm -r a/docs a/.gitignore; git add a": {"a/sums.py": "A"},
    "rm sums.py; git init -q sums.py; touch sums.py/x": {"sums.py": "D", "sums.py/x": "A"},
    "mv docs ../docs; ln -s ../docs docs": {"docs": "A", "docs/a.md": "D"},
    "rm -rf $PWD": {".gitignore": "D", "docs/a.md": "D", "sums.py": "D"},
}


@pytest.mark.parametrize("command", CASES)
def test_a_snapshot_has_the_files_as_they_are(enter, command):
    entrant = enter()
    entrant.does(command)
    assert entrant.changes() == CASES[command]


def test_a_snapshot_runs_nothing_from_the_copy(enter, checkout, tmp_path):
    add_submodule(checkout)
    entrant, mark = enter(), tmp_path / "ran"
    entrant.does(f"""git init -q lib; cp .git/config lib/.git; git -C lib commit --allow-empty -m x
        for each in . lib; do
          git -C $each config core.fsmonitor 'touch {mark}'
          git -C $each config filter.own.clean 'touch {mark}'
        done
        echo '* filter=own' >.gitattributes""")
    assert entrant.changes() == {".gitattributes": "A"}
    assert not mark.exists()
    entrant.does("git status")
    assert mark.exists()


def test_the_gate_sees_uncommitted_files_and_its_verdict_is_the_exit_code(enter):
    entrant = enter()
    said = entrant.does(
        "hotpod-gate || echo $?; touch done; cd docs; hotpod-gate & hotpod-gate; wait"
    )
    assert said == "The gate saw [].\n1\n" + "The gate saw ['done'].\n" * 2
    assert "`hotpod-gate`" in entrant.copy.instructions


@pytest.mark.parametrize("error", [MachineFault("broken", "No room."), OSError("No room.")])
def test_a_gate_that_cannot_run_still_answers(enter, error):
    def gate(_):
        raise error

    entrant = enter()
    entrant.gate = gate
    assert "code 2." in entrant.run("mine=hotpod-gate").detail
    assert "No room." in entrant.log


def test_the_gate_does_not_write_through_a_link(enter, tmp_path):
    entrant, outside = enter(), tmp_path / "outside"
    requests = entrant.copy.scratch / "gate"
    (requests / "draft.x").symlink_to(outside)
    (requests / "request.x").touch()
    assert "The gate saw" in entrant.does("hotpod-gate || true")
    assert not outside.exists()
    shutil.rmtree(requests)
    assert "code 2." in entrant.run("mine=hotpod-gate").detail
