"""The base classes of a creator's forms. Each form ends in one function of an app."""

from contextlib import AbstractContextManager
from typing import Any, ClassVar

from django import forms

from accounts.models import Account
from hotpod.acts.final import FinalAct
from rounds.locking import lock_pod, lock_round
from rounds.models import Pod, Round


class Action(forms.Form):
    """A creator's form. `is_offered` only keeps the page short: the app decides what is allowed."""

    name: ClassVar[str]
    heading: ClassVar[str]
    about: str
    button: ClassVar[str]
    done: str
    tone: ClassVar[str] = ""
    is_folded = False

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id=f"{self.name}-%s")

    def is_offered(self) -> bool:
        return True

    def lock(self) -> AbstractContextManager[object]:
        """Return the lock under which `final_act` and `perform` run. Slow work goes in `clean`."""
        raise NotImplementedError

    def final_act(self) -> FinalAct | None:
        """Return what a valid form would do, if the creator must read that first."""
        return None

    def perform(self, creator: Account) -> None:
        raise NotImplementedError


class PodAction(Action):
    def __init__(self, pod: Pod, data: Any = None) -> None:
        super().__init__(data)
        self.pod = pod

    def lock(self) -> AbstractContextManager[object]:
        return lock_pod(self.pod)


class RoundAction(Action):
    def __init__(self, round: Round, data: Any = None) -> None:
        super().__init__(data)
        self.round = round
        self.prefill()

    def lock(self) -> AbstractContextManager[object]:
        return lock_round(self.round)

    def prefill(self) -> None:
        pass
