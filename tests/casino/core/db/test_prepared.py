from datetime import UTC, date, datetime, timedelta
from itertools import count
from unittest.mock import patch

import pytest
from django.core.paginator import Paginator
from django.db.models import Count, Value
from django.db.models.functions import TruncDate

from casino.core.db.prepared import LONGEST_LIST, Prepared
from casino.players.models import Note, Player
from tests.support.factories import make_player

pytestmark = pytest.mark.django_db
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def people():
    made = [make_player() for _ in range(5)]
    for number, each in enumerate(made):
        Player.objects.filter(pk=each.pk).update(name=f"{number}0% o'k", date_joined=NOON + timedelta(days=number))
        for key in range(number):
            Note.objects.create(player=each, author=made[0], key=f"{number}-{key}", text="A note")
    return [each.pk for each in made]


def among(ids):
    return Player.objects.filter(pk__in=ids).order_by("pk")


@pytest.mark.parametrize(
    "build",
    [
        among,
        lambda ids: among(ids).values("pk", "date_joined", "is_bot"),
        lambda ids: among(ids).values_list("date_joined", flat=True),
        lambda ids: among(ids).annotate(written=Count("notes")).values_list("written", "pk", named=True),
        lambda ids: among(ids).values_list("is_bot").annotate(Count("pk")).order_by(),
        lambda ids: among(ids).filter(notes__text="A note").values_list("name").distinct(),
        lambda ids: among(ids).filter(notes__text="A note").distinct(),
        lambda ids: among(ids).filter(name__contains="0% o'").annotate(odd=Value("%s")).values_list("odd", "pk"),
        lambda ids: among(ids).filter(role__in=[]),
        lambda ids: among(ids)[1:3],
    ],
)
def test_it_gives_what_the_orm_does(people, build):
    for ids in (people, people[:3], people[2:], people[4:], [], [0], people * LONGEST_LIST):
        rows, expected = Prepared(build, ids), list(build(ids))
        assert (list(rows), rows.count(), list(rows[1:3])) == (expected, len(expected), expected[1:3])
        assert (list(rows[:2]), rows[:2].count()) == (expected[:2], len(expected[:2]))


def test_it_is_built_once_and_keeps_no_row(people):
    assert Prepared(among, people[:1]).first().name == "00% o'k"
    Player.objects.update(name="Changed")
    with patch.object(Player, "objects", None):
        assert [Prepared(among, [pk]).first().name for pk in people] == ["Changed"] * 5


def test_related_objects_come_with_their_rows(people, django_assert_num_queries):
    notes = Prepared(lambda pk: Note.objects.filter(player=pk).select_related("player"), people[1])
    with django_assert_num_queries(1):
        assert [each.player.date_joined for each in notes] == [NOON + timedelta(days=1)]


def test_each_kind_of_value_fills_its_slot(people):
    def joined(since, until, text, *, newest_first):
        rows = Player.objects.alias(day=TruncDate("date_joined", tzinfo=UTC))
        rows = rows.filter(date_joined__gte=since, day__lte=until, name__icontains=text)
        return rows.order_by("-pk" if newest_first else "pk").values_list("pk", flat=True)

    since, until = NOON + timedelta(days=1), date(2026, 3, 4)
    assert list(Prepared(joined, since, until, "% O'", newest_first=False)) == people[1:4]
    assert list(Prepared(joined, since, until, "20%", newest_first=True)) == [people[2]]
    assert list(Prepared(joined, NOON, until, "k", newest_first=True)) == people[3::-1]
    assert not Prepared(joined, NOON, until, "_", newest_first=True)
    assert not Prepared(lambda pk: Player.objects.filter(pk=pk), 2**70)


def test_it_can_be_paged(people):
    page = Paginator(Prepared(among, people), 2).page(3)
    assert (page.paginator.count, [each.pk for each in page]) == (5, people[4:])


TICKS = count()


@pytest.mark.parametrize(
    "build",
    [
        lambda pk: Player.objects.filter(date_joined__gt=NOON + timedelta(seconds=next(TICKS))),
        lambda pk: Player.objects.filter(date_joined__day=pk),
        lambda pk: Player.objects.filter(pk=Note.objects.count()),
        lambda pk: Player.objects.filter(username=f"player{pk}"),
        (lambda name: lambda pk: Player.objects.filter(username=name))("someone"),
    ],
)
def test_a_query_that_would_keep_a_passing_value_is_refused(build):
    with pytest.raises(TypeError, match=r"A prepared query|A slot"):
        list(Prepared(build, 1))
