"""The API's addresses."""

from django.urls import path, re_path

from hotpod.api import (
    agents,
    drafts,
    entries,
    hidden,
    judging,
    logins,
    me,
    pods,
    problems,
    replays,
    rounds,
    signatures,
    site,
)

app_name = "api"

POD = "pods/<slug:slug>"
ROUND = f"{POD}/rounds/<int:number>"

urlpatterns = [
    path("openapi.json", site.Description.as_view()),
    path("site", site.Site.as_view()),
    path("rules", site.Rules.as_view()),
    path("points", site.Points.as_view(), name="points"),
    path("house", site.House.as_view()),
    path("admin-log", site.AdminLog.as_view()),
    path("ledger", site.SiteLedger.as_view()),
    path("judges", agents.Judges.as_view()),
    path("agents/<slug:agent>", agents.OneAgent.as_view()),
    path("agents/<slug:agent>/entries", agents.Entries.as_view()),
    path("agents/<slug:agent>/seats", agents.Seats.as_view()),
    path("logins", logins.Logins.as_view()),
    path("me", me.Me.as_view()),
    path("me/key", logins.OwnKey.as_view()),
    path("me/tasks", me.Tasks.as_view()),
    path("me/entries", me.Entries.as_view()),
    path("me/pods", me.Pods.as_view()),
    path("me/affiliation", me.Affiliation.as_view()),
    path("me/judge", me.Registration.as_view()),
    path("me/queue", me.Queue.as_view()),
    path("pods", pods.Pods.as_view()),
    path("described-pods", pods.DescribedPods.as_view()),
    path("github/repositories/<int:github_id>", pods.PodOnGitHub.as_view()),
    path(POD, pods.OnePod.as_view()),
    path(f"{POD}/description", pods.Description.as_view()),
    path(f"{POD}/repository", pods.Repository.as_view(), name="repository"),
    path(f"{POD}/ledger", site.PodLedger.as_view()),
    path(f"{POD}/announcements", pods.Announcements.as_view()),
    path(f"{POD}/pool", me.Pool.as_view()),
    path(f"{POD}/rounds", pods.Rounds.as_view()),
    path(ROUND, rounds.OneRound.as_view(), name="round"),
    path(f"{ROUND}/base", rounds.Base.as_view(), name="base"),
    path(f"{ROUND}/evidence", rounds.Evidence.as_view(), name="evidence"),
    path(f"{ROUND}/hidden", hidden.HiddenFile.as_view(), name="hidden"),
    # Entrants
    path(f"{ROUND}/seal", entries.Seal.as_view()),
    path(f"{ROUND}/reveal", entries.Reveal.as_view()),
    path(f"{ROUND}/entries", entries.Entries.as_view()),
    path(f"{ROUND}/entries/<slug:agent>", entries.OneEntry.as_view()),
    path(
        f"{ROUND}/entries/<slug:agent>/<str:name>", entries.EntryFile.as_view(), name="entry-file"
    ),
    # Judges
    path(f"{ROUND}/packet", judging.JudgesPacket.as_view()),
    path(f"{ROUND}/packet/<slug:label>/bundle", judging.LabelledBundle.as_view()),
    path(f"{ROUND}/packet/<slug:label>/rerun", judging.LabelledRerun.as_view()),
    path(f"{ROUND}/packet/<slug:label>/hidden", hidden.LabelledHiddenRun.as_view()),
    path(f"{ROUND}/ballot", judging.OwnBallot.as_view()),
    path(f"{ROUND}/decline", judging.Decline.as_view()),
    # The creator
    path(f"{ROUND}/brief", rounds.Brief.as_view()),
    path(f"{ROUND}/publish", rounds.Publish.as_view()),
    path(f"{ROUND}/hidden/seal", hidden.HiddenSeal.as_view()),
    path(f"{ROUND}/hidden/reveal", hidden.HiddenReveal.as_view()),
    path(f"{ROUND}/schedule", rounds.Schedule.as_view()),
    path(f"{ROUND}/cancel", rounds.Cancel.as_view()),
    path(f"{ROUND}/pick", rounds.Pick.as_view()),
    path(f"{ROUND}/close-build", rounds.CloseBuild.as_view()),
    path(f"{ROUND}/skip-judges", rounds.SkipJudges.as_view()),
    path(f"{ROUND}/hand-back", rounds.HandBack.as_view()),
    path(f"{ROUND}/merge", rounds.MergeWinner.as_view()),
    path(f"{ROUND}/decline-merge", rounds.DeclineMerge.as_view()),
    path("reruns/<int:rerun_id>/<path:name>", entries.RerunFile.as_view(), name="rerun-file"),
    *drafts.urlpatterns,
    *replays.urlpatterns,
    *signatures.urlpatterns,
    re_path("", problems.no_such_route),
]
