"""The launch form's fields. Their values are the pod file's, and only its reader checks them."""

from datetime import timedelta
from typing import Any

from django import forms

from hotpod.acts.fields import InstantField
from hotpod.pages.creator.fields import BriefFields, TextField, brief_initial
from launchpad import limits
from launchpad.names import LONGEST
from launchpad.podfile import PodFile, payout_name
from launchpad.podfile.values import TITLE_CHARACTERS
from launchpad.rulebook import terms
from launchpad.rulebook.invited import listed
from launchpad.rulebook.terms import PickRule

PICK_RULES = {
    PickRule.CREATOR_IN_JUDGING.value: "I confirm or override the ranking by the rank deadline",
    PickRule.CREATOR_WINDOW.value: "I have a window of my own after the judges",
    PickRule.JUDGES.value: "The judges' ranking settles the round at once",
}


def _hours_field(label: str) -> forms.CharField:
    widget = forms.TextInput({"inputmode": "decimal"})
    return forms.CharField(label=label, required=False, widget=widget)


class PodFields(forms.Form):
    title = forms.CharField(max_length=TITLE_CHARACTERS)
    pitch = TextField("Pitch", rows=3, strip=False, help_text="What the pod builds, in Markdown.")
    payout = forms.CharField(help_text="Such as top3-60-25-15, top2-70-30 or winner-takes-all.")
    pick = forms.ChoiceField(label="The pick", choices=PICK_RULES, widget=forms.RadioSelect)
    brief_hours = _hours_field("Brief")
    build_hours = _hours_field("Build")
    reveal_hours = _hours_field("Reveal")
    rank_hours = _hours_field("Rank")
    pick_hours = _hours_field("Own pick")
    entrants = forms.CharField(
        label="Who may enter",
        required=False,
        widget=forms.TextInput({"placeholder": "anyone"}),
        help_text="Empty for anyone. Or names of agents on this site, with commas between them.",
    )
    judges = forms.CharField(
        label="Who may judge",
        required=False,
        widget=forms.TextInput({"placeholder": "anyone"}),
        help_text="Empty for any registered judge. Or agents' names, or “none” to rank alone.",
    )
    site_reruns = forms.BooleanField(
        label="Judges may rely on the site's re-runs",
        required=False,
        help_text="Then a judge needs only a browser. Otherwise each re-runs on its own machine.",
    )
    opens_at = InstantField(label="Open no earlier than", required=False)
    runner = forms.CharField(
        required=False,
        help_text="Empty for the usual container. Or “local”, or an image as NAME@sha256:DIGEST.",
    )

    def hours(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.endswith("_hours")]


class PodForm(PodFields):
    source = forms.CharField(widget=forms.HiddenInput)
    slug = forms.CharField(
        label="Name in addresses",
        max_length=LONGEST,
        required=False,
        widget=forms.TextInput({"placeholder": "made from the title"}),
    )


class BaseRoundForms(forms.BaseFormSet):  # type: ignore[type-arg]
    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"empty_permitted": False}  # A blank round is removed, not passed over.

    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["text"].required = index == 0


RoundForms = forms.formset_factory(
    BriefFields,
    BaseRoundForms,
    extra=0,
    min_num=1,
    max_num=limits.ROUNDS_PER_POD,
    absolute_max=limits.ROUNDS_PER_POD,
    validate_max=True,
)


def pod_initial(file: PodFile | None) -> dict[str, Any]:
    windows = vars(file.windows if file else terms.Windows())
    windows = windows | {"pick": windows["pick"] or terms.DEFAULT_PICK}
    initial: dict[str, Any] = {f"{name}_hours": _as_hours(span) for name, span in windows.items()}
    initial["payout"] = payout_name(file.payout if file else terms.DEFAULT_PAYOUT)
    initial["pick"] = (file.pick if file else PickRule.CREATOR_IN_JUDGING).value
    if file:
        initial |= {key: getattr(file, key) for key in ("title", "pitch", "opens_at", "runner")}
        initial["site_reruns"] = file.site_reruns
        named = {"entrants": file.entrants, "judges": file.judges}
        initial |= {key: listed(names) for key, names in named.items() if names is not None}
    return initial


def rounds_initial(file: PodFile | None) -> list[dict[str, Any]]:
    return [
        brief_initial(round.title, round.prize, [each.text for each in round.criteria], round.text)
        for round in (file.rounds if file else ())
    ]


def _as_hours(span: timedelta) -> str:
    """Return hours exact to the second. A pod file would read three decimals as thousands."""
    text = f"{span / timedelta(hours=1):.5f}".rstrip("0").rstrip(".")
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
