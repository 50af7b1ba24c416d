"""Prometheus metrics. They are read from the database, so every web process gives the same."""

from collections.abc import Iterator, Mapping

from django.conf import settings
from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.admission import admitted_accounts
from hotpod.clock.steps import STEPS
from launchpad.errors import Forbidden
from launchpad.rulebook.phases import Phase
from ledger.models import Chain, Heartbeat, Job
from rounds.models import Round


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token, sent = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    is_admin = request.user.is_staff and admitted_accounts().contains(request.user)
    if not (token and constant_time_compare(sent, f"Bearer {token}")) and not is_admin:
        raise Forbidden(
            "operator_only",
            "The metrics are for the site's operator.",
            remedy="Send HOTPOD_METRICS_TOKEN as a bearer token, or sign in as an admin.",
        )
    registry = CollectorRegistry()
    registry.register(_SiteCollector())
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


class _SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        now, no_steps = timezone.now(), dict.fromkeys(STEPS, 0)
        oldest = Job.objects.values_list("step").annotate(Min("due_since"))
        yield _gauge(
            "step_lateness_seconds",
            "How long the step has been due, for the round that has waited longest.",
            "step",
            no_steps | {step: (now - since).total_seconds() for step, since in oldest},
        )
        failing = Job.objects.filter(failures__gt=0).values_list("step").annotate(Count("pk"))
        yield _gauge(
            "steps_retrying",
            "Rounds whose step has failed or must wait, and is being tried again.",
            "step",
            no_steps | dict(failing),
        )
        yield _gauge(
            "heartbeat_age_seconds",
            "Time since the clock, or a web process with its database and store, was last healthy.",
            "part",
            {beat.part: (now - beat.at).total_seconds() for beat in Heartbeat.objects.all()},
        )
        no_rounds = {phase.value: 0 for phase in Phase}
        phases = Round.objects.order_by().values_list("phase").annotate(Count("pk"))
        yield _gauge("rounds", "Rounds by phase.", "phase", no_rounds | dict(phases))
        records = Chain.objects.aggregate(all=Sum("length", default=0))["all"]
        yield CounterMetricFamily("hotpod_ledger_records", "Records on every chain.", records)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"hotpod_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
