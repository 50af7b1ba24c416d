"""Queries that are compiled once, for those that every seal of a deadline rush makes.

Django takes several times longer to write such a query than PostgreSQL takes to answer it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Expression, Model, QuerySet
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

from ledger.statements import run

Row = TypeVar("Row", bound=Model)


class Prepared(Generic[Row]):
    """Decorates a function whose arguments, texts or whole numbers, go straight into a filter.

    The function is called with stand-ins, once for each number of arguments. Rows come in no
    order, and have `select_related` rows but no annotations.
    """

    def __init__(self, query: Callable[..., QuerySet[Row]]) -> None:
        self._compiled = cache(lambda count: _Compiled(query(*map(_Slot, range(count)))))

    def all(self, *values: str | int) -> list[Row]:
        return self._compiled(len(values)).rows(values)

    def first(self, *values: str | int) -> Row | None:
        return next(iter(self.all(*values)), None)


class _Slot(Expression):
    def __init__(self, place: int) -> None:
        super().__init__()
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Compiled(Generic[Row]):
    """As Django's `ModelIterable`, with all that is the same at each call done ahead."""

    def __init__(self, queryset: QuerySet[Row]) -> None:
        compiler: Any = queryset.order_by().query.get_compiler(DEFAULT_DB_ALIAS)
        self.compiler, self.model = compiler, queryset.model
        self.sql, self.params = compiler.as_sql()
        columns, layout = [column for column, *_ in compiler.select], compiler.klass_info
        self.converters = compiler.get_converters(columns)
        self.fields = [columns[place].target.attname for place in layout["select_fields"]]
        self.related = get_related_populators(layout, compiler.select, DEFAULT_DB_ALIAS)

    def rows(self, values: Sequence[str | int]) -> list[Row]:
        params = [values[each.place] if isinstance(each, _Slot) else each for each in self.params]
        found = self.compiler.apply_converters(run(self.sql, params), self.converters)
        return list(map(self._row, found))

    def _row(self, columns: list[Any]) -> Row:
        row = self.model.from_db(DEFAULT_DB_ALIAS, self.fields, columns[: len(self.fields)])
        for related in self.related:
            related.populate(columns, row)
        return row
