"""The gate workers' step that builds each revealed entry's preview. No verdict reads a preview."""

import logging
import time
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Exists, F, Q, QuerySet
from django.utils import timezone

from accounts.models import Switches
from hotpod.previews.models import Preview
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.environments.project import Project
from launchpad.gate.preview import Built, build_preview, preview_terms_at
from launchpad.starters.bundlers import completed
from ledger import store
from ledger.jobs import TURN_SECONDS
from rounds import checkouts
from rounds.locking import lock_round
from rounds.models import Entry, Round
from rounds.models.entries import entry_is_withheld

RETRY_AFTER = timedelta(minutes=15)
RECENT = timedelta(days=7)  # Of a round that ended before that, only the winner is still built.
NOT_YET = "The site could not run it, and will try again."

logger = logging.getLogger(__name__)


def awaiting_previews(now: datetime) -> QuerySet[Entry]:
    wanted = Q(round__ended_at=None) | Q(round__ended_at__gt=now - RECENT)
    engine_is_off = Exists(Switches.objects.filter(house_engine=False))
    return (
        Entry.objects.revealed()
        .filter(Q(preview=None) | Q(preview__retry_at__lte=now), wanted | Q(round__winner=F("pk")))
        .filter(~engine_is_off, ~entry_is_withheld())
    )


def due_to_build_previews(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(pk__in=awaiting_previews(now).values("round"))


def build_previews(round: Round) -> None:
    turn_ends = time.monotonic() + TURN_SECONDS
    for entry in awaiting_previews(timezone.now()).filter(round=round).select_related("agent"):
        built, retry_at = _build(entry)
        files = {path: store.put(content) for path, content in built.files.items()}
        with lock_round(round):
            facts = vars(built) | {"files": files, "retry_at": retry_at}
            Preview.objects.update_or_create(entry=entry, defaults=facts)
        if time.monotonic() > turn_ends:
            return  # The step stays due, and other jobs get a turn first.


def _build(entry: Entry) -> tuple[Built, datetime | None]:
    """Return what was built, and when to try again if the fault was not the entry's."""
    round, built = entry.round, Built()
    try:
        with checkouts.checkout_entry(entry) as repo:
            terms = completed(preview_terms_at(repo, round.base), Project(repo, entry.commit))
            build = partial(
                build_preview, repo, base=round.base, commit=entry.commit, runner=round.runner
            )
            if terms.examples and not terms.build:  # A plain page is kept even with no runner.
                built = build(replace(terms, examples=()))
            return build(terms), None
    except store.StorageDown:
        raise
    except (MachineFault, Refusal) as problem:
        logger.warning("could not build the preview of %s: %s", entry, problem.message)
        return Built(built.files, problem=NOT_YET), timezone.now() + RETRY_AFTER
