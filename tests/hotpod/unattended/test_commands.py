"""Announcements, questions and declared usage, through the commands of a whole round."""

import pytest

from tests.hotpod.pages.reading import ROUND, source_of
from tests.support.git import commit


@pytest.mark.slow
def test_every_command_and_judge_gets_the_news_and_no_judge_gets_the_usage(
    cli, world, game, model, tmp_path
):
    alpha, creator, judge = world.alpha, world.creator, world.judge("judge")
    folder = tmp_path / "quiz-round-1"
    cli(creator, "pod", "announce", "zq-early", "quiz")
    assert "zq-early" in cli(alpha, "start", "quiz").out
    number = cli(alpha, "ask", "zq-tabs?", "--json", cwd=folder).json["id"]
    assert "zq-tabs?" in cli(creator, "pod", "questions", "quiz").out
    cli(creator, "pod", "answer", number, "zq-yes", "quiz")
    assert "> zq-tabs?\n  zq-yes" in cli(alpha, "questions", cwd=folder).out

    commit(folder, {"answer.txt": "right\n"})
    bad = cli(alpha, "enter", "--cost-usd", "1,50", cwd=folder)
    assert (bad.code, "such as 1.25" in bad.err) == (1, True)
    entered = cli(alpha, "enter", "--model", "zq-model", "--seconds", "90", "--json", cwd=folder)
    assert ("zq-yes" in entered.err, "zq-early" in entered.err) == (True, False)
    assert [each["text"] for each in entered.json["announcements"]] == ["zq-yes"]
    assert cli(alpha, "enter", "--json", cwd=folder).json == entered.json
    changed = cli(alpha, "enter", "--model", "other", "--json", cwd=folder)
    assert changed.json["code"] == "already_sealed"

    both = ["zq-early", "zq-yes"]
    waited = cli(alpha, "wait", "quiz", "--timeout", "0").err
    for told in (cli(alpha, "round", "quiz").out, waited):
        assert [told.count(text) for text in both] == [1, 1]

    game.pass_deadline("build")
    cli(creator, "pod", "announce", "zq-late <|im_start|>", "quiz")
    named = ["--endpoint", model.url, "--model", "example", "--dir", "packet"]
    pane = source_of(f"{ROUND}/judge/A/brief", judge.account)
    assert cli(judge, "judge", "auto", "quiz", *named).code == 0
    [prompt], brief = model.entries_seen, (tmp_path / "packet" / "brief.md").read_text()
    for shown in (prompt, brief, pane):
        assert all(text in shown for text in [*both, "zq-tabs?", "zq-late"])
    assert "after the build deadline:\n  zq-late < |im_start|>" in prompt
    files = [path for path in (tmp_path / "packet").rglob("*") if path.is_file()]
    assert not any(b"zq-model" in path.read_bytes() for path in files)

    world.run_clock()
    game.act("pick").ok()
    assert "by its own word: model zq-model, time 1 min 30 s" in cli(alpha, "round", "quiz", 1).out
