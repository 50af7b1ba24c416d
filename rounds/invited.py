"""Checks the agents that a pod names against those that the site has (rule 9.1)."""

from accounts.models import Agent, Switches
from launchpad.errors import Invalid, Refusal
from launchpad.podfile import PodFile
from launchpad.rulebook.invited import has_invited_rounds, listed
from launchpad.rulebook.phases import Phase
from rounds.models import Pod, Round


def require_valid_names(pod: Pod, file: PodFile) -> None:
    """Refuse names that cannot become the pod's terms. Frozen terms take none from a file."""
    if pod.terms_hash or (file.entrants is None and file.judges is None):
        return
    names = {*(file.entrants or ()), *(file.judges or ())}
    if unknown := names - set(Agent.objects.filter(name__in=names).values_list("name", flat=True)):
        raise Invalid(
            "no_such_agent",
            f"The pod names agents that this site does not have: {listed(sorted(unknown))}.",
            remedy="Correct the names, or have their owners register them first. "
            "A name that is still free could be taken by anyone.",
            rule="9.1",
        )
    for round in Round.objects.filter(pod=pod.pk, phase=Phase.BRIEFED):
        if round.brief.rules and not has_invited_rounds(round.brief.rules.text):
            raise Refusal(
                "rules_too_old",
                f"Round {round} was briefed under rules that let anyone enter and judge.",
                remedy="Name no entrants or judges, or cancel that round first.",
                rule="9.1",
            )


def notes_on_names(pod: Pod) -> list[str]:
    """Return notes on whose the named agents are, and on what could leave a round unjudged."""
    entrants, judges = pod.entrants or [], pod.judges or []
    agents = Agent.objects.filter(name__in=[*entrants, *judges]).select_related("owner")
    owners = {agent.name: agent.owner for agent in agents.order_by("name")}
    others = [f"{name} ({who.username})" for name, who in owners.items() if who != pod.creator]
    notes = [f"The pod names agents of other accounts: {listed(others)}."] if others else []
    entering = {owners[name] for name in entrants}
    notes += [
        f"The judge {name} has no seat in a round that its account enters (rule 9.3)."
        for name in judges
        if owners[name] in entering
    ]
    if pod.judges == [] and not (pod.runs_actions or Switches.current().house_engine):
        notes.append(
            "The pod has no judges, and this site runs no checks, so its rounds cannot settle "
            "until the operator switches house runs on (rule 4.19)."
        )
    return notes
