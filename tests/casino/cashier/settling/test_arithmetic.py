from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.cashier.settling.arithmetic import ROOM, between_players, position, through_the_room

seeded = settings(derandomize=True, deadline=None, max_examples=150)
chips = st.integers(-6, 6) | st.integers(-(10**12), 10**12)  # the small ones are often equal
rooms = st.dictionaries(st.integers(1, 60), chips, max_size=30)
both = pytest.mark.parametrize("method", [through_the_room, between_players])


@both
@seeded
@given(positions=rooms, chip_value=st.decimals("0.01", "999999.99", places=2))
def test_every_party_comes_out_even_to_the_cent(method, positions, chip_value):
    due = Counter({party: owed * chip_value for party, owed in {**positions, ROOM: -sum(positions.values())}.items()})
    for payer, payee, amount in method(positions):
        money = amount * chip_value
        assert amount > 0 and payer != payee and money == money.quantize(Decimal("0.01"))
        due.update({payer: money, payee: -money})
    assert not any(due.values())


@seeded
@given(rooms)
def test_there_are_fewer_payments_than_parties_and_nobody_passes_money_on(positions):
    transfers = between_players(positions)
    parties = sum(map(bool, [*positions.values(), sum(positions.values())]))
    assert len(transfers) <= max(parties - 1, 0)
    assert not {each.payer for each in transfers} & {each.payee for each in transfers}
    assert len({(each.payer, each.payee) for each in transfers}) == len(transfers)


@seeded
@given(rooms)
def test_through_the_room_each_player_has_one_payment(positions):
    transfers = through_the_room(positions)
    assert all(ROOM in (each.payer, each.payee) for each in transfers)
    assert sorted(each.payer or each.payee for each in transfers) == sorted(pk for pk in positions if positions[pk])


@both
@seeded
@given(positions=rooms)
def test_the_order_of_the_players_makes_no_difference(method, positions):
    assert method(positions) == method(dict(reversed(positions.items())))


def test_equal_amounts_are_paired():
    assert between_players({1: -60, 2: -50, 3: 50, 4: 35, 5: 25}) == [(2, 3, 50), (1, 4, 35), (1, 5, 25)]


@pytest.mark.parametrize(
    ("wallet", "marker", "since", "expected"),
    [
        (800, 500, {}, 300),
        (800, 500, {"traded_since": -100}, 200),  # cashed some out
        (800, 500, {"traded_since": -900}, 0),  # and later winnings too
        (800, 500, {"traded_since": 100}, 300),  # bought chips for later play
        (0, 500, {"traded_since": 100}, -500),  # the same
        (0, 500, {"collected_since": 200, "marker_now": 900}, -300),  # paid some of the marker, and drew again
        (0, 500, {"collected_since": 900}, 0),
        (0, 500, {"marker_now": 100}, -100),  # paid some with later winnings
        (300, 500, {"marker_now": 200}, -200),  # paid some with the chips that were already counted
        (0, 0, {"settled_since": -300, "marker_now": 300}, -300),  # was paid winnings that they had lost again
    ],
)
def test_what_was_paid_since_the_cut_off_is_not_asked_for_twice(wallet, marker, since, expected):
    assert position(wallet=wallet, marker=marker, **{"marker_now": marker} | since) == expected
