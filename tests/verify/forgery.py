"""Evidence taken apart, changed, and put together again by someone with or without the key."""

import io
import json
from zipfile import ZIP_STORED, ZipFile

from hotpod.presenters.evidence import write_evidence
from launchpad.canonical import canonical_json, hash_json, sha256
from launchpad.protocol.receipts import NO_PREVIOUS
from launchpad.rulebook.case import Case
from launchpad.rulebook.tally import rank, tally
from ledger.signing import sign


def evidence_of(game):
    write_evidence(game.round, target := io.BytesIO())
    return target.getvalue()


def zipped(members, method=ZIP_STORED):
    with ZipFile(target := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return target


def members_of(evidence):
    with ZipFile(io.BytesIO(evidence)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Forgery:
    def __init__(self, evidence):
        self.members = members = members_of(evidence)
        self.manifest, self.case = (json.loads(members[n]) for n in ("manifest.json", "tally.json"))
        self.ledger, self.site_ledger = (
            list(map(json.loads, members[name].splitlines()))
            for name in ("ledger.jsonl", "site-ledger.jsonl")
        )

    def record(self, kind, **facts):
        """The last of its kind with these facts."""
        records = [line["record"] for line in self.site_ledger + self.ledger]
        return [r for r in records if r["kind"] == kind and facts.items() <= r["data"].items()][-1]

    def data(self, kind, **facts):
        return self.record(kind, **facts)["data"]

    def drop(self, kind, **facts):
        record = self.record(kind, **facts)
        for lines in (self.ledger, self.site_ledger):
            lines[:] = [line for line in lines if line["record"] is not record]
        return record["data"]

    def swap(self, one, other):
        kept = dict(one)
        one.update(other)
        other.update(kept)

    def add_after(self, earlier, kind, **data):
        place = [line["record"] for line in self.ledger].index(earlier)
        record = earlier | {"kind": kind, "data": {"round": self.manifest["round"], **data}}
        self.ledger.insert(place + 1, self.ledger[place] | {"record": record})

    def take_file(self, digest):
        return self.members.pop(f"files/{digest}")

    def put_file(self, content):
        self.members[f"files/{sha256(content)}"] = content
        return sha256(content)

    def edit_ballot(self, judge, edit):
        sent = self.data("ballot.sent", judge=judge)
        edit(ballot := json.loads(self.take_file(sent["hash"])))
        sent["hash"] = self.put_file(canonical_json(ballot))

    def counted(self, judge):
        return next(ballot for ballot in self.case["ballots"] if ballot["judge"] == judge)

    def recount(self):
        """Make the ranking and the awards follow from tally.json, as a careful forger would."""
        case = Case.model_validate(self.case)
        ranking, result = rank(case), tally(case)
        self.data("round.ranked").update(
            order=ranking.order, status=ranking.status, case=hash_json(self.case | {"pick": None})
        )
        paid = ("order", "entry_awards", "judge_awards", "rolls_over")
        self.data("round.settled").update({name: getattr(result, name) for name in paid})

    def plain(self):
        written = {
            "manifest.json": canonical_json(self.manifest),
            "tally.json": canonical_json(self.case),
        }
        for name, lines in {"ledger": self.ledger, "site-ledger": self.site_ledger}.items():
            written[f"{name}.jsonl"] = b"".join(canonical_json(line) + b"\n" for line in lines)
        return zipped(self.members | written)

    def signed(self):
        """With the chain rebuilt, and everything signed again by the site's own key."""
        previous = NO_PREVIOUS
        for index, line in enumerate(self.ledger):
            line["record"].update(index=index, previous=previous)
            previous = self._sign(line)
        self.manifest["head"] = {"index": index, "hash": previous}
        self.manifest["site_records"] = [self._sign(line) for line in self.site_ledger]
        del self.manifest["signature"]
        self.manifest["signature"] = sign(canonical_json(self.manifest))
        return self.plain()

    def _sign(self, line):
        body = canonical_json(line["record"])
        line.update(hash=sha256(body), signature=sign(body))
        return line["hash"]
