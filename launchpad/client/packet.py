"""A judge's packet: a folder with the brief, the base, and each entry's changes under a label."""

import json
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from launchpad.client.bases import base_repo
from launchpad.client.pinned import PinnedClient
from launchpad.documents import Document
from launchpad.errors import Invalid, Refusal, WrongUsage
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import TreeFile, export_files, list_files
from launchpad.home.files import save_private
from launchpad.protocol.drafts import BallotDraft, DraftDefect, DraftEntry, DraftView
from launchpad.protocol.judging import Packet, PacketEntry
from launchpad.protocol.rounds import RoundView
from launchpad.read_first.finding import as_text
from launchpad.read_first.reading import read_first
from launchpad.rulebook.case import Outcome

NOTE = ".packet.json"
BALLOT = "ballot.json"
FIRST = ".first.txt"
MATCHES = "matches"
LAST_SHARED = ".shared-draft.json"
SEEN = ".seen.json"


class PacketNote(Document):
    site: str
    pod: str
    round: int
    judge: str


class Seen(Document):
    """By label, the commit that the judge was first given, and the hash of its run here."""

    commits: dict[str, str]
    transcripts: dict[str, str | None] = {}


def read_note(folder: Path) -> PacketNote | None:
    path = folder / NOTE
    return PacketNote.parse(path.read_bytes(), str(path)) if path.exists() else None


@dataclass(frozen=True)
class PacketFolder:
    client: PinnedClient
    round: RoundView
    path: Path

    @property
    def workspace_url(self) -> str:
        return f"{self.round.url}/judge"

    def packet(self) -> Packet:
        return self.client.call(Packet, "GET", f"{self.round.path}/packet")

    def claim(self, packet: Packet) -> None:
        """Mark the folder as one judge's for one round, since each judge has other labels."""
        note = PacketNote(
            site=self.client.url, pod=self.round.pod, round=self.round.number, judge=packet.judge
        )
        found = read_note(self.path)
        is_ours = found and (found.pod, found.round, found.judge) == (
            note.pod,
            note.round,
            note.judge,
        )
        if not is_ours and self.path.exists() and any(self.path.iterdir()):
            raise WrongUsage(
                "folder_in_use",
                f"{self.path} holds something other than {note.judge}'s packet for this round.",
                remedy="Choose another folder with --dir.",
            )
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / NOTE).write_text(note.model_dump_json(), encoding="utf-8")
        if not (self.path / SEEN).exists():
            self._save_seen(Seen(commits={entry.label: entry.commit for entry in packet.entries}))

    def seen(self) -> Seen:
        return Seen.parse((self.path / SEEN).read_bytes(), str(self.path / SEEN))

    def note_run(self, label: str, transcript: str | None) -> None:
        seen = self.seen()
        self._save_seen(
            Seen(commits=seen.commits, transcripts=seen.transcripts | {label: transcript})
        )

    def _save_seen(self, seen: Seen) -> None:
        save_private(self.path / SEEN, seen.model_dump_json().encode())

    def base_repo(self) -> AbstractContextManager[Repo]:
        return base_repo(self.client, self.round)

    @contextmanager
    def entry_repo(self, base: Repo, entry: PacketEntry) -> Iterator[Repo]:
        """Yield a scratch repository with the entry. Its commits name authors, so stay there."""
        bundle = self.client.fetch("GET", f"{self.round.path}/packet/{entry.label}/bundle")
        with scratch_repo(borrowing_from=base) as repo:
            if read_bundle(repo, bundle) != entry.commit:
                raise Invalid("bundle_mismatch", f"The site sent another commit for {entry.label}.")
            yield repo

    def write_files(self, base: Repo, packet: Packet) -> dict[str, str]:
        """Write the files that are missing. Return the reason for each label that failed."""
        unchanged = set(list_files(base, self.round.terms.base))
        if not (self.path / "base").exists():
            _export(base, unchanged, self.path / "base")
        unwritten = {}
        for entry in packet.entries:
            folder = self.path / "entries" / entry.label
            if not (entry.withheld or folder.exists()):
                with self.entry_repo(base, entry) as repo:
                    folder.parent.mkdir(exist_ok=True)
                    diff = repo.run("diff-tree", "-p", "-M", self.round.terms.base, entry.commit)
                    folder.with_suffix(".diff").write_bytes(diff)
                    self._write_first_lines(repo, entry)
                    try:
                        _export(repo, set(list_files(repo, entry.commit)) - unchanged, folder)
                    except OSError as error:  # Such as a name that this file system cannot hold.
                        unwritten[entry.label] = f"{error.strerror}."
                    except Refusal as refusal:
                        unwritten[entry.label] = refusal.message
        return unwritten

    def first_lines(self, label: str) -> str:
        """Return the entry's lines that could change how it is tested, if it has any."""
        path = self.path / "entries" / f"{label}{FIRST}"
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def _write_first_lines(self, repo: Repo, entry: PacketEntry) -> None:
        terms = self.round.terms
        if findings := read_first(repo, round=terms.round, base=terms.base, commit=entry.commit):
            path = self.path / "entries" / f"{entry.label}{FIRST}"
            path.write_text(as_text(findings), encoding="utf-8")

    def write_replays(self, packet: Packet) -> None:
        for match in packet.league.matches if packet.league else []:
            first, second = match.players
            path = self.path / MATCHES / f"{first}-{second}.json"
            if not path.exists():
                address = f"{self.round.path}/packet/{first}/against/{second}"
                save_private(path, self.client.fetch("GET", address))

    def write_blank_ballot(self, packet: Packet) -> None:
        """Write a blank ballot once every entry has a re-run, unless the file exists."""
        assert self.round.brief
        path = self.path / BALLOT
        if path.exists() or any(entry.outcome is None for entry in packet.entries):
            return
        scores: list[int | None] = [None] * len(self.round.brief.criteria)
        ranking = [
            DraftEntry(label=entry.label, scores=scores, defects=[DraftDefect()])
            for entry in packet.entries
            if entry.outcome == Outcome.PASS
        ]
        ballot = BallotDraft(ranking=ranking).as_json()
        path.write_text(json.dumps(ballot, indent=2) + "\n", encoding="utf-8")

    def site_draft(self) -> DraftView:
        return self.client.call(DraftView, "GET", f"{self.round.path}/draft")

    def fitted(self, draft: BallotDraft, packet: Packet) -> BallotDraft:
        """Return `draft` with exactly the entries that this judge's ballot must name."""
        assert self.round.brief
        passed = [entry.label for entry in packet.entries if entry.outcome == Outcome.PASS]
        return draft.to_send(passed, len(self.round.brief.criteria))

    def read_draft(self) -> BallotDraft:
        path = self.path / BALLOT
        return BallotDraft.parse(path.read_bytes(), str(path)) if path.exists() else BallotDraft()

    def write_draft(self, draft: BallotDraft, name: str = BALLOT) -> None:
        (self.path / name).write_text(draft.model_dump_json(indent=2) + "\n", encoding="utf-8")

    def last_shared(self) -> DraftView:
        """Return the site's version and the file's content from when the two last agreed."""
        path = self.path / LAST_SHARED
        if not path.exists():
            return DraftView(version=0, ballot=BallotDraft())
        return DraftView.parse(path.read_bytes(), str(path))

    def note_shared(self, version: int, ballot: BallotDraft) -> None:
        shared = DraftView(version=version, ballot=ballot)
        (self.path / LAST_SHARED).write_text(shared.model_dump_json(), encoding="utf-8")


def _export(repo: Repo, files: set[TreeFile], folder: Path) -> None:
    # Renamed when whole, so that an interrupted fetch is not taken for a finished one.
    part = folder.with_suffix(".part")
    shutil.rmtree(part, ignore_errors=True)
    try:
        export_files(repo, files, part, links=False)
        part.rename(folder)
    finally:
        shutil.rmtree(part, ignore_errors=True)
