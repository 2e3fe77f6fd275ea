from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameplay.engine import DECK, JOKER, Category, high, low

from .hands import cards

BEST_HIGH_FIRST = [
    ("As Ad Ac Ah Jk", "five aces", "an ace"),
    ("Ts Js Qs Ks Jk", "straight flush, ace high", "an ace"),
    ("5h 6h 8h 9h Jk", "straight flush, nine high", "a seven"),
    ("Ah 2h 3h 4h 5h", "straight flush, five high", ""),
    ("As Ad Ac Jk 2h", "four aces", "an ace"),
    ("Ks Kd Kc Kh Jk", "four kings", "an ace"),
    ("As Ad Jk 6h 6c", "full house, aces over sixes", "an ace"),
    ("Ks Kd Kc Ah Jk", "full house, kings over aces", "an ace"),
    ("Ah Jh 9h 3h Jk", "flush, ace high", "a king"),
    ("As Qs Js 9s 4s", "flush, ace high", ""),
    ("Ac Kd Qh Js Jk", "straight, ace high", "a ten"),
    ("4c 5d 6h 7s Jk", "straight, eight high", "an eight"),
    ("2c 3d 4h 5s Jk", "straight, six high", "a six"),
    ("Ac 2d 3h 4s Jk", "straight, five high", "a five"),
    ("Ks Kd Kc 2h Jk", "three kings", "an ace"),
    ("Ks Kd Qs Qh Jk", "two pair, kings and queens", "an ace"),
    ("Ks Kd Qs Qh Jc", "two pair, kings and queens", ""),
    ("As Jk 9c 4h 2d", "pair of aces", "an ace"),
    ("Qs Kd Ac 2h 3h", "ace high", ""),
    ("7s 5d 4c 3h 2h", "seven high", ""),
]
BEST_LOW_FIRST = [
    ("Ah 2h 3h 4h 5h", "5-4-3-2-A", "", True),
    ("3c 4d 5h 6s Jk", "6-5-4-3-A", "an ace", True),
    ("As 2d 3c 7h Jk", "7-4-3-2-A", "a four", True),
    ("8s 7d 6c 5h 4h", "8-7-6-5-4", "", True),
    ("9s 4d 3c 2h Ah", "9-4-3-2-A", "", False),
    ("Ks Qd Jc Th 9h", "K-Q-J-10-9", "", False),
    ("As Ad 2c 3h Jk", "pair of aces", "a four", False),
    ("2s 2h Qh Jd Td", "pair of twos", "", False),
    ("3d 3h 4s 5d 6c", "pair of threes", "", False),
    ("As Ad 2c 2h 3h", "two pair, twos and aces", "", False),
    ("As Ad Ac 2h 3h", "three aces", "", False),
    ("As Ad Ac 2h 2d", "full house, aces over twos", "", False),
    ("As Ad Ac Ah Jk", "four aces", "a two", False),
]


@pytest.mark.parametrize(("held", "name", "joker"), BEST_HIGH_FIRST)
def test_a_high_is_named_with_its_joker(held, name, joker):
    ranked = high(cards(held))
    assert (ranked.name, ranked.joker) == (name, joker)


@pytest.mark.parametrize(("held", "name", "joker", "qualifies"), BEST_LOW_FIRST)
def test_a_low_is_named_with_its_joker(held, name, joker, qualifies):
    ranked = low(cards(held))
    assert (ranked.name, ranked.joker, ranked.eight_or_better) == (name, joker, qualifies)


@pytest.mark.parametrize(("rank", "best_first"), [(high, BEST_HIGH_FIRST), (low, BEST_LOW_FIRST)])
def test_hands_rank_in_order(rank, best_first):
    for better, worse in pairwise(held for held, *_ in best_first):
        assert rank(cards(better)).strength > rank(cards(worse)).strength, (better, worse)


@given(st.permutations(DECK), st.permutations("cdhs"))
def test_neither_order_nor_suit_breaks_a_tie(deck, suits):
    swapped = [card.translate(str.maketrans("cdhs", "".join(suits))) for card in reversed(deck[:5])]
    assert (high(swapped), low(swapped)) == (high(deck[:5]), low(deck[:5]))


@pytest.mark.slow
def test_the_joker_is_the_best_card_that_it_may_be():
    naturals = [card for card in DECK if card != JOKER]
    completed = {Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH}
    for four in combinations(naturals, 4):
        suit = four[0][1]
        stand_ins = [(*four, rank + suit) for rank in "23456789TJQKA" if all(card[0] != rank for card in four)]
        highs = [high((*four, "Ax")), *(hand for hand in map(high, stand_ins) if hand.category in completed)]
        assert high((*four, JOKER)).strength == max(each.strength for each in highs), four
        assert low((*four, JOKER)).strength == max(low(each).strength for each in stand_ins), four


@pytest.mark.slow
def test_the_census_of_every_hand():
    highs, lows = Counter(map(high, combinations(DECK, 5))), Counter(map(low, combinations(DECK, 5)))
    by_category = [sum(count for hand, count in highs.items() if hand.category is kind) for kind in reversed(Category)]
    assert highs.total() == 2_869_685
    assert by_category == [1, 204, 828, 4_368, 7_804, 20_532, 63_360, 138_600, 1_215_024, 1_418_964]
    assert len({hand.strength for hand in highs}) == 7_463
    assert len({hand.strength for hand in lows}) == 6_175
    assert sum(count for hand, count in lows.items() if hand.eight_or_better) == 75_264
