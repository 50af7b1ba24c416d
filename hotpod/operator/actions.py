"""The operator's actions, by the names that addresses and `hotpod admin` use."""

from hotpod.operator import rounds, site, withholding
from hotpod.operator.forms import Action

ACTIONS: dict[str, type[Action]] = {
    "set-switch": site.SetSwitch,
    "start-season": site.StartSeason,
    "publish-rules": site.PublishRules,
    "set-standing": site.SetStanding,
    "suspend": site.Suspend,
    "reinstate": site.Reinstate,
    "remove-admin": site.RemoveAdmin,
    "lift-bar": site.LiftBar,
    "list-on-taskmarket": rounds.ListOnTaskmarket,
    "give-time-back": rounds.GiveTimeBack,
    "break-tie": rounds.BreakTie,
    "house-rerun": rounds.HouseRerun,
    "correct-awards": rounds.CorrectAwards,
    "withhold-entry": withholding.WithholdEntry,
    "withhold-ballot": withholding.WithholdBallot,
    "withhold-brief": withholding.WithholdBrief,
    "withhold-hidden": withholding.WithholdHidden,
    "withhold-reason": withholding.WithholdReason,
    "withhold-pod": withholding.WithholdPod,
    "withhold-announcement": withholding.WithholdAnnouncement,
    "withhold-file": withholding.WithholdFile,
    "restore": withholding.Restore,
}
