from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.db.models import F
from django.db.models.lookups import In

from ledger.prepared import Prepared
from rounds.models import Round

ROUNDS = Round.objects.select_related("pod")


def fields_of(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_it_gives_what_the_query_would_and_keeps_nothing(world, game, django_assert_num_queries):
    @Prepared
    def rounds(number, slug):
        return ROUNDS.filter(pod__slug=slug, number=number, title__startswith="Now")

    for number in (1, 2, 1, 2, 1):
        Round.objects.update(title=f"Now {number}")
        plain = ROUNDS.get(number=number)
        with django_assert_num_queries(1):
            found = rounds.first(number, "quiz")
            assert fields_of(found) == fields_of(plain)
            assert fields_of(found.pod) == fields_of(plain.pod)
    for no_slug in ("quiz' OR ''='", "%s", "$1"):
        assert rounds.first(1, no_slug) is None


def test_it_takes_any_number_of_values_and_loads_only_what_is_asked(game):
    rounds = Prepared(lambda *numbers: ROUNDS.filter(In(F("number"), numbers)).only("pod__slug"))
    for numbers, found in [((1,), 1), ((2, 1), 2), ((2, 2), 1), ((9, 2, 1), 2), ((9,), 0)]:
        assert len(rounds.all(*numbers)) == found
    second = rounds.first(2)
    assert "prize" in second.get_deferred_fields()
    assert (second.pod.slug, second.prize) == ("quiz", 2000)


def test_threads_do_not_share_its_values(transactional_db, game):
    rounds = Prepared(lambda number: Round.objects.filter(number=number))

    def prizes_of(number):
        try:
            return {rounds.first(number).prize for _ in range(200)}
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(prizes_of, [1, 2])) == [{1000}, {2000}]
