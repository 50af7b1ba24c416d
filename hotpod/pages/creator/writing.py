"""What a creator writes: announcements, appended rounds and briefs."""

from contextlib import AbstractContextManager, nullcontext

from accounts.models import Account
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.pages.creator.actions import PodAction, RoundAction
from hotpod.pages.creator.fields import BriefFields, TextField, brief_initial
from launchpad.protocol.requests import AnnouncementForm, BriefForm
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.weights import weight_of
from rounds.announcements import announce
from rounds.briefs import append_round, check_edit, edit_brief, publish_brief, unopened_before


class Announce(PodAction):
    name, heading, button, done = "announce", "Announce", "Announce", "It is announced."
    about = "It reaches the pod's pages, its entrants and its judges, and changes no brief."
    text = TextField("Announcement", rows=3, help_text="In Markdown. It cannot be edited later.")

    def announcement(self) -> AnnouncementForm:
        return AnnouncementForm.checked("It", **self.cleaned_data)

    def final_act(self) -> FinalAct:
        # After Back, a browser puts the text that was sent into a new form.
        text = self.announcement().text
        is_copy = self.pod.announcements.filter(text=text).exists()
        question = "Announce it again?" if is_copy else "Announce this?"
        outcome = {"text": text, "is_copy": is_copy}
        return FinalAct(question, "Announce it", "final/announcement.html", outcome)

    def perform(self, creator: Account) -> None:
        announce(creator, self.pod, self.announcement())


class AppendRound(PodAction, BriefFields):
    name, heading, button, done = "append", "Append a round", "Append it", "The round is appended."
    about = "It comes after the last. Its brief can be edited until it is published."
    is_folded = True

    def brief(self) -> BriefForm:
        return BriefForm.checked("The round", **self.cleaned_data)

    def final_act(self) -> FinalAct:
        twin = self.pod.rounds.filter(title=self.cleaned_data["title"]).last()
        with dry_run():
            round = append_round(self.pod.creator, self.pod, self.brief())
        return in_sentences(
            "Append it again?" if twin else "Append this round?",
            f"Append round {round.number}",
            *([f"Round {twin.number} already has this title."] if twin else []),
            f"“{round.title}” becomes round {round.number}, with a prize of {round.prize:,}.",
            "A round cannot be removed. You can cancel it until its first seal.",
            tone="primary",
        )

    def perform(self, creator: Account) -> None:
        append_round(creator, self.pod, self.brief())


class EditBrief(RoundAction, BriefFields):
    name, heading, button, done = "brief", "The brief", "Save the brief", "The brief is saved."
    about = (
        "Once you change it here, it no longer follows the pod file. The site publishes the saved"
        " brief when its turn comes."
    )
    tone = "primary"

    def prefill(self) -> None:
        round = self.round
        self.initial = brief_initial(
            round.title, round.prize, round.brief.criteria, round.brief.text
        )

    def is_offered(self) -> bool:
        return self.round.phase == Phase.PLANNED

    def can_publish(self) -> bool:
        return self.is_offered() and not unopened_before(self.round)

    def clean(self) -> None:
        if "publish" in self.data and self.cleaned_data.get("text") == "":
            self.add_error("text", "Write the brief before you publish it.")

    def brief(self) -> BriefForm:
        return BriefForm.checked("The brief", **self.cleaned_data)

    def lock(self) -> AbstractContextManager[object]:
        # Publishing asks GitHub first. Its preview holds only typed text, so no change can race it.
        return nullcontext()

    def final_act(self) -> FinalAct | None:
        if "publish" not in self.data:
            return None
        brief = self.brief()
        check_edit(self.round, brief)
        criteria = [(text, weight_of(text)) for text in brief.criteria]
        outcome = brief.as_json() | {"number": self.round.number, "criteria": criteria}
        return FinalAct("Publish this brief?", "Publish it", "final/brief.html", outcome)

    def perform(self, creator: Account) -> None:
        if "publish" in self.data:
            publish_brief(creator, self.round, self.brief())
            self.done = "The brief is published."
        elif self.has_changed():
            edit_brief(creator, self.round, self.brief())
