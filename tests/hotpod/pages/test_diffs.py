import pytest
from django.template.loader import render_to_string
from django.test import RequestFactory

from hotpod.pages.diffs import FILE_LINES, diff_page
from hotpod.pages.highlighting import highlight
from launchpad.git.repo import Repo
from tests.hotpod.pages.reading import ROUND, source_of, words
from tests.support.git import commit, git, make_repo

POEM = "".join(f"line {number}\n" for number in range(1, 21))


@pytest.fixture
def diff(tmp_path):
    base = make_repo(tmp_path, {"poem.txt": POEM, "run.sh": "true\n"}).resolve("HEAD")

    def diff(files, page=1):
        request = RequestFactory().get("/", {"files": page})
        return diff_page(request, Repo(tmp_path), base, commit(tmp_path, files))

    return diff


def test_lines_carry_their_numbers_on_both_sides(diff):
    [change] = diff({"poem.txt": POEM.replace("line 10\n", "--- ten\n@@ -1 +1 @@\n")})

    assert (change.added, change.removed) == (2, 1)
    assert [(line.kind, line.old, line.new, line.text) for line in change.lines[3:8]] == [
        ("same", 9, 9, "line 9"),
        ("removed", 10, None, "line 10"),
        ("added", None, 10, "--- ten"),
        ("added", None, 11, "@@ -1 +1 @@"),
        ("same", 11, 12, "line 11"),
    ]


def test_moves_modes_links_and_empty_files_are_named(diff, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "file"
    outside.write_text("private")
    (tmp_path / "link").symlink_to(outside)
    (tmp_path / "run.sh").chmod(0o755)

    changes = {each.path: each for each in diff({"poem.txt": None, "ode.txt": POEM, "empty": ""})}

    assert (changes["ode.txt"].status, changes["ode.txt"].old_path) == ("renamed", "poem.txt")
    assert changes["run.sh"].mode_note == "executable"
    assert changes["empty"].note == "An empty file."
    assert (changes["link"].mode_note, changes["link"].lines[1].text) == ("link", str(outside))


def test_a_submodule_is_not_followed(diff, tmp_path):
    (tmp_path / "library").mkdir()
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")

    [change] = diff({})

    assert (change.mode_note, change.lines) == ("submodule", [])


def test_attributes_cannot_hide_a_change(world, game):
    game.seal(world.alpha, {".gitattributes": "* -diff\n", "answer.txt": "in plain sight\n"})
    game.pass_deadline("build")

    assert "in plain sight" in source_of(f"{ROUND}/e/alpha")


def test_files_come_a_page_at_a_time(diff):
    page = diff({f"{number:03}.txt": f"{number}\n" for number in range(25)}, page=3)

    assert [change.lines[1].text for change in page] == ["20", "21", "22", "23", "24"]
    context = {"diff": page, "request": RequestFactory().get("/?files=3&tests=2")}
    assert 'href="?files=2&amp;tests=2#changes"' in render_to_string("parts/diff.html", context)


def test_a_long_page_is_coloured_only_at_its_start(diff):
    page = diff({f"{name}.py": "pass\n" * 590 for name in "abc"})

    assert ["t-keyword" in change.lines[1].text for change in page] == [True, True, False]


@pytest.mark.slow
def test_a_5_mb_diff_and_a_binary_file_leave_a_small_page(world, game):
    files = {
        "huge.py": "x = 1\n" * 900_000,
        "long.py": "y = 2\n" * 50_000,
        "one-line.js": "z" * 400_000,
        "picture.png": b"\x89PNG\0" * 1000,
        "latin.txt": b"caf\xe9\n",
    }
    game.seal(world.alpha, files)
    game.pass_deadline("build")

    source = source_of(f"{ROUND}/e/alpha")

    assert len(source) < 150_000
    assert "Too large to show, at 5,400,000 bytes." in source
    assert f"{50_001 - FILE_LINES:,} more lines are not shown." in source
    assert "and 399,500 more characters" in source
    assert "A binary file of 5,000 bytes." in source
    assert "caf\ufffd" in source


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.json", "a.html", "a.yaml", "a.sh", "a.txt"])
def test_highlighting_keeps_each_line_and_shows_hidden_characters(path):
    lines = ["\ufeff", "", '"""<b>', "a\rb\x1b", "\u202eevil", "crlf\r", ""]

    shown = [words(line).strip("\ufeff") for line in highlight(path, lines)]

    assert shown == ["", "", '"""<b>', "a\ufffdb\ufffd", "<U+202E>evil", "crlf", ""]


def test_git_compares_a_large_file_and_looks_for_moves_once(tmp_path, monkeypatch):
    repo = make_repo(tmp_path, {"old.txt": POEM * 200})
    base = repo.resolve("HEAD")
    moved = commit(tmp_path, {"old.txt": None, "new.txt": POEM * 200 + "end\n" * 1000})
    [first], asked, run = diff_page(RequestFactory().get("/"), repo, base, moved), [], Repo.run
    monkeypatch.setattr(Repo, "run", lambda *args, **more: asked.extend(args) or run(*args, **more))

    assert list(diff_page(RequestFactory().get("/"), repo, base, moved)) == [first]
    assert (first.status, first.added, len(first.lines)) == ("renamed", 1000, FILE_LINES)
    assert first.note.startswith("404 more lines")
    assert ("diff-tree" in asked, "diff" in asked, "-M" in asked) == (True, False, False)
