from collections import Counter

import pytest

from launchpad.cogolf.league import MOST_MATCHES, pairings
from launchpad.podfile.league import LeagueTerms, league_terms
from tests.support.pods import checks, pod_file


@pytest.mark.parametrize(
    ("count", "opponents"), [(0, 0), (1, 0), (2, 1), (11, 10), (12, 10), (30, 4), (61, 2), (500, 2)]
)
def test_every_player_meets_as_many_others_and_none_twice(count, opponents):
    pairs = pairings(range(count))
    met = Counter(player for pair in pairs for player in set(pair))

    assert [met[player] for player in range(count)] == [opponents] * count
    assert len(set(map(frozenset, pairs))) == len(pairs)
    assert 2 * len(pairs) <= max(MOST_MATCHES, 2 * count)


def test_the_block_is_read_as_people_type_it():
    typed = "Play.\r\n\r\n ```Cogolf \r\nRun:  node p.js --as a:b \r\n\r\nholes:3\r\n ```"
    assert league_terms(typed) == LeagueTerms(run="node p.js --as a:b", holes=3)
    assert league_terms("Write a cogolf player.") is None


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        ("holes: 3\n```", "run: Field required"),
        ("run: x\nholes: 13\n```", "holes: Input should be less than or equal to 12"),
        ("run: x\nhole: 3\n```", "hole: Extra inputs"),
        ("run: x\nrun: y\n```", "each `key: value` once"),
        ("run: x\n```\n```cogolf\nrun: y\n```", "one cogolf block"),
    ],
)
def test_pod_check_names_the_fault_in_a_block(launchpad, tmp_path, block, fault):
    for name, text in (pod_file([1], f"Play.\n\n```cogolf\n{block}") | checks(1)).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    ended = launchpad("pod", "check", ".", "--no-run")
    assert (ended.code, fault in ended.out + ended.err) == (1, True)
