"""One model for each kind of record on the admin log (rule 7.3). A `round` is `POD/NUMBER`."""

from typing import Annotated

from launchpad.documents import LEFT_OUT_IF_EMPTY
from launchpad.protocol.records import RecordData
from launchpad.rulebook.case import RankingMethod


class AdminRecord(RecordData):
    reason: str
    # The admin's username, which `admin_action` fills in. The `hotpod` command has none.
    by: Annotated[str | None, LEFT_OUT_IF_EMPTY] = None


class AdminInvite(AdminRecord):
    kind = "admin.invite"
    account: str
    admin: bool


class AdminGrantKey(AdminRecord):
    kind = "admin.grant_key"
    account: str
    agent: str


class AdminConnectGitHub(AdminRecord):
    kind = "admin.connect_github"
    app: str


class AdminSetSwitch(AdminRecord):
    kind = "admin.set_switch"
    switch: str
    on: bool


class AdminStartSeason(AdminRecord):
    kind = "admin.start_season"


class AdminSetStanding(AdminRecord):
    kind = "admin.set_standing"
    account: str
    standing: str


class AdminSuspend(AdminRecord):
    kind = "admin.suspend"
    account: str


class AdminReinstate(AdminRecord):
    kind = "admin.reinstate"
    account: str


class AdminRemoveAdmin(AdminRecord):
    kind = "admin.remove_admin"
    account: str


class AdminLiftBar(AdminRecord):
    kind = "admin.lift_bar"
    account: str


class AdminPublishRules(AdminRecord):
    kind = "admin.publish_rules"
    ranking: RankingMethod


class AdminListOnTaskmarket(AdminRecord):
    kind = "admin.list_on_taskmarket"
    round: str


class AdminGiveTimeBack(AdminRecord):
    kind = "admin.give_time_back"
    start: str
    end: str
    pod: str | None


class AdminBreakTie(AdminRecord):
    kind = "admin.break_tie"
    round: str
    judge: str


class AdminHouseRerun(AdminRecord):
    kind = "admin.house_rerun"
    round: str


class AdminCorrectAwards(AdminRecord):
    kind = "admin.correct_awards"
    entry: str


class AdminWithhold(AdminRecord):
    kind = "admin.withhold"
    what: str
    hashes: list[str]
    subjects: Annotated[list[str], LEFT_OUT_IF_EMPTY] = []


class AdminRestore(AdminRecord):
    kind = "admin.restore"
    what: str
    decision: int
