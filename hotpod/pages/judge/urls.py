"""The addresses of a judge's pages."""

from django.urls import path

from hotpod.pages.judge import files, joining, panes, queue, review, workspace

SEAT = "p/<slug:slug>/m/<int:number>/judge"

urlpatterns = [
    path("judge", queue.queue_page),
    path(SEAT, workspace.seat_page),
    path(f"{SEAT}/join", joining.join_page),
    path(f"{SEAT}/draft", workspace.own_draft),
    path(f"{SEAT}/decline", workspace.give_up_seat),
    path(f"{SEAT}/receipt.json", workspace.receipt),
    path(f"{SEAT}/review", review.review_page),
    path(f"{SEAT}/<slug:label>/raw", files.entry_file),
    path(f"{SEAT}/<slug:label>/artifact", files.artifact),
    path(f"{SEAT}/<slug:label>/against/<slug:opponent>", files.replay),
    path(f"{SEAT}/<slug:label>/<slug:name>", panes.pane),
]
