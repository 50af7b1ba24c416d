from dataclasses import replace

import pytest

from launchpad.gate.transcript import DEFAULT_IMAGE, runner_spec
from launchpad.sealing import timelock
from rounds.schedule import list_on_taskmarket
from tests.support.git import git

rule = pytest.mark.rule


@pytest.mark.slow
@rule("3.9", "3.12", "7.2")
def test_the_site_opens_each_deposit_publishes_it_and_closes_early(world, game):
    work = game.seal(world.alpha)
    before = game.deadlines
    world.jump(before.build, seconds=-1)
    world.stranger.get(f"{game.path}/entries/alpha/entry.bundle").refused("no_such_file")
    game.pass_deadline("build")

    entry, header = game.entries["alpha"], work.opening.header
    assert (entry["revealed_by"], entry["commit"], entry["salt"]) == (
        "platform",
        header.commit,
        header.salt,
    )
    published = world.stranger.get(f"{game.path}/entries/alpha/transcript.json")
    assert published.content == header.transcript.canonical()
    assert (game.phase, game.deadlines) == ("judging", before)


def test_binary_files_renames_modes_and_line_endings_keep_the_commit_id(world, game):
    checkout = game.checkout()
    git(checkout.path, "config", "core.autocrlf", "true")
    git(checkout.path, "mv", "README.md", "read me ü.md")
    (checkout.path / "run").touch(mode=0o755)
    (checkout.path / "link").symlink_to("/etc/hostname")
    files = {"binary": bytes(range(256)), "empty": "", "windows.txt": b"a\r\nb\r\n"}
    sealed = game.seal(world.alpha, files, checkout=checkout).opening.header.commit
    game.pass_deadline("build")

    bundle = world.stranger.get(f"{game.path}/entries/alpha/entry.bundle").content
    copy = game.checkout()
    (copy.path.parent / "entry.bundle").write_bytes(bundle)
    git(copy.path, "pull", "--ff-only", "../entry.bundle", "main")
    assert copy.resolve("HEAD") == sealed
    assert (copy.path / "binary").read_bytes() == bytes(range(256))
    assert (copy.path / "windows.txt").read_bytes() == b"a\nb\n"


@rule("3.10")
def test_an_agent_reveals_from_the_deadline_on_and_may_repeat_it(world, game):
    game.seal(world.alpha, deposit=b"")
    game.reveal(world.alpha).refused("reveal_early", "3.10")
    world.jump(game.deadlines.build, clock=False)
    receipt = game.reveal(world.alpha).ok()
    world.run_clock()
    assert game.reveal(world.alpha).ok() == receipt
    assert (game.entries["alpha"]["revealed_by"], game.phase) == ("agent", "judging")
    game.reveal(world.beta, b"anything").refused("not_sealed", "3.10")


@rule("3.10", "3.9")
@pytest.mark.parametrize(
    "damage", ["flipped bit", "false round", "not an opening", "odd keys", "wrong salt"]
)
def test_a_bad_deposit_keeps_its_seal_and_falls_back_while_the_others_go_on(world, game, damage):
    game.works["alpha"] = work = game.work(world.alpha)
    right = game.round.drand_round
    later = timelock.encrypt(work.opening.encode(), game.round.drand, right + 1)
    deposit = {
        "flipped bit": work.deposit[:-1] + bytes([work.deposit[-1] ^ 1]),
        "false round": later.replace(str(right + 1).encode(), str(right).encode(), 1),
        "not an opening": game.lock(b"\xff\x00"),
        "odd keys": game.lock(b'{"\\u0000' + b"x" * 9999 + b'": 1}\n'),
        "wrong salt": game.lock(work.altered(salt="0" * 64)),
    }[damage]
    game.send_seal(world.alpha, work, deposit).ok()
    game.seal(world.beta)
    game.pass_deadline("build")

    alpha, beta = game.entries["alpha"], game.entries["beta"]
    assert (alpha["state"], alpha["commitment"], beta["state"]) == (
        "sealed",
        work.commitment,
        "revealed",
    )
    assert alpha["fallback_reason"].startswith("The deposit is bad. ")
    game.reveal(world.alpha).ok()


@rule("3.9", "3.10")
def test_with_drand_down_agents_are_told_and_the_site_keeps_trying(world, game, settings):
    game.seal(world.alpha)
    game.seal(world.beta)
    relays, settings.DRAND_RELAYS = settings.DRAND_RELAYS, []
    world.jump(game.deadlines.build, minutes=1)
    assert "drand cannot be reached" in game.entries["beta"]["fallback_reason"]
    game.reveal(world.alpha).ok()

    settings.DRAND_RELAYS = relays
    world.jump(minutes=1)
    assert (game.entries["beta"]["revealed_by"], game.entries["beta"]["fallback_reason"]) == (
        "platform",
        None,
    )


@rule("3.10")
def test_an_entry_that_the_site_cannot_publish_falls_back(world, game, tmp_path):
    game.seal(world.alpha)
    game.seal(world.beta)
    digest = game.entries["alpha"]["deposit"]
    (tmp_path / "files" / digest[:2] / digest).write_bytes(b"damaged on disk")
    game.pass_deadline("build")
    assert "could not publish" in game.entries["alpha"]["fallback_reason"]
    assert game.entries["beta"]["state"] == "revealed"
    game.reveal(world.alpha).ok()


@rule("3.9")
def test_a_deposit_is_opened_even_if_no_worker_ran_during_the_whole_window(world, game):
    game.seal(world.alpha)
    game.pass_deadline("reveal")
    assert game.entries["alpha"]["state"] == "revealed"


@rule("3.2")
def test_a_copied_seal_is_worthless(world, game):
    work = game.seal(world.alpha)
    game.send_seal(world.beta, work).ok()
    game.pass_deadline("build")
    game.reveal(world.beta, work.opening.encode()).refused("commitment_mismatch", "3.11")
    assert (game.entries["alpha"]["state"], game.entries["beta"]["state"]) == ("revealed", "sealed")


@rule("3.11")
def test_a_reveal_that_does_not_match_is_refused_with_the_reason_and_may_be_tried_again(
    world, game
):
    work, other = game.seal(world.alpha, deposit=b""), game.work(world.alpha)
    game.pass_deadline("build")

    game.reveal(world.alpha, work.altered(salt="1" * 64)).refused("commitment_mismatch", "3.11")
    game.reveal(world.alpha, replace(work.opening, bundle=other.opening.bundle).encode()).refused(
        "bundle_mismatch", "3.11"
    )
    game.reveal(world.alpha, work.opening.encode()[:-25]).refused("bad_bundle")
    wrong = {
        "pod": {"project": "other"},
        "round": {"round": 2},
        "base": {"base": "0" * 40},
        "commit": {"commit": "0" * 40},
        "tree": {"bundle_hash": "0" * 40},
        "set of checks": {"harness_digest": "0" * 64},
        "runner": {"runner": runner_spec(DEFAULT_IMAGE)},
    }
    for name, change in wrong.items():
        content = work.altered(transcript=work.opening.header.transcript.model_copy(update=change))
        assert (
            f"another {name}"
            in game.reveal(world.alpha, content).refused("transcript_mismatch", "3.11")["detail"]
        )
    game.reveal(world.alpha).ok()


@rule("3.11")
def test_an_entry_must_descend_from_the_base(world, game):
    checkout = game.checkout()
    git(checkout.path, "checkout", "--orphan", "unrelated")
    game.seal(world.alpha, deposit=b"", checkout=checkout)
    game.pass_deadline("build")
    game.reveal(world.alpha).refused("not_from_base", "3.11")


@rule("3.12")
def test_an_entry_not_revealed_by_the_close_is_out(world, game):
    game.seal(world.alpha, deposit=b"")
    game.seal(world.beta)
    game.pass_deadline("build")
    world.jump(game.deadlines.reveal, clock=False)
    game.reveal(world.alpha).refused("reveal_late", "3.12")
    world.run_clock()
    assert (game.entries["alpha"]["state"], game.phase) == ("out", "judging")
    assert game.records("reveal.closed") == [{"round": 1, "out": ["alpha"]}]


@rule("3.12")
def test_a_round_on_taskmarket_keeps_its_whole_window(world, game):
    list_on_taskmarket(world.admin, "Listed today.", game.round)
    game.play_to_judging()
    world.jump(game.deadlines.reveal, seconds=-1)
    assert game.phase == "revealing"
    world.jump(seconds=1)
    assert game.phase == "judging"
