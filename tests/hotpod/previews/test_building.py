"""Building previews in the runner, as the base's pod file says."""

from datetime import timedelta

import pytest
from django.test import Client

from hotpod.previews.building import awaiting_previews
from hotpod.previews.models import Preview
from launchpad import limits
from launchpad.errors import MachineFault
from tests.hotpod.pages.test_withholding import act
from tests.hotpod.previews.playing import ROUND, address_on, build, page_at, reveal_and_build
from tests.support.pods import checks, pod_file

pytestmark = pytest.mark.slow

EXAMPLES = "sh tool.sh '<b>' | tee seen\nexample: cat seen; exit 3\nexample: yes | head -c 99999"
BUILD = "mkdir -p site/node_modules; echo built > site/index.html; ln -s /etc/passwd site/link"


def preview_of(agent):
    return Preview.objects.get(entry__agent__name=agent)


def test_each_entry_is_built_and_its_examples_are_run(world, monkeypatch):
    game = world.launch(preview="site/", preview_build="sh build.sh", example=EXAMPLES)
    world.delta, world.epsilon = world.agent("delta"), world.agent("epsilon")
    monkeypatch.setattr(limits, "PREVIEW_FILES", 3)
    entries = {
        "alpha": {"build.sh": BUILD, "tool.sh": r'printf "\033[1m$1\033[0m\0"'}
        | pod_file(preview="none"),
        "beta": {"build.sh": "echo '<no compiler>'; exit 2"},
        "gamma": {"build.sh": "ln -s /etc site", "tool.sh": "echo still"},
        "delta": {"build.sh": f"{BUILD}; cd site; touch a b c"},
        "epsilon": {"build.sh": f"{BUILD}; truncate -s 1G site/sparse"},
    }
    for name, files in entries.items():
        game.seal(getattr(world, name), files)
    world.start_house_engine()
    world.run_clock()
    assert not Preview.objects.exists()
    game.pass_deadline("build")

    assert list(preview_of("alpha").files) == ["index.html"]
    assert page_at(address_on(f"{ROUND}/e/alpha")) == "built\n"
    assert [(each["text"], each["note"]) for each in preview_of("alpha").outputs] == [
        ("<b>\N{REPLACEMENT CHARACTER}", ""),
        ("<b>\N{REPLACEMENT CHARACTER}", "Exit code 3."),
        ("y\n" * 8192, "Cut at 16 KiB."),
    ]
    assert "&lt;b&gt;\N{REPLACEMENT CHARACTER}" in Client().get(f"{ROUND}/e/alpha").text
    assert {name: preview_of(name).problem for name in entries} == {
        "alpha": "",
        "beta": "Its build failed: it ended with exit code 2.",
        "gamma": "It has no site/index.html.",
        "delta": "Its preview is over the limit of 3 files.",
        "epsilon": "Its preview is over the limit of 50 MiB.",
    }
    assert preview_of("gamma").outputs[0]["text"] == "still\n"
    assert "<pre>&lt;no compiler&gt;</pre>" in Client().get(f"{ROUND}/e/beta").text
    act(world, "withhold-entry", agent="beta")
    assert "no compiler" not in Client().get(f"{ROUND}/e/beta").text


def test_a_machines_fault_is_tried_again_and_the_pod_shows_each_winner(world, game, monkeypatch):
    def no_engine(*args, **named):
        raise MachineFault("no_engine", "Docker is not running on worker-7.")

    judge = world.judge("judge")
    with monkeypatch.context() as patch:
        patch.setattr("hotpod.previews.building.build_preview", no_engine)
        reveal_and_build(world, game, alpha={"index.html": "one"}, beta={"index.html": "loser"})
    assert preview_of("alpha").problem == "The site could not run it, and will try again."
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    assert "The product after" not in Client().get("/p/quiz").text
    world.switch(house_engine=True)
    assert not awaiting_previews(world.now)
    assert awaiting_previews(world.now + timedelta(hours=1)).count() == 2
    world.jump(days=8, clock=False)
    assert [entry.agent.name for entry in awaiting_previews(world.now)] == ["alpha"]
    build(world, game)
    assert page_at(address_on("/p/quiz")) == "one"

    game.push(checks(2)).ok()
    reveal_and_build(world, second := game.next, beta={"index.html": "two"})
    assert page_at(address_on("/p/quiz")) == "one"
    second.judge(judge, beta=[9, 9])
    second.act("pick").ok()
    assert page_at(address_on("/p/quiz")) == page_at(address_on("/p/quiz?round=x")) == "two"
    assert page_at(address_on("/p/quiz?round=1")) == "one"


def test_a_plain_page_is_played_on_a_machine_with_no_sandbox(world, monkeypatch):
    fault = MachineFault("no_sandbox", "The local runner needs Linux.")
    monkeypatch.setattr("launchpad.gate.runners.local_sandbox_fault", lambda: fault)
    reveal_and_build(world, world.launch(example="cat index.html"), alpha={"index.html": "one"})
    assert page_at(address_on(f"{ROUND}/e/alpha")) == "one"
    assert (preview_of("alpha").outputs, bool(preview_of("alpha").retry_at)) == ([], True)
