import gzip
import json

import jsonschema
import pytest

from launchpad import limits
from launchpad.cogolf.reading import read_replay
from launchpad.cogolf.result import result_schema
from launchpad.errors import Refusal
from tests.launchpad.cogolf.matches import awkward_match, edited, encoded, match, seat, short_match

GOOD = encoded(short_match())


def with_value(place, value):
    return json.dumps(edited(short_match(), place, value)).encode()


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(GOOD),
        b"\xef\xbb\xbf" + GOOD,
        json.dumps(short_match(), indent=2).replace("\n", "\r\n").encode(),
    ],
    ids=["gzipped", "byte order mark", "indented"],
)
def test_a_match_has_the_same_content_however_it_was_saved(saved):
    assert read_replay(saved).content == GOOD


def test_big_integers_keep_their_digits():
    assert b"[1208925819614629174706177,1.0," in read_replay(encoded(awkward_match())).content


def test_arguments_that_are_no_array_are_accepted_in_an_illegal_test():
    sender = seat("i")
    sender["tests"][0] |= {"args": {"deep": nested(40)}, "legal_reason": "not_json"}
    assert read_replay(encoded(match((sender, seat())))).replay.result.illegal_tests == [1, 0]


def test_only_the_result_is_closed():
    replay = short_match()
    for place in ("wind", "config.wind", "holes[0].wind", "events[3].wind"):
        edited(replay, place, 3)
    assert read_replay(encoded(replay)).content == encoded(replay)


REFUSED = {
    "is empty": b"",
    "cut short": GOOD[:900],
    "damaged or cut short": gzip.compress(GOOD)[:200],
    "line 1, column 1: it is not JSON": b"<html></html>",
    "byte 5: it is not UTF-8": GOOD[:5] + b"\xff" + GOOD[5:],
    "is not a cogolf replay": b"[]",
    "its format is not": with_value("format", "chess"),
    "version: it is 2, and only 1": with_value("version", 2),
    "version: input should be a valid integer": with_value("version", True),
    "events[3].args[0]: JSON has no NaN": with_value("events[3].args[0]", float("nan")),
    "names[0]: it holds half of a surrogate": with_value("names[0]", "\ud800"),
    "a key holds half of a surrogate": with_value("events[3].args", {"\ud800": 1}),
    'events[4].kind: "mulligan" is not a kind of beat': with_value("events[4].kind", "mulligan"),
    "events[4]: input should be": with_value("events[4]", 7),
    "events[3].slot: input should be a valid integer": with_value("events[3].slot", "0"),
    "result.wind: extra inputs": with_value("result.wind", 3),
    "config: it holds the players' tokens": with_value("config.tokens", ["a", "b"]),
    "too many digits": b"1" * 5000,
    "limit of 64, under events[3].args": with_value("events[3].args", nested(62)),
    "deeper than the limit of 64": b"[" * 100_000,
    "is over the limit of 8 MiB": b" " * (limits.REPLAY_BYTES + 1),
    "unzipped, is over the limit": gzip.compress(b" " * (limits.REPLAY_BYTES + 1)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Refusal) as refused:
        read_replay(REFUSED[cause])
    assert cause in refused.value.message


def test_nesting_may_reach_the_limit():
    assert read_replay(with_value("wind", nested(63))).replay.seed == 41


def test_the_result_schema_is_closed_and_requires_every_key():
    validator = jsonschema.Draft202012Validator(result_schema())
    validator.check_schema(validator.schema)
    result = short_match()["result"]
    assert validator.is_valid(result)
    assert sorted(validator.schema["required"]) == sorted(result)
    assert len(result) == 17
    for place in ("wind", "killer_test.idx", "fallback_causes[0].wind", "reason", "scores"):
        assert not validator.is_valid(edited(short_match()["result"], place, 1)), place
