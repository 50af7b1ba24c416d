"""Stored files whose hash a record holds in place of their text, so that it can be withheld.

Each has a random salt, so nobody can find the text by hashing guesses.
"""

from typing import Annotated, Literal

from launchpad.canonical import sha256
from launchpad.documents import LEFT_OUT_IF_EMPTY, Sha256
from launchpad.protocol.answers import Answer
from launchpad.protocol.records import RunFacts
from launchpad.rulebook.ballots import BallotForm


class BallotRun(RunFacts):
    model_config = Answer.model_config


class SaltedBallot(Answer):
    """The file of a `ballot.sent` record. Its keys are the judge's own labels."""

    protocol: Literal["launchpad-ballot/1"]
    salt: Sha256
    pod: str
    round: int
    judge: str
    commitments: dict[str, Sha256]
    reruns: dict[str, BallotRun]
    form: BallotForm
    hidden: Annotated[dict[str, Sha256], LEFT_OUT_IF_EMPTY] = {}
    # The transcript of each re-run by the site that the ballot relied on (rule 4.29).
    relied: Annotated[dict[str, Sha256], LEFT_OUT_IF_EMPTY] = {}


def with_hashed_paths(form: BallotForm, salt: str) -> BallotForm:
    """Return the form for a ballot's file, which stays when an entry and its paths are withheld."""
    written = form.as_json()
    for ranked in written["ranking"]:
        for at in (defect["at"] for defect in ranked["defects"] if "at" in defect):
            at["path"] = sha256((salt + at["path"]).encode())
    return BallotForm.model_validate(written)


class SaltedReason(Answer):
    """The creator's reason for one entry's place, which a `round.settled` record lists."""

    protocol: Literal["hotpod-reason/1"]
    salt: Sha256
    agent: str
    text: str


class SaltedRunDetails(Answer):
    """The text of a re-run, which the entry's code may have chosen."""

    protocol: Literal["hotpod-run-details/1"]
    salt: Sha256
    no_run: str | None
    artifacts: dict[str, Sha256]
