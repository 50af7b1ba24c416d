import json

import pytest

from tests.support.game import DEFECT


@pytest.mark.slow
def test_the_file_and_the_site_share_one_draft(cli, world, game, tmp_path):
    judge, folder = world.judge("judge"), tmp_path / "packet"
    game.play_to_judging(world.alpha).ballot(judge, alpha=[1, 1])
    cli(judge, "judge", "fetch", "quiz", "--dir", folder)

    def share(*flags):
        return cli(judge, "judge", "draft", "--json", *flags, cwd=folder).json

    def ballot(works):
        return {"ranking": [{"label": "A", "scores": [8, 6], "works": works, "defects": [DEFECT]}]}

    def write_on_site(works):
        version = judge.get(f"{game.path}/draft").ok()["version"]
        judge.put(f"{game.path}/draft", {"version": version, "ballot": ballot(works)}).ok()

    def write_in_file(works):
        (folder / "ballot.json").write_text(json.dumps(ballot(works)))

    def in_file(name="ballot.json"):
        return json.loads((folder / name).read_bytes())["ranking"][0]["works"]

    def on_site():
        return judge.get(f"{game.path}/draft").ok()["ballot"]["ranking"][0]["works"]

    assert share()["kept"] is None
    write_on_site("one")
    assert (share()["kept"], in_file()) == ("site", "one")
    write_in_file("two")
    assert (share()["kept"], on_site()) == ("file", "two")

    write_in_file("three")
    write_on_site("four")
    assert share()["code"] == "stale_draft"
    assert (in_file(), on_site(), in_file("ballot.other.json")) == ("three", "four", "four")
    assert cli(judge, "judge", "send", "--json", cwd=folder).json["code"] == "stale_draft"
    share("--keep", "site")
    assert (in_file(), in_file("ballot.other.json")) == ("four", "three")

    assert cli(judge, "judge", "send", cwd=folder).code == 0
    world.run_clock()
    assert game.entries["alpha"]["judges_points"] == 22
