"""`launchpad judge auto`, against a live site and with the real gate."""

import json

import pytest

from accounts.administration import withhold
from judging.models import Ballot
from launchpad.auto_judge.ballot import MODERATED
from launchpad.cli import judge_rerun
from launchpad.protocol.requests import RerunForm
from rounds.models import Brief
from tests.support.game import DEFECT

KEY = "sk-example-0123456789"


@pytest.fixture
def judge(cli, world):
    return world.judge("judge")


@pytest.fixture
def auto(cli, judge, model):
    def auto(*flags):
        named = ["--endpoint", model.url, "--model", "example-model", "--dir", "packet", "--json"]
        return cli(judge, "judge", "auto", "quiz", *named, *flags, env={"LAUNCHPAD_MODEL_KEY": KEY})

    return auto


@pytest.mark.slow
@pytest.mark.rule("4.27")
def test_the_judge_fails_without_a_ballot_then_resumes_and_sends_one(
    cli, world, game, judge, model, auto, client, tmp_path
):
    game.seal(world.alpha, {"answer.txt": "right\n", "by.txt": "first hand\n"})
    game.seal(world.gamma, {"answer.txt": "wrong\n"})
    game.play_to_judging(world.beta)

    def marks(entry):  # Only the weights put alpha first: 2 * 9 + 2 against 2 * 5 + 8.
        if "first hand" in entry:
            return {"scores": [9, 2], "works": f"It knows {KEY}.", "defects": [DEFECT]}
        return {"scores": [5, 8]}

    model.reply_to = lambda entry: marks(entry) if len(model.requests) == 1 else "Lovely!"
    failed = auto()
    assert (failed.code, failed.json["code"], Ballot.objects.count()) == (2, "invalid_answer", 0)

    model.reply_to = marks
    ranking = auto("--no-send").json["ballot"]["ranking"]
    assert ([each["scores"] for each in ranking], Ballot.objects.count()) == ([[9, 2], [5, 8]], 0)
    assert cli(judge, "judge", "draft", "--dir", "packet", "--json").json["code"] == "engine_ballot"
    sent = auto()
    assert auto().json == sent.json
    assert len(model.requests) == 1 + 3 + 1
    assert game.view["brief"]["engine_instructions"] in model.requests[0]["messages"][0]["content"]
    assert not any(name in json.dumps(model.requests) for name in ("alpha", "beta", judge.key))

    world.run_clock()
    alpha = world.stranger.get(f"{game.path}/entries/alpha").ok()
    [said] = alpha["feedback"]
    assert (said["automated"], said["place"], said["defects"]) == (True, 1, [DEFECT])
    assert game.entries["gamma"]["status"] == "not_passed"
    assert "asked example-model" in client.get(alpha["url"]).text
    kept = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert (b"It knows [key]" in kept, KEY.encode() in kept) == (True, False)


@pytest.mark.slow
def test_a_moderated_entry_is_left_out_unless_most_are(world, game, judge, model, auto):
    game.seal(world.alpha, {"answer.txt": "right\n", "by.txt": "rude words\n"})
    game.play_to_judging(world.beta)
    alpha, beta = (game.packet(judge)[name]["label"] for name in ("alpha", "beta"))
    refusal = 403, json.dumps({"error": {"code": 403, "message": "m requires moderation"}}), {}

    model.reply_to = lambda entry: refusal
    assert (auto().json["code"], Ballot.objects.count()) == ("entries_moderated", 0)

    model.reply_to = lambda entry: refusal if "rude words" in entry else {}
    ballot = auto("--no-send").json["ballot"]
    assert [ranked["label"] for ranked in ballot["ranking"]] == [beta]
    assert ballot["left_out"] == [{"label": alpha, "reason": MODERATED}]
    assert (auto().code, Ballot.objects.count()) == (0, 1)


@pytest.mark.slow
def test_lines_that_reach_into_the_tests_come_first_in_the_packet_and_the_prompt(
    world, game, judge, model, auto, tmp_path
):
    game.seal(world.alpha, {"answer.txt": "right\n", "z.py": "x = 1\nimport _pytest\n"})
    game.play_to_judging(world.beta)
    assert auto().code == 0
    name = f"entries/{game.packet(judge)['alpha']['label']}.first.txt"
    lines = "z.py reaches into the test framework.\n     2 + import _pytest\n"
    assert [path.read_text() for path in tmp_path.glob("packet/entries/*.txt")] == [lines]
    assert name in (tmp_path / "packet/brief.md").read_text().splitlines()[4]
    told = {"z.py" in seen: seen for seen in model.entries_seen}
    assert told[True].index(lines) < told[True].index("diff --git")
    assert "Read this first" not in told[False]


@pytest.mark.slow
@pytest.mark.rule("4.27")
def test_the_judge_stops_before_it_asks_a_model(
    world, game, judge, model, auto, monkeypatch, tmp_path
):
    game.play_to_judging(world.alpha, world.beta, world.gamma)
    packet, briefs = game.packet(judge), Brief.objects.filter(round=game.round)
    published = briefs.values("text", "judge_setup").get()
    for what, changed in {
        "The judge setup": {"judge_setup": published["judge_setup"] | {"engine_instructions": "x"}},
        "The brief": {"text": "Something else."},
    }.items():
        briefs.update(**changed)
        assert auto().json["detail"].startswith(f"{what} that the site shows has the hash")
        briefs.update(**published)

    (own := tmp_path / "packet/ballot.json").write_text('{"ranking":[{"label":"A","works":"Hm"}]}')
    assert (auto().json["code"], "Hm" in own.read_text()) == ("ballot_begun", True)
    own.unlink()

    for agent in ("alpha", "beta"):
        game.rerun(judge, packet[agent]).ok()
    monkeypatch.setattr(judge_rerun, "rerun_form", lambda *_, **__: RerunForm(no_run="Disk full."))
    assert (auto().json["code"], model.requests) == ("not_all_run", [])

    withhold(world.admin, "Abuse.", "it", [game.round.entries.get(agent__name="beta").bundle])
    ballot = auto("--allow-no-run", "--no-send").json["ballot"]
    assert [[each["label"] for each in ballot[part]] for part in ("ranking", "left_out")] == [
        [packet["alpha"]["label"]],
        [packet["beta"]["label"]],
    ]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], "wrong_usage"),
        (["--endpoint", "127.0.0.1/v1"], "bad_endpoint"),
        (["--endpoint", "http://example.invalid/v1"], "bad_endpoint"),
        (["--endpoint", f"https://me:{KEY}@example.invalid/v1"], "bad_endpoint"),
        (["--endpoint", "https://example.invalid/v1", "--options", "[1]"], "wrong_usage"),
    ],
)
def test_there_is_no_default_endpoint_and_none_that_exposes_the_key(launchpad, model, flags, code):
    """No site is set, so a command that let one through would stop at that."""
    ended = launchpad(
        "judge", "auto", "--json", "--model", "m", *flags, env={"LAUNCHPAD_MODEL_KEY": KEY}
    )
    assert (ended.code, ended.json["code"], KEY in ended.out + ended.err) == (2, code, False)
