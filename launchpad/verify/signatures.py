"""Checks participants' keys and signatures, and says whose word each act is."""

from collections.abc import Collection, Mapping, Sequence
from typing import cast

from launchpad.home.own_name import foreign_acts, foreign_keys
from launchpad.home.signing import OwnKey
from launchpad.protocol.acts import MODELS, Act, ActsView, mark_acts, name_of, signer_of
from launchpad.protocol.signatures import ActSigned, KeyAdded, RecordId, by_signer, endorsed_keys
from launchpad.text import some_of
from launchpad.verify.evidence import Evidence
from launchpad.verify.receipts import HeldReceipt
from launchpad.verify.report import count, each, fail, require

Keys = dict[str, list[KeyAdded]]  # By signer, in the order of the site's chain.


def check_signatures(
    evidence: Evidence,
    given: Mapping[str, Collection[str]],
    own: Mapping[str, OwnKey],
    held: Sequence[HeldReceipt],
) -> None:
    """Mark each act. A signer's keys that are `given` or `own` replace the site's word for them."""
    report, added = evidence.report, _checked_keys(evidence)
    acts = cast("list[Act]", evidence.round.in_order(*MODELS.values()))
    signatures, by_index = evidence.round.all(ActSigned), {act.index: act for act in acts}
    for signature in signatures:
        _check_signature(evidence, signature, by_index, added)

    known = {signer: set(keys) for signer, keys in given.items()}
    for signer, key in own.items():
        known[signer] = known.get(signer, set()) | key.known_keys()
        report.warnings += foreign_keys(key, added.get(signer, []))
        hashed = ((evidence.hashes[act.index], act) for act in acts)
        report.warnings += foreign_acts(key, evidence.manifest.pod, hashed, signatures)
    keys = {signer: endorsed_keys(added[signer], known.get(signer, ())) for signer in added}

    copies = {each.receipt.record.data["hash"] for each in held if each.ballot}
    view = mark_acts(acts, signatures, keys, set(evidence.manifest.withheld) - copies)
    report.acts, report.rests_on_site = view.acts, bool(view.sites_word)
    report.signing_keys = {signer: records[0].key for signer, records in added.items()}
    report.known_signers = sorted(known.keys() & added.keys())
    for signer in given:
        _warn_about_given(evidence, view, signer, added.get(signer, []), keys.get(signer, set()))
    _report_marks(evidence, view, known)
    _report_witnesses(evidence, [s for s in signatures if s.key in keys[s.actor]], known)


def _checked_keys(evidence: Evidence) -> Keys:
    added, site = by_signer(evidence.site.all(KeyAdded)), evidence.manifest.site.key
    for signer, records in added.items():
        for record in records:
            forged = f"The key {record.key} of {name_of(signer)} was not signed by {record.by}."
            require(record.is_valid(site, signer), "signature", forged)
    # The site chooses which of its own records to show, but cannot leave out any of the pod's.
    for signature in evidence.pod.all(ActSigned):
        if (records := added.get(signature.actor, [])) and records[0].key != signature.first_key:
            fail(
                "signature",
                f"The first key of {name_of(signature.actor)} was swapped: record "
                f"{signature.index} gives it as {signature.first_key}, and not {records[0].key}.",
            )
    return added


def _check_signature(
    evidence: Evidence, signature: ActSigned, acts: dict[int, Act], added: Keys
) -> None:
    signer, manifest = signature.actor, evidence.manifest
    whose = f"The signature of {name_of(signer)} in record {signature.index}"
    for head in (signature.act, *signature.seen):
        require(
            _is_in_chain(evidence, head),
            "signature",
            f"{whose} is for another history: record {head.index}, or one before it, has been "
            "added, dropped or changed since.",
        )
    act = acts.get(signature.act.index)
    if act is None or signer_of(act) != signer:
        fail("signature", f"{whose} is not for an act of its own in this round.")
    on_ledger = signature.key in {record.key for record in added.get(signer, [])}
    require(on_ledger, "signature", f"{whose} is by a key that the ledger does not have.")
    is_valid = signature.is_valid(manifest.site.key, manifest.pod, act, signer)
    require(is_valid, "signature", f"{whose} was not made by its key for this act.")


def _is_in_chain(evidence: Evidence, head: RecordId) -> bool:
    return evidence.hashes[head.index : head.index + 1] == [head.hash]


def _warn_about_given(
    evidence: Evidence, view: ActsView, signer: str, added: list[KeyAdded], keys: set[str]
) -> None:
    if not any(act.signer == signer for act in view.acts):
        evidence.report.warn(f"You gave a key for {name_of(signer)}, which has no act here.")
    elif added and added[0].key not in keys:
        evidence.report.warn(
            f"The site says that the first key of {name_of(signer)} is {added[0].key}. That is "
            "not one that you gave, so what it signed is marked as the site's word."
        )


def _report_marks(evidence: Evidence, view: ActsView, known: Collection[str]) -> None:
    report, signed = evidence.report, [act for act in view.acts if act.is_signed]
    if signed:
        subject = each(len(signed), len(view.acts), "act")
        report.prove(f"{subject} is signed by its author's key, for this history alone.")
    if unsigned := view.sites_word:
        report.cannot_prove(
            f"That the site did not invent or change {count(len(unsigned), 'act')} that the "
            f"result rests on: {some_of([act.title for act in unsigned])}."
        )
    if names := sorted({name_of(act.signer) for act in signed if act.signer not in known}):
        report.cannot_prove(
            f"That the site did not invent the first key of {some_of(names)}. Ask each for its "
            "key, and give it with --signer."
        )


def _report_witnesses(
    evidence: Evidence, signatures: list[ActSigned], known: Collection[str]
) -> None:
    """Say how far the chain is fixed by any signer, and by one whose key is known here."""

    def reach(signature: ActSigned) -> int:
        return max(head.index for head in (signature.act, *signature.seen))

    of_known = [signature for signature in signatures if signature.actor in known]
    latest = (max(found, key=reach) for found in (signatures, of_known) if found)
    for signer, index in {last.actor: reach(last) for last in latest}.items():
        key = "The key that you know for" if signer in known else "The key of"
        evidence.report.prove(f"{key} {name_of(signer)} signed the chain up to record {index}.")
