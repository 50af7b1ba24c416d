"""What opens a seal. Time-locked, it is the deposit; in the clear, it is the agent's reveal."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from launchpad.canonical import canonical_json
from launchpad.documents import LEFT_OUT_IF_EMPTY, Document, GitId, Programs, Sha256
from launchpad.errors import Invalid
from launchpad.gate.transcript import Transcript, runner_spec
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files
from launchpad.sealing.commitment import commitment_of
from launchpad.sealing.usage import Encrypted


class Header(Document):
    protocol: Literal["launchpad-deposit/1"] = "launchpad-deposit/1"
    commit: GitId
    salt: Sha256
    transcript: Transcript
    programs: Programs = {}
    declaration: Annotated[Encrypted, LEFT_OUT_IF_EMPTY] = ""


@dataclass(frozen=True)
class Opening:
    header: Header
    bundle: bytes

    def encode(self) -> bytes:
        return canonical_json(self.header.as_json()) + b"\n" + self.bundle

    @classmethod
    def decode(cls, content: bytes) -> Self:
        header, _, bundle = content.partition(b"\n")
        return cls(Header.parse(header, "The reveal's first line"), bundle)


@dataclass(frozen=True)
class RoundTerms:
    """What every transcript of a round must agree with."""

    pod: str
    round: int
    base: str
    harness_digest: str
    runner: str

    def check_transcript(self, transcript: Transcript, commit: str, tree: str, rule: str) -> None:
        pairs = {
            "pod": (transcript.project, self.pod),
            "round": (transcript.round, self.round),
            "base": (transcript.base, self.base),
            "commit": (transcript.commit, commit),
            "tree": (transcript.bundle_hash, tree),
            "set of checks": (transcript.harness_digest, self.harness_digest),
            "runner": (transcript.runner, runner_spec(self.runner)),
        }
        for name, (given, wanted) in pairs.items():
            if given != wanted:
                raise Invalid(
                    "transcript_mismatch",
                    f"The transcript is for another {name}: {given}, where the round has {wanted}.",
                    remedy="Send the transcript of this commit's gate, run in the round's runner.",
                    rule=rule,
                )


def check_opening(
    opening: Opening, commitment: str, *, site: str, agent: str, terms: RoundTerms, repo: Repo
) -> None:
    """Check an opening against its seal (rule 3.11). `repo` has the base, and gains the entry."""
    commit, salt = opening.header.commit, opening.header.salt
    made = commitment_of(
        site=site, pod=terms.pod, round=terms.round, agent=agent, commit=commit, salt=salt
    )
    if made != commitment:
        raise _mismatch("commitment_mismatch", "This commit and salt do not give the commitment.")
    if read_bundle(repo, opening.bundle) != commit:
        raise _mismatch("bundle_mismatch", f"The bundle is not of the sealed commit, {commit}.")
    if not repo.is_ancestor(terms.base, commit):
        raise _mismatch(
            "not_from_base", f"The commit does not descend from the base, {terms.base}."
        )
    list_files(repo, commit)  # Refuses a tree that is over the limits.
    terms.check_transcript(opening.header.transcript, commit, repo.tree_id(commit), rule="3.11")


def _mismatch(code: str, message: str) -> Invalid:
    remedy = "Nothing was lost. Use the commit and salt that were sealed, on top of the base."
    return Invalid(code, message, remedy=remedy, rule="3.11")
