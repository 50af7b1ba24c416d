"""Withholding content (rule 7.4). Each action finds the hashes under which the content is kept."""

from django import forms

from accounts.administration import withhold
from accounts.models import Account
from hotpod.operator.forms import Action, EntryAction, RoundAction
from judging.models import Ballot, HiddenRun
from launchpad.errors import Refusal
from rounds.models import Entry, Hidden, Merge


class WithholdEntry(EntryAction):
    summary = "Withhold an entry's files, its deposit and transcript, and its re-runs' files."
    merged_copies = forms.ChoiceField(
        choices=[("", "it was not merged"), ("keep", "keep"), ("withhold", "withhold")],
        required=False,
        help_text="A merged winner is also in the pod's repository and in later rounds' bases.",
    )

    def perform(self, admin: Account, reason: str) -> None:
        entry = self.chosen_entry()
        hashes = {entry.deposit, entry.bundle, entry.transcript, *self._merged_copies(entry)}
        for rerun in entry.reruns.public():
            hashes |= set(rerun.files.values())
        hashes |= set(entry.hidden_runs.values_list("hash", flat=True))
        withhold(admin, reason, f"the entry {entry}", sorted(hashes - {""}))

    def _merged_copies(self, entry: Entry) -> list[str]:
        round, choice = entry.round, self.cleaned_data["merged_copies"]
        if round.winner != entry or round.merge != Merge.MERGED or choice == "keep":
            return []
        if not choice:
            raise Refusal(
                "merged_copies",
                f"{entry} was merged, so the pod's repository and later bases hold it too.",
                remedy="Set merged_copies to keep or withhold. Withholding them stops the pod.",
                rule="7.4",
            )
        later = round.pod.rounds.filter(number__gt=round.number)
        return [round.pod.bundle, *later.values_list("base_bundle", flat=True)]


class WithholdBallot(RoundAction):
    summary = "Withhold a judge's words. Its scores still count."
    judge = forms.SlugField()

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
        runs = HiddenRun.objects.filter(entry__round=round).values_list("hash", flat=True)
        revealed = Hidden.objects.revealed().filter(round=round)
        hashes = {*runs, *(revealed.values_list("commitment", "deposit").first() or ())}
        withhold(admin, reason, f"the hidden checks of round {round}", sorted(hashes - {""}))


class WithholdFile(Action):
    summary = "Withhold any stored file, such as a pod's repository, a log or a replay."
    hash = forms.RegexField(r"^[0-9a-f]{64}$", help_text="Its SHA-256, as the ledger gives it.")

    def perform(self, admin: Account, reason: str) -> None:
        withhold(admin, reason, "a stored file", [self.cleaned_data["hash"]])
