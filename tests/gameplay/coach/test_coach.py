"""The coach's counting, against dealing every draw and asking the engine."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameplay.coach import Chances, advise, chances
from gameplay.engine import DECK, JOKER, KEEPERS, VARIANTS, Category, IllegalMove, high, low

# Hands from few suits or few ranks reach the flushes, straights and sets that random hands seldom do.
POOLS = [DECK] + [
    [card for card in DECK if card == JOKER or (card[0] in ranks and card[1] in suits)]
    for ranks, suits in [
        ("A23456789TJQK", "h"),
        ("A23456", "hs"),
        ("9TJQKA", "cd"),
        ("A25", "cdhs"),
        ("A2345678", "cd"),
    ]
]
hands = st.sampled_from(POOLS).flatmap(st.permutations).map(lambda cards: tuple(cards[:5]))


def dealt_out(cards, discards):
    kept = tuple(card for card in cards if card not in discards)
    finals = [kept + drawn for drawn in combinations([card for card in DECK if card not in cards], len(discards))]
    highs = Counter(high(final).category for final in finals)
    return Chances(
        len(finals), sum(low(final).eight_or_better for final in finals), {each: highs[each] for each in Category}
    )


def hand(text):
    return tuple(text.split())


@settings(max_examples=150)
@given(hands, st.integers(0, 2))
def test_up_to_two_cards(cards, count):
    assert chances(cards, cards[:count]) == dealt_out(cards, cards[:count])


@settings(max_examples=12)
@given(hands)
def test_three_cards(cards):
    assert chances(cards, cards[:3]) == dealt_out(cards, cards[:3])


@pytest.mark.parametrize("cards", [hand("Kh 9h 4c 4s Ah"), hand("As Qd 9c 2c Jk")])
def test_four_cards(cards):
    assert chances(cards, cards[:4]) == dealt_out(cards, cards[:4])


@pytest.mark.slow
@settings(max_examples=150)
@given(hands)
def test_the_largest_draw_of_many_hands(cards):
    cards = tuple(sorted(cards, key=KEEPERS.__contains__))
    discards = cards[: 4 if cards[4] in KEEPERS else 3]
    assert chances(cards, discards) == dealt_out(cards, discards)


def test_a_draw_that_can_be_counted_on_the_fingers():
    """Any five, seven or eight makes the low, and any ace or the joker. Only a five or the joker makes the straight."""
    draws, lows, highs = chances(hand("6s 4h 3c 2d Ks"), ("Ks",))
    assert (draws, lows, highs[Category.STRAIGHT], highs[Category.PAIR]) == (48, 17, 5, 12)


@pytest.mark.parametrize("discards", ["Ah", "Ks Ks", "6s 4h 3c 2d", "6s 4h 3c 2d Ks"])
def test_a_draw_that_is_not_allowed_has_no_chances(discards):
    with pytest.raises(IllegalMove):
        chances(hand("6s 4h 3c 2d Ks"), hand(discards))


@settings(max_examples=300)
@given(hands, st.sampled_from(list(VARIANTS.values())))
def test_advice_is_legal_and_can_make_what_it_names(cards, game):
    discards, why = advise(cards, game)
    odds = chances(cards, discards)
    assert why.startswith("Stand pat") == (not discards)
    assert odds.low or "for low" not in why
    assert odds.highs[Category.FLUSH] or "flush" not in why
    assert odds.highs[Category.STRAIGHT] or "straight" not in why


@pytest.mark.parametrize(
    ("cards", "discards", "why"),
    [
        ("7s 5h 4c 2d Ah", "", "Stand pat: your low hand is made."),
        ("Ks Kh Kc 9d 9h", "", "Stand pat: your high hand is made."),
        ("6s 4h 3c 2d Ks", "Ks", "Keep your low cards, and play for low."),
        ("Ks Kh 9c 7d 2h", "9c 7d 2h", "Keep your pair, and play for high."),
        ("As Jk Qc 9d Th", "Qc 9d Th", "Keep your two aces."),
        ("Kh Jh 9h 2h Tc", "Tc", "Draw one to a flush."),
        ("As Qd Tc 9h 7s", "Qd Tc 9h 7s", "Keep only the ace, and draw four."),
        ("Ks Qd 9c 7h 2s", "9c 7h 2s", "Little to build on: keep your highest cards."),
    ],
)
def test_advice(cards, discards, why):
    assert advise(hand(cards), VARIANTS["california"]) == (hand(discards), why)
