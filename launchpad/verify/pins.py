"""Compares the evidence with the keys and the chain heads that this machine has pinned."""

from collections.abc import Sequence

from launchpad.home.pins import Pin, history_rewritten, key_changed
from launchpad.protocol.acts import name_of
from launchpad.protocol.signatures import KeyAdded, by_signer
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import Disproved


def check_pin(evidence: Evidence, pins: Sequence[Pin]) -> None:
    site, report = evidence.manifest.site, evidence.report
    # Any key can sign any address, so knowing the key from elsewhere does not vouch for this one.
    named = next((pin for pin in pins if pin.url == site.url), None)
    if named is None:
        report.cannot_prove(
            f"That the key is that of {site.url}. Compare it with {site.url}/api/v1/site."
        )
    elif named.key != site.key:
        raise key_changed(named, site.key)
    for pin in pins:
        if pin.key == site.key:
            report.prove(f"The key is the one that this machine remembers for {pin.url}.")
            _check_heads(evidence, pin)
            _check_first_keys(evidence, pin)
    report.cannot_prove(
        "That others are shown the same history, or that the round has no later record, such as "
        "a correction. Compare the head with theirs."
    )


def _check_heads(evidence: Evidence, pin: Pin) -> None:
    for seen in pin.heads(evidence.chain_name):
        if (index := seen.record.index) < len(evidence.hashes):
            if evidence.hashes[index] != seen.hash:
                raise history_rewritten(pin, seen)
            evidence.report.prove(f"The chain holds record {index}, as this machine saw it before.")


def _check_first_keys(evidence: Evidence, pin: Pin) -> None:
    remembered = pin.first_keys()
    for signer, (first, *_) in by_signer(evidence.site.all(KeyAdded)).items():
        if (earlier := remembered.get(signer, first.key)) != first.key:
            raise Disproved(
                "signature",
                f"The first key of {name_of(signer)} was swapped: it is {first.key} here, and was "
                f"{earlier} in a round that this machine verified before.",
                "Ask its owner which one is real. If the site was restored from a backup, "
                f"run `launchpad verify --forget {pin.url}`.",
            )
