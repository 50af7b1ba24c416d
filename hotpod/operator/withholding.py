"""Withholding content (rule 7.4). A thing is withheld by its name, so its later files are too."""

from collections.abc import Iterable
from dataclasses import replace

from django import forms
from django.db.models import Q

from accounts.administration import withhold
from accounts.models import Account
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.operator.forms import Action, EntryAction, NameField, RoundAction
from hotpod.presenters.lookups import find_pod
from judging.models import Ballot, HiddenRun
from launchpad.errors import Refusal
from launchpad.protocol import subjects
from launchpad.protocol.records import RevealFellBack
from launchpad.rulebook.phases import JUDGED
from ledger import store
from ledger.models import Record
from points.models import Placing
from rounds.models import Announcement, Brief, Entry, Hidden, Merge, Pod
from rounds.withholding import decisions_in_force, restore, withhold_pod_words

LARGEST_ID = 2**53 - 1
STAYS = "A record cannot change, so anyone can still read it in the ledger's API and the evidence."
REASON_STAYS = f"An earlier version of the site signed this reason into a ledger record. {STAYS}"
ENTRY_TEXT_STAYS = (
    "An earlier version of the site signed text about this entry into a record or a ballot: "
    f"the names of its artifacts, or why a re-run or its deposit failed. {STAYS}"
)


def _unjudged_warning(which: Q) -> FinalAct | None:
    """Return a warning if one of these entries is unjudged, since nobody can then run it."""
    entries = Entry.objects.filter(which).exclude(round__phase__in=JUDGED).order_by("pk")
    if not (names := [str(entry) for entry in entries]):
        return None
    question, template = "Withhold an entry that is still to be judged?", "final/withhold.html"
    return FinalAct(question, "Withhold it", template, {"entries": names}, "danger")


def _has_signed_text(entry: Entry) -> bool:
    """Tell whether version 0.1 put text that comes from this entry into a record or a ballot."""
    if any(run.artifacts or run.reason for run in entry.reruns.filter(details="")):
        return True
    records = Record.objects.filter(chain=entry.round.pod.chain_name, kind=RevealFellBack.kind)
    reasons = (record.read(RevealFellBack).reason for record in records)
    return entry.site_gave_up and entry.fallback_reason in reasons


class WithholdEntry(EntryAction):
    summary = (
        "Withhold an entry, sealed or revealed, with its runs and matches, now and later. "
        "What a judge wrote about it is withheld with that judge's words."
    )
    merged_copies = forms.ChoiceField(
        choices=[("", "it was not merged"), ("keep", "keep"), ("withhold", "withhold")],
        required=False,
        help_text="A merged winner is also in the pod's repository and in later rounds' bases.",
    )

    def final_act(self, admin: Account) -> FinalAct | None:
        entry = self.chosen_entry()
        act = _unjudged_warning(Q(pk=entry.pk))
        if not _has_signed_text(entry):
            return act
        if act:
            return replace(act, outcome=act.outcome | {"stays": ENTRY_TEXT_STAYS})
        return in_sentences(
            "Withhold an entry with text that stays in the ledger?", "Withhold it", ENTRY_TEXT_STAYS
        )

    def perform(self, admin: Account, reason: str) -> None:
        entry = self.chosen_entry()
        hashes = {entry.deposit, entry.bundle, entry.transcript}
        for rerun in entry.reruns.public():
            hashes |= {*rerun.files.values(), rerun.details}
        hashes |= set(entry.hidden_runs.public().values_list("hash", flat=True))
        names = [subjects.entry(entry.round, entry.agent.name), *self._merged_copies(entry)]
        withhold(admin, reason, f"the entry {entry}", sorted(hashes - {""}), names)

    def _merged_copies(self, entry: Entry) -> list[str]:
        round, choice = entry.round, self.cleaned_data["merged_copies"]
        if round.winner != entry or round.merge != Merge.MERGED or choice == "keep":
            return []
        if not choice:
            raise Refusal(
                "merged_copies",
                f"{entry} was merged, so the pod's repository and later bases hold it too.",
                remedy="Choose to keep or withhold those copies. Withholding them stops the pod.",
                rule="7.4",
            )
        return [subjects.merged_winner(round)]


class WithholdBallot(RoundAction):
    summary = "Withhold a judge's words. Its scores still count."
    judge = NameField()

    def perform(self, admin: Account, reason: str) -> None:
        round, judge = self.chosen_round(), self.cleaned_data["judge"]
        ballots = Ballot.objects.public().filter(seat__round=round, seat__agent__name=judge)
        hashes = [ballot.hash for ballot in ballots]
        withhold(admin, reason, f"the words of {judge} in round {round}", hashes)


class WithholdBrief(RoundAction):
    summary = "Withhold the text of a published brief."

    def perform(self, admin: Account, reason: str) -> None:
        round = self.chosen_round()
        hashes = [round.brief.hash] if round.brief.hash else []
        withhold(admin, reason, f"the brief of round {round}", hashes)


class WithholdHidden(RoundAction):
    summary = "Withhold a round's hidden checks, their deposit, and what their runs printed."

    def perform(self, admin: Account, reason: str) -> None:
        round = self.chosen_round()
        runs = HiddenRun.objects.public().filter(entry__round=round).values_list("hash", flat=True)
        sealed = Hidden.objects.filter(round=round).values_list("commitment", "deposit").first()
        hashes = sorted({*runs, *(sealed or ())} - {""})
        names = [subjects.hidden_checks(round)] if sealed else []
        withhold(admin, reason, f"the hidden checks of round {round}", hashes, names)


class WithholdReason(EntryAction):
    summary = "Withhold the creator's reason for an entry's place."

    def final_act(self, admin: Account) -> FinalAct | None:
        placing = self._placing_with_reason()
        if placing is None or placing.reason_file:
            return None
        question = "Withhold a reason that stays in the ledger?"
        return in_sentences(question, "Withhold it", REASON_STAYS, "No page will show it.")

    def perform(self, admin: Account, reason: str) -> None:
        entry, placing = self.chosen_entry(), self._placing_with_reason()
        names = [subjects.pick_reason(entry.round, entry.agent.name)] if placing else []
        hashes = [placing.reason_file] if placing and placing.reason_file else []
        withhold(admin, reason, f"the creator's reason for {entry}", hashes, names)

    def _placing_with_reason(self) -> Placing | None:
        return Placing.objects.filter(entry=self.chosen_entry()).exclude(reason="").first()


class WithholdPod(Action):
    summary = (
        "Withhold a pod's title and pitch. Its repository is a file, and is withheld separately."
    )
    pod = NameField()

    def pods(self) -> Iterable[Pod]:
        return [find_pod(self.cleaned_data["pod"])]

    def perform(self, admin: Account, reason: str) -> None:
        withhold_pod_words(admin, reason, find_pod(self.cleaned_data["pod"]))


class WithholdAnnouncement(Action):
    summary = "Withhold one announcement, or one answer with its question."
    pod = NameField()
    announcement = forms.IntegerField(
        min_value=1, max_value=LARGEST_ID, help_text="Its number. The link beside it fills this in."
    )

    def perform(self, admin: Account, reason: str) -> None:
        pod, number = find_pod(self.cleaned_data["pod"]), self.cleaned_data["announcement"]
        hashes = list(pod.announcements.filter(pk=number).values_list("hash", flat=True))
        names = [subjects.announcement(pod.slug, number)] if hashes else []
        withhold(admin, reason, f"announcement {number} of {pod}", hashes, names)


class WithholdFile(Action):
    summary = "Withhold a stored file wherever it appears, such as a repository, a log or a replay."
    hash = forms.RegexField(
        r"^[0-9a-f]{64}$",
        help_text="Its SHA-256, as the ledger gives it.",
        error_messages={"invalid": "A SHA-256 is 64 characters, each 0 to 9 or a to f."},
    )

    def clean_hash(self) -> str:
        digest: str = self.cleaned_data["hash"]
        texts = (model.objects.filter(hash=digest).exists() for model in (Announcement, Brief))
        # The store may be on the network, so it is asked here, before the lock.
        self.exists = any(texts) or store.has(digest)
        return digest

    def pods(self) -> Iterable[Pod]:
        return Pod.objects.filter(rounds__entries__in=Entry.objects.filter(self._entries()))

    def final_act(self, admin: Account) -> FinalAct | None:
        return _unjudged_warning(self._entries())

    def _entries(self) -> Q:
        return Q(bundle=self.cleaned_data["hash"]) | Q(deposit=self.cleaned_data["hash"])

    def perform(self, admin: Account, reason: str) -> None:
        digest = self.cleaned_data["hash"]
        withhold(admin, reason, f"the file {digest}", [digest] if self.exists else [])


class Restore(Action):
    summary = "Undo a decision to withhold, so that its content is shown again."
    decision = forms.IntegerField(
        min_value=1, max_value=LARGEST_ID, help_text="Its record's number on the admin log."
    )

    def pods(self) -> Iterable[Pod]:
        return Pod.objects.filter(words_withheld=True)

    def final_act(self, admin: Account) -> FinalAct:
        with dry_run():
            self.run(admin)
        facts = decisions_in_force().get(index=self.cleaned_data["decision"]).receipt.record.data
        return in_sentences(
            f"Restore {facts['what']}?",
            "Restore it",
            f"It was withheld for this reason: {facts['reason']}",
            "Anyone can then read it and keep a copy, unless another decision withholds it too.",
        )

    def perform(self, admin: Account, reason: str) -> None:
        restore(admin, reason, self.cleaned_data["decision"])
