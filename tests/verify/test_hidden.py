"""Evidence of rounds with hidden checks, honest and forged by the site."""

import io
import json

import pytest

from launchpad.canonical import canonical_json
from launchpad.gate.runners import local_sandbox_fault
from launchpad.verify import Disproved, verify_evidence
from tests.support.machine import unavailable
from tests.verify.forgery import Forgery

LATE = "2031-01-01T00:00:00Z"


def said(played, name):
    report = verify_evidence(io.BytesIO(played(name).evidence))
    return " ".join(report.proved + report.not_proved + report.warnings)


@pytest.mark.slow
def test_it_proves_the_seal_and_adds_up_the_runs(played):
    words = said(played, "hidden")
    assert "(2 files) are those that were sealed before the build deadline" in words
    assert "give: alpha 2 of 2, beta 1 of 2." in words


@pytest.mark.slow
def test_it_says_when_they_were_not_revealed(played):
    assert "sealed and never revealed" in said(played, "hidden_unopened")


@pytest.mark.slow
def test_it_says_when_they_are_withheld(played):
    assert "What the hidden checks are, as they are withheld" in said(played, "hidden_withheld")


def sealed_late(forgery):
    forgery.record("hidden.sealed")["at"] = LATE


def sealed_by_the_site(forgery):
    forgery.record("hidden.sealed")["actor"] = "site"


def replaced_in_silence(forgery):
    forgery.data("hidden.sealed")["replaces"] = None


def swapped_after_the_deadline(forgery):
    reveal = forgery.data("hidden.revealed")
    reveal["commitment"] = forgery.put_file(forgery.take_file(reveal["commitment"]) + b" ")


def swapped_with_their_seal(forgery):
    swapped_after_the_deadline(forgery)
    forgery.data("hidden.sealed")["commitment"] = forgery.data("hidden.revealed")["commitment"]


def revealed_by_an_entrant(forgery):
    forgery.record("hidden.revealed")["actor"] = "agent/alpha"


def run_and_never_revealed(forgery):
    forgery.take_file(forgery.drop("hidden.revealed")["commitment"])


def _without_them(forgery):
    run_and_never_revealed(forgery)
    forgery.edit_ballot("judge", lambda b: [*map(forgery.take_file, b.pop("hidden").values())])


def unopened_in_a_hurry(forgery):
    _without_them(forgery)


def unopened_in_silence(forgery):
    _without_them(forgery)
    forgery.record("reveal.closed")["at"] = forgery.data("round.opened")["deadlines"]["reveal"]


def unopened_as_bad(forgery):
    unopened_in_silence(forgery)
    beacon = forgery.record("beacon.verified")
    forgery.add_after(beacon, "hidden.fell_back", reason="It is bad.", deposit_is_bad=True)


def runs_exchanged(forgery):
    def exchange(ballot):
        ballot["hidden"] = dict(
            zip(ballot["hidden"], [*ballot["hidden"].values()][::-1], strict=True)
        )

    forgery.edit_ballot("judge", exchange)


@pytest.mark.parametrize(
    ("forge", "named"),
    [
        (sealed_late, "outside the build window"),
        (sealed_by_the_site, "other than the creator"),
        (replaced_in_silence, "the seal that they replace"),
        (swapped_after_the_deadline, "that were revealed"),
        (swapped_with_their_seal, "not what their deposit holds"),
        (revealed_by_an_entrant, "by the creator or from their deposit"),
        (run_and_never_revealed, "never revealed"),
        (unopened_in_a_hurry, "closed early"),
        (unopened_in_silence, "was not told"),
        (unopened_as_bad, "called it bad"),
        (runs_exchanged, "of another commit"),
    ],
)
@pytest.mark.slow
def test_a_site_that_forges_with_its_own_key_is_caught(played, forge, named):
    forge(forgery := Forgery(played("hidden").evidence))
    with pytest.raises(Disproved, match=named) as caught:
        verify_evidence(forgery.signed())
    assert caught.value.code == "bad_hidden"


@pytest.mark.slow
def test_the_creators_receipt_shows_a_replacement_that_it_did_not_make(played, tmp_path):
    round = played("hidden")
    first, last = (r for r in round.receipts if r.record.kind == "hidden.sealed")
    (path := tmp_path / "receipt.json").write_bytes(canonical_json(last.as_json()))
    verify_evidence(io.BytesIO(round.evidence), receipts=[path])
    path.write_bytes(canonical_json(first.as_json()))
    with pytest.raises(Disproved, match="replaces it"):
        verify_evidence(io.BytesIO(round.evidence), receipts=[path])


@pytest.mark.slow
def test_a_rerun_catches_a_count_that_the_checks_do_not_give(played):
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    forgery = Forgery(played("hidden").evidence)
    proved = verify_evidence(forgery.plain(), rerun=True).proved
    assert "Run here, the hidden checks give: alpha 2 of 2, beta 1 of 2." in proved

    def flatter(ballot):
        for label, digest in ballot["hidden"].items():
            run = json.loads(forgery.take_file(digest).replace(b"failed", b"passed"))
            ballot["hidden"][label] = forgery.put_file(canonical_json(run))

    forgery.edit_ballot("judge", flatter)
    with pytest.raises(Disproved, match="beta 1 of 2, where the round has 2 of 2"):
        verify_evidence(forgery.signed(), rerun=True)
