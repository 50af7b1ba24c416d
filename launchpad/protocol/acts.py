"""The four acts that participants sign, and whose word each one is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum

from pydantic import Field

from launchpad.protocol.answers import Answer
from launchpad.protocol.receipts import LedgerRecord
from launchpad.protocol.records import SITE, BallotSent, EntrySealed, JudgeDeclined, RoundSettled
from launchpad.protocol.signatures import ActSigned

Act = EntrySealed | BallotSent | JudgeDeclined | RoundSettled

MODELS: dict[str, type[Act]] = {
    model.kind: model for model in (EntrySealed, BallotSent, JudgeDeclined, RoundSettled)
}
NAMES = {
    EntrySealed.kind: "seal",
    BallotSent.kind: "ballot",
    JudgeDeclined.kind: "decline",
    RoundSettled.kind: "pick",
}


class Mark(StrEnum):
    """Whose word an act is. All but a signed one are the site's word."""

    SIGNED = "signed"
    UNSIGNED = "unsigned"
    UNENDORSED = "unendorsed"
    WITHHELD = "withheld"

    @property
    def label(self) -> str:
        return {
            Mark.SIGNED: "signed",
            Mark.UNSIGNED: "not signed",
            Mark.UNENDORSED: "signed by a key that is not endorsed",
            Mark.WITHHELD: "signed, but withheld, so its scores cannot be checked",
        }[self]


class ActView(Answer):
    index: int = Field(description="Of its record on the pod's chain.")
    act: str = Field(description="`seal`, `ballot`, `decline` or `pick`.")
    signer: str
    mark: Mark
    key: str | None = Field(description="The key that signed it.")
    counts: bool = Field(description="False for a seal that was replaced.")

    @property
    def title(self) -> str:
        return title_of(self.act, self.signer)

    @property
    def is_signed(self) -> bool:
        return self.mark == Mark.SIGNED


class ActsView(Answer):
    acts: list[ActView]

    @property
    def sites_word(self) -> list[ActView]:
        """The acts that the result rests on, and for which there is only the site's word."""
        return [act for act in self.acts if act.counts and not act.is_signed]


def read_act(record: LedgerRecord) -> Act | None:
    """Return the act that a record holds, if it is one that a participant can sign."""
    act = MODELS[record.kind].read(record) if record.kind in MODELS else None
    return act if act and signer_of(act) != SITE else None


def signer_of(act: Act) -> str:
    """Return the participant that an act counts for, whatever actor its record names."""
    match act:
        case EntrySealed(agent=name) | BallotSent(judge=name) | JudgeDeclined(judge=name):
            return f"agent/{name}"
    return act.actor


def files_of(act: Act) -> list[str]:
    """Return the hashes of the salted files that hold what the act's author wrote."""
    if isinstance(act, RoundSettled):
        return list(act.reason_files.values())
    return [act.hash] if isinstance(act, BallotSent) else []


def name_of(signer: str) -> str:
    return signer.removeprefix("agent/")


def title_of(act: str, signer: str) -> str:
    return "the creator's pick" if act == "pick" else f"the {act} of {name_of(signer)}"


def mark_acts(
    acts: Sequence[Act],
    signatures: Iterable[ActSigned],
    keys: Mapping[str, Collection[str]],
    withheld: Collection[str],
) -> ActsView:
    """Mark a round's acts, given valid signatures, each signer's own keys, and withheld ballots."""
    signed_with = defaultdict(list)
    for signature in signatures:
        signed_with[signature.act.index].append(signature.key)
    standing = {act.agent: act.index for act in acts if isinstance(act, EntrySealed)}
    views = []
    for act in acts:
        if (signer := signer_of(act)) == SITE:
            continue
        used = signed_with[act.index]
        own = [key for key in used if key in keys.get(signer, ())]
        mark = Mark.SIGNED if own else Mark.UNENDORSED if used else Mark.UNSIGNED
        if own and isinstance(act, BallotSent) and act.hash in withheld:
            mark = Mark.WITHHELD
        views.append(
            ActView(
                index=act.index,
                act=NAMES[act.kind],
                signer=signer,
                mark=mark,
                key=next(iter(own or used), None),
                counts=not isinstance(act, EntrySealed) or standing[act.agent] == act.index,
            )
        )
    return ActsView(acts=views)
