"""Places as they stand. A correction strikes an entry, and those behind it move up (rule 6.2)."""

from django.db.models import (
    Case,
    Count,
    Exists,
    OuterRef,
    PositiveIntegerField,
    QuerySet,
    Subquery,
    When,
)

from points.models import Placing, Strike
from rounds.models import Round


def standing_placings() -> QuerySet[Placing]:
    return Placing.objects.filter(entry__strike=None).order_by("place")


def standing_place() -> Case:
    """Return an expression for an entry's current place, which is null if it has none."""
    up_to_it = standing_placings().filter(
        entry__round=OuterRef("round"), place__lte=OuterRef("placing__place")
    )
    count = up_to_it.order_by().values("entry__round").annotate(count=Count("pk")).values("count")
    # Counted only after a correction, since it reads the whole round for each entry.
    corrected = Exists(Strike.objects.filter(entry__round=OuterRef("round")))
    return Case(
        When(strike__isnull=False, then=None),
        When(corrected, then=Subquery(count, output_field=PositiveIntegerField())),
        default="placing__place",
    )


def with_result(rounds: QuerySet[Round]) -> QuerySet[Round]:
    """Annotate rounds with `won_by` and `is_corrected`. `winner` stays the entry to merge."""
    first = standing_placings().filter(entry__round=OuterRef("pk"))
    return rounds.annotate(
        won_by=Subquery(first.values("entry__agent__name")[:1]),
        is_corrected=Exists(Strike.objects.filter(entry__round=OuterRef("pk"))),
    )


def won_by(round: Round) -> str | None:
    placings = standing_placings().filter(entry__round=round)
    return placings.values_list("entry__agent__name", flat=True).first()


def struck_in(round: Round) -> list[str]:
    strikes = Strike.objects.filter(entry__round=round).order_by("entry__placing__place")
    return list(strikes.values_list("entry__agent__name", flat=True))
