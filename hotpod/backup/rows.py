"""Tables as JSON lines.

Django's own fixtures cut times to milliseconds, and load only into the models that made them.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Field, Model

BATCH = 1000


def tables(apps: Apps) -> dict[str, type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


@contextmanager
def snapshot() -> Iterator[None]:
    """Open a transaction in which every read sees one instant, and for which no writer waits."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # For a slow disk.
        yield


def write_rows(model: type[Model], target: IO[bytes]) -> None:
    for row in model._base_manager.order_by("pk").values().iterator(BATCH):
        target.write(json.dumps(row, default=str).encode() + b"\n")


def load_rows(model: type[Model], lines: Iterable[bytes]) -> None:
    """Insert rows in SQL, since saving a model would overwrite its `auto_now` fields."""
    fields = model._meta.concrete_fields
    rows = (
        [_stored(field, row[field.attname]) for field in fields] for row in map(json.loads, lines)
    )
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})"
    with connection.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(insert, batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _stored(field: "Field[Any, Any]", value: Any) -> Any:
    return field.get_db_prep_save(field.to_python(value), connection)
