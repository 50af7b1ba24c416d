from hypothesis import given, settings
from hypothesis import strategies as st

from launchpad.auto_judge.changes import CUT_MARK, excerpt_of
from tests.launchpad.auto_judge.diffs import diff_of


def test_an_entry_that_fits_is_whole_but_for_its_lock_files():
    files = {"a.md": "index of\n++ more\ndiff --git x", "web/package-lock.json": "locked\n" * 9999}
    excerpt = excerpt_of(diff_of(files), 1000)
    assert (excerpt.cut, "locked" in excerpt.text) == ("", False)
    assert "+index of\n+++ more\n+diff --git x\n" in excerpt.text
    assert "web/package-lock.json" in excerpt.text


def test_a_huge_file_crowds_out_no_other():
    files = {"a.csv": "1,2\n" * 50_000, "b.py": "b" * 5000, "z.py": "the end"}
    excerpt = excerpt_of(diff_of(files), 4000)
    assert (excerpt.text.count(CUT_MARK), excerpt.text.endswith("+the end\n")) == (2, True)
    assert "Files whole: 1. Cut after at most 1,965 characters: 2. Left out: 0." in excerpt.cut


def test_of_too_many_files_the_deepest_are_left_out():
    vendored = {f"deps/lib/{n}.js": "v" * 600 for n in range(100)}
    excerpt = excerpt_of(diff_of(vendored | {"main.py": "mine"}), 2000)
    assert ("+mine" in excerpt.text, excerpt.cut.endswith("Left out: 97.")) == (True, True)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 3000), max_size=30), st.integers(1000, 9000))
def test_the_limit_holds_and_every_cut_is_stated(sizes, limit):
    diff = diff_of({f"{n}.txt": "x" * size for n, size in enumerate(sizes)})
    excerpt = excerpt_of(diff, limit)
    assert len(excerpt.text) <= limit
    assert bool(excerpt.cut) == (excerpt.text != excerpt_of(diff, 10**9).text)
