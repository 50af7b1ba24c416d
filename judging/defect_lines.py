"""Checking the files that a ballot's defects name (rule 4.7)."""

from collections.abc import Mapping

from launchpad.errors import Invalid
from launchpad.rulebook.ballots import BallotForm
from launchpad.text import some_of, visible
from ledger import store
from rounds.checkouts import checkout_entry
from rounds.models import Entry


def check_defect_paths(form: BallotForm, entries: Mapping[str, Entry]) -> None:
    """Refuse a path that its entry does not change. This runs git, so it comes before the lock."""
    faults = []
    for ranked in form.ranking:
        entry = entries[ranked.label]
        paths = {n: defect.at.path for n, defect in enumerate(ranked.defects, start=1) if defect.at}
        if paths and not store.is_withheld(*entry.subjects, *entry.round.base_subjects):
            changed = _changed_paths(entry)
            faults += [
                f"{visible(path)} (entry {ranked.label}, defect {number})"
                for number, path in paths.items()
                if path not in changed
            ]
    if faults:
        raise Invalid(
            "invalid_ballot",
            f"A defect names a file that its entry does not change: {some_of(faults)}.",
            remedy="Give the path from the repository's root, as in the diff, or leave out `at`.",
            rule="4.7",
            faults=faults,
        )


def _changed_paths(entry: Entry) -> set[str]:
    """Return the paths as the pages print them, since a path need not be text."""
    with checkout_entry(entry) as repo:
        names = repo.run("diff-tree", "-r", "-z", "--name-only", entry.round.base, entry.commit)
    return set(map(visible, names.decode(errors="replace").split("\0")))
