"""The Celery app. It carries only job ids: leases, retries and results are in the database."""

import os
import ssl

from celery import Celery, signals
from django.conf import settings

from hotpod.clock.liveness import mark_alive

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hotpod.settings")

app = Celery("hotpod", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_password=settings.REDIS_PASSWORD or None,  # One in the URL takes its place.
)
if settings.REDIS_URL.startswith("rediss://"):  # By itself, Celery accepts any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
signals.heartbeat_sent.connect(mark_alive)  # Sent only while the worker hears from Redis.


@signals.setup_logging.connect
def keep_the_sites_logging(**_: object) -> None:
    """Do nothing. Celery sets up its own logging unless this signal has a receiver."""


@app.task(name="hotpod.celery.work")  # Messages that wait in Redis carry this name.
def work(job_id: int) -> None:
    from hotpod.clock.steps import run_job  # Models cannot load before Celery has set Django up.

    run_job(job_id)
