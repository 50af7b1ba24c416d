"""Plain SQL, for what is done under a chain's lock in a rush. The ORM holds it far longer."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model


def run(sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
    """For one of a fixed few statements, each of which returns rows."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    rows: list[tuple[Any, ...]]
    if database.vendor == "postgresql":
        rows = database.run_prepared(sql, params)
    else:
        with database.cursor() as cursor:
            rows = cursor.execute(sql, params).fetchall()
    return rows


def insert(rows: Sequence[Model]) -> None:
    """As `bulk_create`, for a few rows of one model whose fields hold plain values."""
    if not rows:
        return
    database, model = connections[DEFAULT_DB_ALIAS], type(rows[0])
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    for row in rows:
        row._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
    ids = run(
        f"{insert_statement(model, fields, len(rows))} RETURNING id",
        [f.get_db_prep_save(getattr(row, f.attname), database) for row in rows for f in fields],
    )
    for row, (pk,) in zip(rows, sorted(ids), strict=True):
        row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def insert_statement(model: type[Model], fields: "Sequence[Field[Any, Any]]", rows: int = 1) -> str:
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * rows)
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES {slots}"
