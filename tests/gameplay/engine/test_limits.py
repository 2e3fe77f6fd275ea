"""What each limit offers, and the drop. tests/hands/limits.phhs has whole hands."""

from itertools import pairwise

import pytest
from hypothesis import given

from gameplay import engine
from gameplay.engine import BetOptions, Call, Fold, IllegalMove, Raise, Stakes, Street, wording
from tests.gameplay.engine.hands import after, checked_down, dealt, played_hands

THREE = ("As 2d 3c 4h 6s", "Ks Kd Kc 9h 9s", "Kh Qd Js 9c 8c")
FIXED = {"limit": "fixed_limit", "big_bet": 20}


def offered(hand):
    return engine.options(hand, hand.to_act[0])


def test_a_fixed_bet_is_small_before_the_draw_and_big_after_it():
    hand = dealt(*THREE, **FIXED)
    assert offered(hand) == BetOptions(0, 10, 10)
    assert offered(checked_down(hand, until=[Street.SECOND_BET])) == BetOptions(0, 20, 20)
    with pytest.raises(IllegalMove, match="At fixed limit the largest bet is 10"):
        after(hand, Raise(11))


def test_five_wagers_cap_a_round_and_the_next_is_open_again():
    hand = after(dealt(*THREE, **FIXED), *map(Raise, [10, 20, 30, 40]))
    assert not hand.capped
    hand = after(hand, Raise(50))
    assert (hand.capped, offered(hand)) == (True, BetOptions(20))
    with pytest.raises(IllegalMove, match="capped"):
        after(hand, Raise(60))
    assert not after(hand, Call(), Call()).capped


@pytest.mark.parametrize(("all_in", "options"), [(4, BetOptions(4, 10, 10, True)), (5, BetOptions(5, 15, 15))])
def test_less_than_half_a_bet_is_completed_and_half_is_raised(all_in, options):
    assert offered(after(dealt(*THREE, stacks=[10 + all_in, 100, 100], **FIXED), Raise(all_in))) == options


def test_a_pot_limit_raise_adds_the_pot_after_the_call():
    hand = dealt(*THREE, stacks=[500] * 3, limit="pot_limit")
    assert offered(hand) == BetOptions(0, 10, 30)
    assert offered(after(hand, Raise(30))) == BetOptions(30, 60, 120)
    assert offered(dealt(*THREE, ante=1, limit="pot_limit")) == BetOptions(0, 10, 10)


@pytest.mark.parametrize(("players", "full", "early"), [(3, 0, 0), (4, 2, 1), (5, 2, 1), (6, 5, 1), (8, 5, 1)])
def test_the_drop_goes_by_the_number_dealt_in(players, full, early):
    stakes = Stakes("california", 10, 10, drops=((4, 2), (6, 5)), drop_before_draw=1)
    hand = engine.deal(stakes, dict.fromkeys(range(players), 100), list)
    folds = [Fold()] * (players - 2)
    assert engine.settle(checked_down(after(hand, *folds))).rake == full
    assert engine.settle(after(hand, *folds, Fold())).rake == early


@given(played_hands())
def test_no_wager_passes_its_limit(states):
    for before, hand in pairwise(states):
        action, limit = hand.log[-1], hand.stakes.limit
        if action.kind in ("bet", "raise") and limit == "fixed_limit":
            bet = hand.stakes.min_bet if before.street is Street.FIRST_BET else hand.stakes.big_bet
            assert action.amount <= min(before.bet + bet, 5 * bet)
        if action.kind in ("bet", "raise") and limit == "pot_limit":
            pot = before.pot + before.bet - before.players[action.seat].bet
            assert action.amount - before.bet <= max(pot, hand.stakes.min_bet)


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ({"drops": ((3, 4),), "drop_before_draw": 1}, "4 a hand; 1 if the hand ends before the draw"),
        (
            {"drops": ((4, 2), (7, 1500))},
            "2 (4\N{EN DASH}6 players), 1,500 (7+); none if the hand ends before the draw",
        ),
        ({"rake_basis_points": 250, "rake_cap": 30}, "2.5% up to 30"),
    ],
)
def test_the_house_fee_in_words(terms, words):
    assert wording.fee(Stakes("california", 10, 10, **terms)) == words


def test_stakes_are_named_as_players_say_them():
    assert wording.stakes(Stakes("california", 2, 10, **FIXED)) == "10/20 limit, ante 2"
    assert wording.stakes(Stakes("california", 1000, 10, limit="pot_limit")) == "Pot limit, ante 1,000"
