import pytest

from launchpad import limits
from launchpad.errors import Invalid, TooLarge
from launchpad.git.bundles import make_bundle, read_bundle
from launchpad.git.repo import scratch_repo
from launchpad.git.trees import export_files, list_files, read_file
from tests.support.git import git, make_repo


@pytest.fixture
def repo(tmp_path):
    files = {".gitattributes": "* text eol=crlf\nhidden export-ignore\n", "hidden": "a\n"}
    return make_repo(tmp_path / "repo", files)


def tree_of(repo, *entries):
    listing = b"".join(
        f"{mode} {name}\0".encode() + bytes.fromhex(id) for mode, name, id in entries
    )
    return (
        repo.run("hash-object", "-t", "tree", "-w", "--literally", "--stdin", stdin=listing)
        .decode()
        .strip()
    )


def test_files_come_out_as_committed_whatever_the_attributes_say(repo, tmp_path):
    export_files(repo, list_files(repo, "HEAD"), tmp_path / "out", links=False)
    assert (tmp_path / "out" / "hidden").read_bytes() == b"a\n"
    assert read_file(repo, "HEAD", "hidden", 2) == b"a\n"
    with pytest.raises(TooLarge):
        read_file(repo, "HEAD", "hidden", 1)


def test_git_itself_clones_a_bundle(repo, tmp_path):
    (tmp_path / "pod.bundle").write_bytes(make_bundle(repo, repo.resolve("HEAD")))
    git(tmp_path, "clone", "pod.bundle", "clone")
    assert git(tmp_path / "clone", "rev-parse", "main") == repo.resolve("HEAD")


@pytest.mark.parametrize("name", ["..", ".git", ".GIT"])
def test_a_bundle_with_a_path_that_leaves_the_tree_is_refused(repo, name):
    commit = git(
        repo.path, "commit-tree", tree_of(repo, ("40000", name, repo.tree_id("HEAD"))), "-m", "Out"
    )
    with scratch_repo() as scratch, pytest.raises(Invalid, match="cannot be read"):
        read_bundle(scratch, make_bundle(repo, commit))


def test_a_bundle_that_lacks_objects_is_refused(repo):
    child = git(repo.path, "commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Child")
    with scratch_repo() as scratch, pytest.raises(Invalid, match="cannot be read"):
        read_bundle(scratch, make_bundle(repo, child, repo.resolve("HEAD")))


@pytest.mark.slow
def test_a_few_objects_that_name_a_billion_files_stop_at_the_limit(repo):
    tree = repo.tree_id("HEAD")
    for _ in range(9):
        tree = tree_of(repo, *(("40000", str(n), tree) for n in range(10)))
    with pytest.raises(TooLarge, match=f"{limits.TREE_FILES:,} files"):
        list_files(repo, tree)
