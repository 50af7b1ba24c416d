import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.administration import withhold
from launchpad.limits import MIB
from ledger import cache
from ledger.cache import cached, trim


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "cache"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def keep(key, size=MIB):
    with cached(key, lambda folder: (folder / "file").write_bytes(os.urandom(size))) as folder:
        return (folder / "file").read_bytes()


def test_callers_that_come_together_share_one_build():
    together = threading.Barrier(8)

    def ask(_):
        together.wait()
        return keep("one")

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1


def test_a_build_that_fails_leaves_nothing_to_be_taken_for_its_result(folder):
    def fail(part):
        (part / "half").write_text("half")
        raise KeyError

    with pytest.raises(KeyError), cached("one", fail):
        pass
    keep("one")

    assert [path.name for path in (folder / "one/ready").iterdir()] == ["file"]


def test_the_least_recently_used_go_first_but_never_one_in_use(folder):
    with cached("held", lambda part: (part / "file").write_bytes(os.urandom(MIB))):
        for age, key in enumerate(["new", "old", "held"]):
            keep(key)
            os.utime(folder / key, (100 - age, 100 - age))
        trim(5 * MIB // 2)
        assert names_in(folder) == ["held", "new"]
    trim(0)
    assert names_in(folder) == []


def test_many_small_items_do_not_push_out_a_large_one(folder, monkeypatch):
    monkeypatch.setattr(cache, "SMALL_ITEMS", 3)
    large = keep("large")
    for number in range(6):
        keep(f"small-{number}", 10)

    assert len(names_in(folder)) == 4
    assert keep("large") == large


def test_the_whole_cache_may_be_deleted_at_any_time(folder):
    first = keep("one")
    shutil.rmtree(folder)

    assert keep("one") != first


def test_trimming_never_takes_a_folder_from_its_reader():
    def churn(number):
        for _ in range(20):
            assert len(keep("one", 10)) == 10
            trim(0)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, range(4)))


def test_a_decision_to_withhold_empties_it(world, folder, django_capture_on_commit_callbacks):
    keep("derived")
    with django_capture_on_commit_callbacks(execute=True):
        withhold(world.admin, "A leak.", "a file", ["0" * 64])
    assert names_in(folder) == []
