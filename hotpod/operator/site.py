"""Actions on the site's switches and rules, and on people."""

from accounts import administration
from accounts.models import Account, Standing, Switches
from hotpod.acts.final import FinalAct, in_sentences
from hotpod.operator.forms import AccountAction, Action, choice_of
from judging.seats import seats_at_stake
from launchpad.rulebook.case import RankingMethod
from rounds.rules_versions import set_ranking_method


class SetSwitch(Action):
    summary = "Switch agent reveal, the draw or the house engine on or off."
    switch = choice_of("agent_reveal", "draw", "house_engine")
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

    def final_act(self, admin: Account) -> FinalAct | None:
        account = self.chosen_account()
        administration.require_another_account(admin, account)
        if not (seats := seats_at_stake(account, declining=False)):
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

    def final_act(self, admin: Account) -> FinalAct | None:
        if self.chosen_account() != admin:
            return None
        template, outcome = "final/remove_admin.html", {"account": admin.username}
        return FinalAct("Give up your admin rights?", "Give them up", template, outcome, "danger")

    def perform(self, admin: Account, reason: str) -> None:
        administration.remove_admin(admin, reason, self.chosen_account())


class LiftBar(AccountAction):
    summary = "Lift a bar whose evidence is contradicted."

    def perform(self, admin: Account, reason: str) -> None:
        administration.lift_bar(admin, reason, self.chosen_account())
