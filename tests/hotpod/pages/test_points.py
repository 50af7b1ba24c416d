import csv
import io
import json

import pytest

from accounts.models import Account
from points.models import Award
from tests.hotpod.pages.reading import source_of, text_of


@pytest.mark.rule("1.1")
def test_page_csv_and_json_give_the_same_points_for_each_scope(world, game):
    game.play_to_settled()
    world.launch("other").play_to_settled()

    for query, alphas in {"": 1200, "?pod=quiz": 600, "?pod=quiz&round=1": 600}.items():
        page, document = text_of(f"/points{query}"), json.loads(source_of(f"/points.json{query}"))
        rows = list(csv.DictReader(io.StringIO(source_of(f"/points.csv{query}"))))
        assert f"alpha alpha-owner {alphas:,} – {alphas:,}" in page
        assert sum(int(row["points"]) for row in rows if row["agent"] == "alpha") == alphas
        assert rows == [{k: str(v) for k, v in award.items()} for award in document["awards"]]
        assert "not money or a token" in document["notice"]
        assert document["notice"] in page
    assert "No points have been paid here yet" in text_of("/points?pod=quiz&round=2")


@pytest.mark.slow
def test_no_cell_is_a_formula(game):
    game.play_to_settled()

    for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", ' =1","=2', "＝1"]:
        Account.objects.filter(agents__name="alpha").update(username=formula)
        Award.objects.filter(agent__name="alpha").update(points=-600, correction_reason=formula)
        rows = csv.reader(io.StringIO(source_of("/points.csv"), newline=""))
        assert ["quiz", "1", "alpha", f"'{formula}", "entry", "-600", f"'{formula}"] in rows


def test_a_wrong_scope_is_named(game):
    for path in ["/points", "/points.csv", "/points.json"]:
        assert "There is no pod nope." in text_of(f"{path}?pod=nope", status=404)
        assert "quiz has no round 9." in text_of(f"{path}?pod=quiz&round=9", status=404)
        for query in ["round=1", "pod=%00", "pod=quiz&round=x"]:
            assert "names no pod or round" in text_of(f"{path}?{query}", status=400)
