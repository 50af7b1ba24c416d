"""Works out what merging an entry would do, before the site or the creator decides (rule 2.8)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from launchpad.canonical import hash_json
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.checks import Check, read_checks
from launchpad.gate.protection import changed_tests
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files
from launchpad.git.whole_tree import require_whole_tree
from launchpad.protocol.rounds import MergePreview, TestChanges
from launchpad.text import printable
from ledger import store
from rounds import checkouts
from rounds.forges import forge_of
from rounds.models import Entry, Round

PROTECTED = {".github", ".launchpad"}


class Candidate(NamedTuple):
    """Everything that decides an entry's merge, which is the key of its cached preview."""

    agent: str
    commit: str
    bundle: str
    round: int
    base: str
    head: str

    @classmethod
    def of(cls, round: Round, entry: Entry) -> "Candidate":
        return cls(
            entry.agent.name, entry.commit, entry.bundle, round.number, round.base, round.pod.head
        )


def changes_to_tests(repo: Repo, checks: list[Check], old: str, new: str) -> TestChanges:
    """Sort the files whose tests or test settings differ between two commits, by how they do."""
    paths = set(changed_tests(repo, old, new, checks))
    before, after = (paths & {file.path for file in list_files(repo, each)} for each in (old, new))
    return TestChanges(
        added=_shown(after - before), changed=_shown(after & before), removed=_shown(before - after)
    )


def plan_merge(repo: Repo, it: Candidate, bundle: bytes) -> tuple[str, MergePreview]:
    """Return the merged commit and its preview, or refuse what only the creator may merge."""
    if not repo.is_ancestor(it.base, it.head):
        raise Refusal("rewritten", "The default branch no longer holds the round's base.")
    read_bundle(repo, bundle)
    message = f"Merge the winner of round {it.round}, by {it.agent}"
    merged = checkouts.merge_commit(repo, it.head, it.commit, message)
    if merged is None:
        raise Refusal("conflict", "The winner conflicts with the default branch.")
    # The merge is compared too, as git carries an edit over to a file that was moved there.
    changed = repo.changed_at_top(it.base, it.commit) | repo.changed_at_top(it.head, merged)
    if changed & PROTECTED:
        raise Refusal("protected", "The winner changes .github/ or .launchpad/.")
    try:
        require_whole_tree(repo, merged, it.head)
    except Refusal as refusal:
        if refusal.code == "files_left_out":  # Its paths must stay off the ledger.
            refusal.message = "The winner adds a submodule or a Git LFS file."
        raise
    tests = changes_to_tests(repo, read_checks(repo, it.base, it.round), it.head, merged)
    confirmation = hash_json({"commit": it.commit, "tests": tests.as_json()})
    return merged, MergePreview(agent=it.agent, tests=tests, confirmation=confirmation)


def preview_merges(round: Round, entries: Sequence[Entry]) -> list[MergePreview]:
    """Return a preview for each of these revealed entries, as if it had won."""
    withheld = set(round.entries.withheld().values_list("pk", flat=True))
    shown = tuple(Candidate.of(round, entry) for entry in entries if entry.pk not in withheld)
    previews, otherwise = {}, "An admin has withheld the winner's files."
    if not forge_of(round.pod).can_publish:
        otherwise = "The site's App is not on the repository."
    elif shown:
        try:
            previews = _previews(round.pod.bundle, shown)
        except MachineFault as fault:  # The pick must not depend on this.
            otherwise = f"The site cannot work out the merge now. {fault.message}"
    names = [entry.agent.name for entry in entries]
    return [previews.get(name) or MergePreview(agent=name, obstacle=otherwise) for name in names]


@lru_cache(maxsize=16)  # The creator's page is fetched again and again.
def _previews(bundle: str, candidates: tuple[Candidate, ...]) -> dict[str, MergePreview]:
    with checkouts.checkout(bundle) as repo:
        return {candidate.agent: _preview(repo, candidate) for candidate in candidates}


def _preview(repo: Repo, candidate: Candidate) -> MergePreview:
    bundle = store.get(candidate.bundle)  # `preview_merges` has left out those that are withheld.
    try:
        return plan_merge(repo, candidate, bundle)[1]
    except Refusal as obstacle:
        return MergePreview(agent=candidate.agent, obstacle=printable(obstacle.message))


def _shown(paths: set[str]) -> list[str]:
    return sorted(printable(path).replace("\n", "\N{REPLACEMENT CHARACTER}") for path in paths)
