from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables.tournaments.rules import prizes

pools = st.integers(0, 10**12)
stacks = st.lists(st.integers(1, 10**7), min_size=1, max_size=6)
ladders = st.lists(st.integers(1, 10**6), min_size=1, max_size=9).map(lambda each: sorted(each, reverse=True))


@given(pools, stacks)
def test_a_division_is_exact_and_within_a_chip_of_fair(chips, weights):
    shares = prizes.divide(chips, weights)
    assert sum(shares) == chips
    assert all(abs(share - Fraction(chips * w, sum(weights))) < 1 for share, w in zip(shares, weights, strict=True))


@given(pools, st.integers(3, 10_000))
def test_prizes_add_up_and_never_rise(pool, entries):
    ladder = prizes.prize_list(pool, entries)
    assert sum(ladder) == pool
    assert ladder == sorted(ladder, reverse=True)
    assert len(ladder) < entries


@pytest.mark.parametrize(
    ("entries", "paid"), [(3, 1), (4, 1), (5, 2), (8, 3), (20, 3), (21, 4), (200, 30), (10_000, 1500)]
)
def test_every_paid_place_wins_more_than_its_buy_in(entries, paid):
    ladder = prizes.prize_list(100 * entries, entries)
    assert len(ladder) == paid
    assert ladder[-1] > 150


def test_a_custom_table_longer_than_the_field_is_shared_among_it():
    assert prizes.prize_list(900, 3, [4000, 3000, 2000, 1000]) == [400, 300, 200]


def test_ties_share_places_and_prizes():
    assert prizes.places([50, 80, 50, 10], first=3) == [4, 3, 4, 6]
    assert prizes.won([100, 50, 31], [1, 2, 2, 4]) == [100, 41, 40, 0]
    assert prizes.won([100, 50, 31], [3, 3, 3]) == [11, 10, 10]


@given(ladders, stacks)
def test_icm_is_the_mean_prize_over_every_finishing_order(ladder, stacks):
    equities = [0] * len(stacks)
    for order in permutations(range(len(stacks))):
        chance = Fraction(1)
        for position, player in enumerate(order):
            chance *= Fraction(stacks[player], sum(stacks[each] for each in order[position:]))
        for player, prize in zip(order, ladder, strict=False):
            equities[player] += chance * prize
    assert all(abs(share - equity) < 1 for share, equity in zip(prizes.icm(ladder, stacks), equities, strict=True))


@given(ladders, stacks, st.sampled_from(["icm", "chips", "equal"]))
def test_deals_and_cancellations_divide_exactly_what_is_left(ladder, stacks, method):
    left = sum(ladder[: len(stacks)])
    assert sum(prizes.chop(method, ladder, stacks)) == sum(prizes.on_canceling(ladder, stacks)) == left


def test_cancellation_shares():
    assert prizes.on_canceling([600], [700, 200, 100]) == [100 + 210, 100 + 60, 100 + 30]
    assert prizes.on_canceling([500, 300, 200, 50], [700, 200, 100]) == [200 + 280, 200 + 80, 200 + 40]


def test_a_deal_by_chips_gives_each_the_lowest_unpaid_prize_and_the_rest_by_stacks():
    assert prizes.chop("chips", [150, 90, 60], [2600, 200, 200]) == [164, 68, 68]
    assert prizes.chop("chips", [150, 90, 60], [2000, 1000]) == [130, 110]
    assert prizes.chop("chips", [150, 90, 60], [1500, 500, 500, 500]) == [150, 50, 50, 50]


@given(ladders, stacks, st.sampled_from(["icm", "chips", "equal"]))
def test_no_deal_pays_less_than_a_player_is_already_sure_of(ladder, stacks, method):
    sure = ladder[len(stacks) - 1] if len(stacks) <= len(ladder) else 0
    assert min(prizes.chop(method, ladder, stacks)) >= sure
