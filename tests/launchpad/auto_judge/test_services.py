"""The automated judge against the ways in which real endpoints answer."""

import json

import pytest

from launchpad.auto_judge.endpoint import Moderated
from launchpad.errors import MachineFault
from tests.launchpad.auto_judge.test_scoring import VALID, score  # noqa: F401

# ruff: noqa: F811


def error(status, message, *, sent_as=None, **more):
    body = {"error": {"code": status, "message": message} | more}
    return sent_as or status, json.dumps(body), {}


def choice(**fields):
    return 200, json.dumps({"choices": [{"message": {"content": VALID}} | fields]}), {}


def over_the_rate(requested):
    said = f"Request too large for m on tokens per min (TPM): Limit 30000, Requested {requested}."
    return error(429, said, code="rate_limit_exceeded")


def test_the_schema_is_strict_and_still_fixes_the_number_and_range_of_the_scores(model, score):
    model.replies = [{"scores": {"2": 9, "1": 4}}, {"scores": {"1": 4, "3": 9}}]
    assert score().scores == [4, 9]
    schema = model.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["scores"]
    assert schema["required"] == ["1", "2"]
    assert schema["properties"]["2"]["enum"] == list(range(1, 11))
    assert score("other").model_output.notes == ["Invalid answers before this one: 1."]

    bounded = {"name": "a", "strict": True, "schema": {"type": "integer", "minimum": 1}}
    with pytest.raises(MachineFault, match="not supported"):
        score(response_format={"type": "json_schema", "json_schema": bounded})


@pytest.mark.parametrize("kept", [1, 0.5], ids=["whole window", "half the window"])
@pytest.mark.parametrize("characters", [20_000, 60_000], ids=["just over", "far over"])
def test_no_score_is_made_from_a_prompt_that_ollama_cut(model, score, kept, characters):
    model.window, model.share_kept = 4096, kept
    model.reply_to = lambda entry: {"scores": [1, 1] if model.has_cut else [8, 8]}
    ranked = score("abc\n" * (characters // 5), characters=100_000)
    assert ranked.scores == [8, 8]
    assert "cut to fit" in ranked.model_output.notes[0]


def test_a_window_too_small_for_the_brief_gives_no_score_and_keeps_no_answer(
    model, score, tmp_path
):
    model.window = 256
    with pytest.raises(MachineFault, match="silently cut") as raised:
        score()
    assert "OLLAMA_CONTEXT_LENGTH" in raised.value.remedy
    assert not (tmp_path / "A.json").exists()


def test_a_prompt_of_few_long_tokens_is_not_taken_for_a_cut_one(model, score):
    assert (score().model_output.notes, len(model.requests)) == ([], 1)
    assert (score("a" + " " * 5000 + "b").model_output.notes, len(model.requests)) == ([], 3)


def test_a_request_over_a_minutes_tokens_is_shortened_and_not_repeated(model, score):
    model.replies = [over_the_rate(37_313)]
    assert "cut to fit 4,000" in score("x" * 50_000).model_output.notes[0]
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "reply",
    [
        over_the_rate(546),
        error(408, "Timed out"),
        error(429, "Rate limited upstream", sent_as=200),
        choice(finish_reason="error", error={"code": 502, "message": "Provider is down"}),
    ],
)
def test_a_passing_fault_is_asked_again_wherever_it_is_reported(model, score, reply):
    model.replies = [reply]
    ranked = score()
    assert (ranked.scores, ranked.model_output.notes) == ([7, 5], [])


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (error(429, "Over your quota", code="insufficient_quota"), "model_failed", "quota"),
        (error(402, "No credits", sent_as=200), "model_failed", "No credits"),
        (error(403, "No access to this model"), "model_key_refused", "403"),
    ],
)
def test_a_lasting_fault_is_named_at_once(model, score, reply, code, words):
    model.replies = [reply]
    with pytest.raises(MachineFault, match=words) as raised:
        score()
    assert (raised.value.code, len(model.requests)) == (code, 1)


@pytest.mark.parametrize(
    "reply",
    [
        error(403, "m requires moderation", metadata={"flagged_input": "x", "reasons": ["a"]}),
        choice(finish_reason="content_filter"),
        choice(message={"content": None, "refusal": "No."}),
    ],
)
def test_a_moderated_entry_is_not_asked_about_again(model, score, reply):
    model.replies = [reply]
    with pytest.raises(Moderated):
        score()
    assert len(model.requests) == 1
