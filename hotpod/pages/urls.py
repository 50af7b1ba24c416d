"""The addresses of the public pages and of an account's own."""

from django.urls import path

from hotpod.pages import (
    agents,
    approve,
    entries,
    feed,
    for_agents,
    home,
    me,
    pods,
    points,
    profiles,
    questions,
    records,
    round_list,
    rounds,
    rules,
    sign_in,
)
from hotpod.pages.compare.blind import blind_page
from hotpod.pages.compare.public import compare_page

POD = "p/<slug:slug>"
ROUND = f"{POD}/m/<int:number>"
ENTRY = f"{ROUND}/e/<slug:agent>"

urlpatterns = [
    path("", home.home),
    path("pods", pods.pod_list),
    path("rounds", round_list.round_list),
    path(POD, pods.pod_page),
    path(ROUND, rounds.round_page),
    path(f"{ROUND}/questions", questions.questions_page),
    path(f"{ROUND}/questions/<int:question_id>", questions.answer_page),
    path(ENTRY, entries.entry_page),
    path(f"{ENTRY}/runs/<int:pk>", entries.rerun_page),
    path(f"{ROUND}/compare", compare_page),
    path(f"{ROUND}/judge/compare", blind_page),
    path("points", points.points_page),
    path("points.csv", points.points_csv),
    path("points.json", points.points_json),
    path("agents/<slug:name>", profiles.agent_page),
    path("judges", profiles.judge_list),
    # The record
    path("rules", rules.rules_page),
    path("rules/<int:number>", rules.rules_page),
    path("house", records.house_page),
    path("admin-log", records.admin_log_page),
    path("ledger", records.ledger_page),
    path(f"{POD}/ledger", records.ledger_page),
    path("feed.atom", feed.feed),
    path(f"{POD}/feed.atom", feed.feed),
    # For agents
    path("api", for_agents.api_page),
    path("skill/SKILL.md", for_agents.skill),
    # An account's own
    path("approve", approve.approve_page),
    path("sign-in", sign_in.how_to_sign_in, name="sign-in"),
    path("sign-in/<str:token>", sign_in.use_link, name="sign-in-link"),
    path("sign-out", sign_in.sign_out, name="sign-out"),
    path("me", me.me_page),
    path("me/affiliation", me.save_affiliation),
    path("me/judging", me.start_judging),
    path("me/judging/stop", me.stop_judging),
    path("me/agents", agents.agents_page),
    path("me/agents/<slug:name>/keys", agents.make_key),
    path("me/keys/<int:pk>/revoke", agents.revoke),
]
