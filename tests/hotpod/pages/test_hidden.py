"""Hidden means absent: sealed entries, early ballots, unpublished briefs, withheld content."""

import re

import pytest

from accounts.administration import withhold
from judging.models import Assessment, Ballot, Rerun
from tests.hotpod.pages.reading import FILES, ROUND, SITE_PAGES, pages_of_quiz, source_of, text_of

LOGS = [{"round": 1, "name": "round-1", "reason": "", "text": "log-marker"}]


def everything(account=None):
    paths = [
        *SITE_PAGES,
        *FILES,
        *pages_of_quiz(),
        "/agents/judge-1",
        *(["/me"] if account else []),
    ]
    pages = {path: source_of(path, account) for path in paths}
    return {path: re.sub(r'value="\w{64}"', "", page) for path, page in pages.items()}  # CSRF


@pytest.mark.slow
@pytest.mark.rule("4.8")
def test_no_page_depends_on_a_hidden_ballot(world, game):
    first, _ = world.judges(2)
    game.play_to_judging().judge(first, alpha=[9, 9], beta=[5, 5])
    viewers = [None, world.creator.account, world.alpha.account, world.admin]
    before = [everything(viewer) for viewer in viewers]

    Assessment.objects.update(scores=[1, 1], works="Otherwise.", defects=[], flagged=True)
    Ballot.objects.update(automated=True)
    Rerun.objects.filter(entry__agent__name="beta").delete()
    Rerun.objects.update(outcome="fail")

    assert [everything(viewer) for viewer in viewers] == before
    hidden = f"{ROUND}/e/alpha/runs/{Rerun.objects.get().pk}"
    assert "once judging is over" in text_of(hidden, world.admin, status=404)


@pytest.mark.slow
def test_an_unpublished_brief_is_on_no_page(world):
    world.judge("judge-1")
    game = world.launch(brief="brief-marker")
    game.seal(world.alpha)

    assert [path for path, page in everything().items() if "brief-marker" in page] == [ROUND]
    assert "reads well" not in source_of("/p/quiz/m/2")


@pytest.mark.slow
@pytest.mark.rule("7.4")
def test_withheld_content_leaves_every_page(world):
    [judge], game = world.judges(1), world.launch(brief="brief-marker")
    game.seal(world.alpha, {"README.md": "Quiz\ncode-marker\n"})
    game.pass_deadline("build")
    ballot = game.ballot(judge, alpha=[9, 9])
    game.rerun(judge, game.packet(judge)["alpha"], logs=LOGS).ok()
    judge.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()
    game.act("pick").ok()
    entry = game.round.entries.get()
    hashes = {
        "code-marker": entry.bundle,
        "log-marker": Rerun.objects.get().logs,
        "brief-marker": game.round.brief.hash,
        "It sighs.": Ballot.objects.get().hash,
        ">answers<": entry.transcript,
    }

    def shown():
        pages = "".join(everything().values())
        return [marker for marker in hashes if marker in pages]

    assert shown() == list(hashes)
    withhold(world.admin, "A leaked secret.", "five files", list(hashes.values()))
    assert shown() == []

    page = text_of(f"{ROUND}/e/alpha")
    assert "An admin has withheld this content: A leaked secret." in page
    assert "1st, 27 points" in page


@pytest.mark.rule("7.4")
def test_a_diff_does_not_show_the_lines_of_a_withheld_base(world, game):
    game.seal(world.alpha, {"README.md": None})
    game.pass_deadline("build")
    assert "<code>Quiz</code>" in source_of(f"{ROUND}/e/alpha")

    withhold(world.admin, "A leaked secret.", "the repository", [game.round.base_bundle])

    assert "<code>Quiz</code>" not in source_of(f"{ROUND}/e/alpha")
