"""What a creator writes: announcements, appended rounds and briefs."""

from accounts.models import Account
from hotpod.acts.final import FinalAct, in_sentences
from hotpod.pages.creator.actions import PodAction, RoundAction
from hotpod.pages.creator.fields import BriefFields, TextField, brief_initial
from launchpad.protocol.requests import AnnouncementForm, BriefForm
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.weights import weight_of
from rounds.announcements import announce
from rounds.briefs import append_round, check_edit, edit_brief, publish_brief, unopened_before


class Announce(PodAction):
    name, heading, button, done = "announce", "Announce", "Announce", "It is announced."
    about = "It shows on the pages of the pod and its rounds, and changes no brief."
    text = TextField("Announcement", rows=3, help_text="In Markdown. It cannot be edited later.")

    def final_act(self) -> FinalAct | None:
        """After Back, a browser puts the text that was sent into a new form."""
        if not self.pod.announcements.filter(text=self.cleaned_data["text"]).exists():
            return None
        said = "You have already announced this text. A second copy cannot be removed."
        return in_sentences("Announce it again?", "Announce it again", said)

    def perform(self, creator: Account) -> None:
        announce(creator, self.pod, AnnouncementForm.checked("It", **self.cleaned_data))


class AppendRound(PodAction, BriefFields):
    name, heading, button, done = "append", "Append a round", "Append it", "The round is appended."
    about = "It comes after the last. Its brief can be edited until it is published."
    is_folded = True

    def final_act(self) -> FinalAct | None:
        """As for an announcement, this may be a form that Back has filled in again."""
        twin = self.pod.rounds.filter(title=self.cleaned_data["title"]).last()
        if twin is None:
            return None
        said = f"Round {twin.number} already has this title. This appends one more, with its prize."
        return in_sentences("Append it again?", "Append another", said)

    def perform(self, creator: Account) -> None:
        append_round(creator, self.pod, BriefForm.checked("The round", **self.cleaned_data))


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
