"""Actions on the site's switches and rules, and on people."""

from collections.abc import Iterable

from django import forms

from accounts import administration
from accounts.models import Account, Standing, Switches
from hotpod.acts.final import FinalAct, dry_run, in_sentences
from hotpod.acts.seats import pods_judged_by, seats_lost_by
from hotpod.operator.forms import AccountAction, Action, choice_of
from hotpod.presenters.site import SWITCHES
from launchpad.rulebook.case import RankingMethod
from rounds.models import Pod, RulesVersion
from rounds.rules_versions import set_ranking_method


class SetSwitch(Action):
    summary = "Switch agent reveal, the draw or house runs on or off."
    switch = forms.ChoiceField(choices={key: name for key, (name, _) in SWITCHES.items()})
    state = choice_of("on", "off")

    def perform(self, admin: Account, reason: str) -> None:
        on = self.cleaned_data["state"] == "on"
        administration.set_switch(admin, reason, self.cleaned_data["switch"], on=on)


class StartSeason(Action):
    summary = "Start the next season, for briefs published from now on."

    def final_act(self, admin: Account) -> FinalAct:
        season = Switches.current().season
        return in_sentences(
            f"Start season {season + 1}?",
            "Start it",
            f"Briefs that are published from now on count for season {season + 1}.",
            f"The site cannot go back to season {season}.",
        )

    def perform(self, admin: Account, reason: str) -> None:
        administration.start_season(admin, reason)


class PublishRules(Action):
    summary = "Publish a rules version that ranks by points or by agreement."
    ranking = choice_of(*RankingMethod)

    def final_act(self, admin: Account) -> FinalAct | None:
        latest = RulesVersion.objects.last()
        with dry_run():
            self.run(admin)
            version = RulesVersion.objects.last()
        if version is None or version == latest:
            return None  # These rules are in force already.
        return in_sentences(
            f"Publish version {version.number} of the rules?",
            "Publish it",
            f"Rounds whose briefs are published from now on are ranked by {version.ranking}.",
            "Earlier briefs keep their rules. A published version cannot be withdrawn.",
        )

    def perform(self, admin: Account, reason: str) -> None:
        set_ranking_method(admin, reason, RankingMethod(self.cleaned_data["ranking"]))


class SetStanding(AccountAction):
    summary = "Make an account house, core team or outside."
    standing = choice_of(*Standing.values)

    def perform(self, admin: Account, reason: str) -> None:
        standing = Standing(self.cleaned_data["standing"])
        administration.set_standing(admin, reason, self.chosen_account(), standing)


class Suspend(AccountAction):
    summary = "Stop an account from sealing, judging and launching."

    def pods(self) -> Iterable[Pod]:
        return pods_judged_by(self.chosen_account())

    def final_act(self, admin: Account) -> FinalAct | None:
        account = self.chosen_account()
        if not (seats := seats_lost_by(lambda: self.run(admin), account, show_drafts=False)):
            return None  # Reinstating undoes all of it.
        outcome = {"account": account.username, "seats": seats}
        return FinalAct(
            f"Suspend {account}?", "Suspend it", "final/suspend.html", outcome, "danger"
        )

    def perform(self, admin: Account, reason: str) -> None:
        administration.set_suspended(admin, reason, self.chosen_account(), suspended=True)


class Reinstate(AccountAction):
    summary = "End an account's suspension."

    def perform(self, admin: Account, reason: str) -> None:
        administration.set_suspended(admin, reason, self.chosen_account(), suspended=False)


class RemoveAdmin(AccountAction):
    summary = "Take away an account's admin rights."

    def final_act(self, admin: Account) -> FinalAct:
        with dry_run():
            self.run(admin)
        account = self.chosen_account()
        whose = "your own admin rights" if account == admin else f"the admin rights of {account}"
        template, outcome = "final/remove_admin.html", {"account": account.username}
        return FinalAct(f"Remove {whose}?", "Remove them", template, outcome, "danger")

    def perform(self, admin: Account, reason: str) -> None:
        administration.remove_admin(admin, reason, self.chosen_account())


class LiftBar(AccountAction):
    summary = "Lift a bar whose evidence is contradicted."

    def final_act(self, admin: Account) -> FinalAct:
        with dry_run():
            self.run(admin)
        account = self.chosen_account()
        return in_sentences(
            f"Lift the bar of {account}?",
            "Lift it",
            *(
                f"The bar in season {bar.season}, for the false claim of {bar.cause}, ends."
                for bar in account.bars.filter(lifted_at=None).order_by("pk")
            ),
            "No result changes. An admin cannot put a bar back.",
        )

    def perform(self, admin: Account, reason: str) -> None:
        administration.lift_bar(admin, reason, self.chosen_account())
