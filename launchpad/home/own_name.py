"""Finds the keys and acts under this machine's own names that it did not make."""

from collections.abc import Iterable, Iterator, Sequence

from launchpad.documents import Sha256
from launchpad.home.files import round_folder
from launchpad.home.signing import OwnKey, own_keys
from launchpad.protocol.acts import NAMES, Act, name_of, read_act, signer_of, title_of
from launchpad.protocol.answers import Answer
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.signatures import ActSigned, KeyAdded, endorsed_keys
from launchpad.text import some_of


class _Hashed(Answer):
    hash: Sha256 | None = None


class _ReceiptFile(_Hashed):
    """A bare receipt, or a judge's with its ballot."""

    receipt: _Hashed | None = None


def foreign_records(site: str, pod: str, receipts: Sequence[Receipt]) -> Iterator[str]:
    """Yield the warnings for a stretch of the site's chain, or of this pod's."""
    records = [receipt.record for receipt in receipts]
    added = [KeyAdded.read(record) for record in records if record.kind == KeyAdded.kind]
    signatures = [ActSigned.read(record) for record in records if record.kind == ActSigned.kind]
    acts = [(each.hash, act) for each in receipts if (act := read_act(each.record))]
    for own in own_keys(site).values():
        yield from foreign_keys(own, added)
        yield from foreign_acts(own, pod, acts, signatures)


def foreign_keys(own: OwnKey, added: Sequence[KeyAdded]) -> Iterator[str]:
    """Yield a warning if the signer has keys that this machine neither made nor endorsed."""
    added = [record for record in added if record.actor == own.signer]
    keys = {record.key for record in added}
    if keys and (foreign := sorted(keys - endorsed_keys(added, own.known_keys()))):
        yield (
            f"The ledger has a signing key for {name_of(own.signer)} that this machine did not "
            f"make: {some_of(foreign, 3)}. If `launchpad signing-key show` prints "
            "it on another machine of yours, run `launchpad signing-key endorse KEY` here. "
            "If not, the site or someone with your API key added it."
        )


def foreign_acts(
    own: OwnKey, pod: str, acts: Iterable[tuple[str, Act]], signatures: Sequence[ActSigned]
) -> Iterator[str]:
    """Yield a warning for each of the signer's acts, given with its hash, that is new here."""
    for digest, act in acts:
        if signer_of(act) != own.signer or digest in _receipts_held(own.site, pod, act.round):
            continue
        if not any(
            each.act.hash == digest
            and each.key in own.known_keys()
            and each.is_valid(own.site, pod, act, own.signer)
            for each in signatures
        ):
            yield (
                f"The ledger has {title_of(NAMES[act.kind], own.signer)} in round {act.round} of "
                f"{pod} (record {act.index}), which this machine did not make. "
                f"`launchpad sign {pod} {act.round}` shows it, and can sign it if it is yours. "
                "If not, the site or someone with your API key made it."
            )


def _receipts_held(site: str, pod: str, round: int) -> set[str | None]:
    paths = round_folder(site, pod, round, "").rglob("*.receipt.json")
    files = (_ReceiptFile.parse(path.read_bytes(), str(path)) for path in paths)
    return {(file.receipt or file).hash for file in files}
