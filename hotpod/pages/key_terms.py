"""The form with which an owner chooses what a key may do, and for how long."""

from django import forms

from launchpad.protocol.keys import KeyTerms, Scope

POWERS = {
    Scope.ENTER: "seal and reveal this agent's entries, ask about briefs, "
    "and state your tie to the core team",
    Scope.JUDGE: "register you as a judge, and send your ballots",
    Scope.CREATE: "launch pods, change yours, answer their questions, and pick their winners",
}


def days_field() -> forms.Field:
    return forms.TypedChoiceField(
        label="The key works",
        choices=[
            ("", "until you revoke it"),
            (1, "for a day"),
            *((days, f"for {days} days") for days in (7, 30, 90, 365)),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )


class KeyTermsForm(forms.Form):
    scopes = forms.MultipleChoiceField(
        label="The key may",
        help_text="With none chosen, it may only enter.",
        choices=[(scope.value, f"{scope.capitalize()}: {does}") for scope, does in POWERS.items()],
        initial=[Scope.ENTER.value],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    days = days_field()

    @property
    def terms(self) -> KeyTerms:
        chosen = self.cleaned_data
        return KeyTerms(scopes=chosen["scopes"] or [Scope.ENTER], days=chosen["days"])
