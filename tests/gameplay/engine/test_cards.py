import secrets
from itertools import permutations
from math import factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameplay.engine import DECK, JOKER, shuffled


def test_the_deck_is_52_cards_and_a_joker():
    assert len(DECK) == len(set(DECK)) == 53
    assert JOKER in DECK


@pytest.mark.parametrize("size", range(7))
def test_the_numbers_below_n_factorial_give_every_order_once(size):
    pile = DECK[:size]
    orders = [tuple(shuffled(pile, lambda _, number=number: number)) for number in range(factorial(size))]
    assert sorted(orders) == sorted(permutations(pile))


@given(st.integers(0, factorial(53) - 1))
def test_a_whole_decks_order_gives_back_its_number(number):
    def randbelow(bound):
        assert bound == factorial(53)
        return number

    rest, recovered, weight = list(DECK), 0, 1
    for card in shuffled(DECK, randbelow):
        recovered += rest.index(card) * weight
        weight *= len(rest)
        rest.remove(card)
    assert (recovered, rest) == (number, [])


def test_the_number_comes_from_the_operating_system():
    assert shuffled.__defaults__ == (secrets.randbelow,)
