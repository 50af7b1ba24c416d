"""A stored transcript and stored logs, cut to what a page can hold."""

import json
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page
from django.http import HttpRequest

from hotpod.pages.paging import page_of
from judging.models import HiddenRun
from launchpad.gate.logs import CheckLog
from launchpad.gate.transcript import Transcript
from launchpad.sealing.hidden import HiddenRunFile
from launchpad.text import visible
from ledger import store
from rounds.models import Entry

LOG_CHARACTERS = 40_000


@dataclass(frozen=True)
class ShownTranscript:
    transcript: Transcript
    tests: Page[Any]  # Pairs of a check and a test, those that did not pass first.


@dataclass(frozen=True)
class ShownLog:
    log: CheckLog
    end: str
    left_out: int


def transcript_page(request: HttpRequest, entry: Entry, digest: str) -> ShownTranscript:
    transcript = Transcript.parse(store.get_public(digest, *entry.subjects), "The transcript")
    tests = [(check, test) for check in transcript.checks for test in check.tests]
    tests.sort(key=lambda pair: pair[1].status == "passed")
    return ShownTranscript(transcript, page_of(request, tests, size=25, key="tests"))


def logs_page(request: HttpRequest, entry: Entry, digest: str) -> Page[Any]:
    content = store.get_public(digest, *entry.subjects)
    logs = [CheckLog.model_validate(log) for log in json.loads(content)]
    shown = [
        ShownLog(log, visible(log.text[-LOG_CHARACTERS:]), max(len(log.text) - LOG_CHARACTERS, 0))
        for log in logs
    ]
    return page_of(request, shown, size=5, key="logs")


def hidden_log(run: HiddenRun) -> str:
    content = store.get_public(run.hash, *run.subjects)
    return visible(HiddenRunFile.parse(content, "The run").result.log)
