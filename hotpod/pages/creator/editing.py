"""Correcting what the launch form set."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from accounts.models import Account
from hotpod.pages.creator.actions import PodAction
from hotpod.pages.creator.pod_form import PodFields, pod_initial
from hotpod.pages.creator.pod_text import read_without_rounds
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.podfile import PodFile
from launchpad.rulebook.terms import PickRule
from rounds.models import Pod
from rounds.pods import edit_pod


class EditPod(PodAction, PodFields):
    name, heading, button, done = "edit", "Edit the pod", "Save the pod", "The pod is saved."
    about = (
        "Once you change one of these here, none of them follows the pod file."
        " A brief that is published keeps its runner."
    )
    is_folded = True

    def __init__(self, pod: Pod, data: Any = None) -> None:
        super().__init__(pod, data)
        self.initial = pod_initial(_as_file(pod))
        if pod.words_withheld:
            held = "Its title and pitch stay withheld, even new ones, until an admin restores them."
            self.about, self.done = f"{self.about} {held}", f"{self.done} {held}"
        # A form that was drawn before the freeze is refused, not saved without its terms.
        self.asks_terms = not pod.terms_hash or "payout" in self.data
        for field in (
            self["payout"],
            self["pick"],
            self["entrants"],
            self["judges"],
            self["site_reruns"],
            *self.hours(),
        ):
            field.field.disabled = not self.asks_terms

    def clean(self) -> None:
        """Check the values with the pod file's reader, as the launch does."""
        self.described = read_without_rounds(self, timezone.now())

    def perform(self, creator: Account) -> None:
        assert self.described
        if replace(self.described, rounds=()) != _as_file(self.pod):
            edit_pod(creator, self.pod, self.described)


def _as_file(pod: Pod) -> PodFile:
    return PodFile(
        title="" if pod.words_withheld else pod.title,
        pitch="" if pod.words_withheld else pod.pitch,
        payout=tuple(pod.payout),
        pick=PickRule(pod.pick_rule),
        windows=pod.windows,
        opens_at=pod.opens_at,
        runner=None if pod.runner == DEFAULT_IMAGE else pod.runner,
        rounds=(),
        entrants=None if pod.entrants is None else tuple(pod.entrants),
        judges=None if pod.judges is None else tuple(pod.judges),
        site_reruns=pod.site_reruns,
    )
