"""The pages that show what the operator does: the ledger, the admin log and the house."""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.presenters.lookups import find_pod
from hotpod.presenters.site import SWITCHES, house_view
from launchpad.protocol import subjects
from launchpad.protocol.records import SITE, RoundSettled
from launchpad.text import visible
from ledger.admin_log import PREFIX, admin_log
from ledger.models import Record
from ledger.signing import site_key
from ledger.store import WITHHELD, withheld_subjects


@require_safe
def ledger_page(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    pod = find_pod(slug) if slug else None
    chain = Record.objects.filter(chain=pod.chain_name if pod else SITE)
    page = page_of(request, chain.order_by("-index"))
    withheld = withheld_subjects()
    records = [(record, _shown(record, slug, withheld)) for record in page]
    context = {"pod": pod, "page": page, "records": records, "key": site_key()}
    return render(request, "site/ledger.html", context)


def _shown(record: Record, slug: str | None, withheld: set[str]) -> str:
    receipt = record.receipt.as_json()
    if record.kind == RoundSettled.kind:  # Version 0.1 put the creator's reasons in the record.
        settled = record.read(RoundSettled)
        for agent in settled.reasons:
            if subjects.pick_reason(f"{slug}/{settled.round}", agent) in withheld:
                receipt["record"]["data"]["reasons"][agent] = WITHHELD
    return visible(json.dumps(receipt, indent=2, ensure_ascii=False))


@require_safe
def admin_log_page(request: HttpRequest) -> HttpResponse:
    page, actions = page_of(request, admin_log()), []
    for record in page:
        facts = dict(record.receipt.record.data)
        actions.append(
            {
                "record": record,
                "name": record.kind.removeprefix(PREFIX).replace("_", " "),
                "by": facts.pop("by", None),
                "reason": facts.pop("reason"),
                "facts": [
                    (name, value if isinstance(value, str) else json.dumps(value))
                    for name, value in facts.items()
                    if value is not None
                ],
            }
        )
    return render(request, "site/admin_log.html", {"page": page, "actions": actions})


@require_safe
def house_page(request: HttpRequest) -> HttpResponse:
    house = house_view()
    context = {
        "season": house.switches["season"],
        "switches": [(*words, house.switches[key]) for key, words in SWITCHES.items()],
        "people": page_of(request, house.people),
    }
    return render(request, "site/house.html", context)
