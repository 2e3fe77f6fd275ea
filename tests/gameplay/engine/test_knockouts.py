from hypothesis import given
from hypothesis import strategies as st

from gameplay import engine
from gameplay.engine import Call, Declare, Raise
from tests.gameplay.engine.hands import after, checked_down, dealt, played_hands

KINGS, QUEENS, LOW, JUNK = "Ks Kd Kc 9h 9s", "Qs Qd Qc Th Ts", "As 2d 3c 4h 6s", "Kh Qh Js 9c 8c"


def knockouts(hand):
    return engine.knockouts(engine.settle(checked_down(hand)))


def test_high_takes_the_knockout_from_a_split_pot():
    assert knockouts(after(dealt(JUNK, LOW, KINGS, stacks=[50, 99, 99]), Raise(40))) == {1: [3]}


def test_it_goes_by_the_last_pot_that_the_player_was_in():
    hand = after(dealt(KINGS, JUNK, QUEENS, stacks=[20, 50, 99]), Raise(10), Raise(40), Call())
    assert knockouts(hand) == {2: [3]}


def test_where_nobody_wins_high_the_winners_of_the_pot_take_it():
    hand = checked_down(after(dealt(JUNK, LOW, game="declare", stacks=[50, 99]), Raise(40)))
    assert knockouts(after(hand, Declare("low"), Declare("low"))) == {1: [2]}


def test_a_tie_shares_it_with_the_odd_chip_from_the_left():
    hand = dealt("9s Td Jc Qh Ks", "2s 2d 9c Tc Jh", "9d Th Js Qd Kd", stacks=[99, 10, 99])
    assert knockouts(hand) == {2: [1, 3]}
    assert engine.even_shares(25, 2) == [13, 12]


@given(played_hands(), st.integers(0, 1000))
def test_each_bounty_goes_whole_to_others_who_won_in_a_pot_of_that_player(states, bounty):
    result = engine.settle(states[-1])
    found = engine.knockouts(result)
    assert found.keys() == {seat for seat, stack in result.stacks.items() if not stack}
    for out, takers in found.items():
        winners = {award.seat for pot in result.pots if out in pot.seats for award in pot.awards}
        assert set(takers) <= winners - {out}
        assert takers == [seat for seat in result.stacks if seat in takers]
        if not result.rake:  # as in every tournament
            assert sum(engine.even_shares(bounty, len(takers))) == bounty
