"""A defect that names a line, from the ballot to the entrant."""

import hashlib
import json
import re

import pytest

from accounts.administration import withhold
from judging.models import Ballot
from launchpad import limits
from launchpad.cli.describe import brief_lines, feedback_lines
from launchpad.protocol.rounds import EntryDetail, RoundView
from launchpad.protocol.salted import with_hashed_paths
from launchpad.rulebook.ballots import BallotForm, Defect
from tests.hotpod.pages.reading import ROUND, source_of, words
from tests.hotpod.pages.test_withholding import evidence_of
from tests.support.game import DEFECT

PATH = "z <b>&.txt"


def at(line, path=PATH, **more):
    return DEFECT | {"observed": f"Seen at {line}.", "at": {"path": path, "line": line, **more}}


def test_a_defect_without_a_line_keeps_the_bytes_that_older_ballots_hashed():
    assert Defect(**DEFECT).as_json() == Defect(**DEFECT, at=None).as_json() == DEFECT


def test_defects_at_their_limit_are_still_within_it_once_their_paths_are_hashed():
    def form(length):
        defect = {"steps": "s" * length, "observed": "o", "expected": "e", "at": at(1, "a")["at"]}
        return BallotForm(
            ranking=[{"label": "A", "scores": [5], "works": "w", "defects": [defect]}]
        )

    most = limits.FEEDBACK_CHARACTERS - 66
    assert len(with_hashed_paths(form(most), "0" * 64).ranking[0].defects[0].at.path) == 64
    with pytest.raises(ValueError, match="over the limit"):
        form(most + 1)


@pytest.mark.slow
@pytest.mark.rule("4.7")
def test_a_defect_reaches_the_entrant_at_its_line(world, game, cli, tmp_path):
    judge = world.judge("judge")
    game.seal(world.alpha, {"README.md": None, PATH: "one\ntwo\nthree\n"})
    game.pass_deadline("build")
    ballot = game.ballot(judge, alpha=[9, 9])

    def send(*defects):
        ballot["ranking"][0]["defects"] = defects
        return judge.put(f"{game.path}/ballot", ballot)

    for bad in (at(0), at("2"), at(1, ""), at(1, "a\0"), at(1, side="old")):
        assert "defect 1, at" in send(bad).refused("invalid_document")["detail"]
    refusal = send(DEFECT, at(1, f"entries/A/{PATH}")).refused("invalid_ballot", "4.7")
    assert refusal["faults"] == [f"entries/A/{PATH} (entry A, defect 2)"]
    ballot["ranking"][0]["defects"] = [at(2), at(1, "README.md", removed=True), at(99), DEFECT]
    cli(judge, "judge", "fetch", "quiz", "1", "--dir", tmp_path / "packet")
    (tmp_path / "packet" / "ballot.json").write_text(json.dumps(ballot))
    sent = cli(judge, "judge", "send", "quiz", "1", "--dir", tmp_path / "packet")
    assert sent.code == 0, sent.err
    world.run_clock()
    game.act("pick").ok()

    def detail():
        return EntryDetail(**world.stranger.get(f"{game.path}/entries/alpha").ok())

    source = source_of(f"{ROUND}/e/alpha")
    before = {
        note: line
        for line, note in re.findall(
            r'<code>(\w+)</code></div><section class="line-note" id="(.+?)"', source
        )
    }
    assert before == {"changes-judge-1": "two", "changes-judge-2": "Quiz"}
    assert 'id="changes-judge-3"' in source, (
        "A line that is not shown has its defect below the file."
    )
    assert words(source).count(f"{PATH}, line 2") == 2
    assert f"    At: {PATH}, line 2" in feedback_lines(detail(), [])
    assert "  At: README.md, removed line 1" in brief_lines(RoundView(**game.next.view))

    withhold(world.admin, "It is copied.", "alpha", [], game.round.winner.subjects[:1])
    assert [defect.at for defect in detail().feedback[0].defects] == [None] * 4
    assert "z &lt;b" not in source_of(ROUND) + source_of("/p/quiz/m/2")
    files, _ = evidence_of(game)
    assert not [content for content in files.values() if PATH.encode() in content]
    kept = json.loads(files[Ballot.objects.get().hash])
    hashed = hashlib.sha256((kept["salt"] + PATH).encode()).hexdigest()
    assert kept["form"]["ranking"][0]["defects"][0] == at(2, hashed, removed=False)
