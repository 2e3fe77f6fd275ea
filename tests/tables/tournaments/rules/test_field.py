from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from tables.tournaments.rules.field import Entrant, Field, FieldTable


def field_of(sizes, seats=8, newcomers=0, running=()):
    tables = [
        FieldTable(
            n, n, set(range(1, size + 1)), [Entrant(0, 0, 100, seat) for seat in range(1, size + 1)], n not in running
        )
        for n, size in enumerate(sizes, 1)
    ]
    return Field(seats, tables, [Entrant(n, n, 100) for n in range(newcomers)], len(sizes))


@given(st.lists(st.integers(1, 8), min_size=1, max_size=12), st.integers(0, 20), st.randoms())
def test_stopped_tables_end_as_few_and_as_even_as_they_can_be(sizes, newcomers, rng):
    field = field_of(sizes, newcomers=newcomers)
    assert field.balance(rng) == []
    after, players = [len({each.seat for each in table.entrants}) for table in field.tables], sum(sizes) + newcomers
    assert sum(after) == players > 8 * (len(after) - 1)
    assert max(after) - min(after) <= 1
    assert max(Counter(entrant for entrant, _, _ in field.seated).values(), default=1) == 1


def test_the_least_moved_player_goes():
    field = field_of([8, 6])
    for entrant in field.tables[0].entrants[1:]:
        entrant.moves = 1
    stayer = field.tables[0].entrants[0]
    field.balance(Random(0))
    assert [entrant for entrant, _, _ in field.seated] == [stayer]


def test_a_running_table_is_called_and_keeps_its_players():
    field = field_of([8, 7, 6], running=[1, 2])
    assert (field.balance(Random(0)), field.seated) == ([field.tables[0]], [])


def test_any_entrant_can_draw_any_seat():
    drawn = Counter()
    for seed in range(1200):
        field = field_of([], seats=3, newcomers=6)
        first = field.newcomers[0]
        field.balance(Random(seed))
        drawn.update((table.number, first.seat) for table in field.tables if first in table.entrants)
    assert len(drawn) == 6
    assert all(150 < times < 250 for times in drawn.values())
