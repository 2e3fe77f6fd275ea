from copy import deepcopy
from itertools import combinations

import msgspec
import pytest
from hypothesis import given, settings

from gameplay import engine
from gameplay.engine import (
    DECK,
    BetOptions,
    Call,
    Declare,
    DeclareOptions,
    Draw,
    DrawOptions,
    Fold,
    Hand,
    IllegalMove,
    Raise,
    Stakes,
    Street,
)

from .hands import after, checked_down, dealt, played_hands

THREE = ("As 2d 3c 4h 8s", "Ks Kd Kc 9h 9s", "Qs Qc Jc Jh Ts")


@given(played_hands())
def test_chips_are_conserved(states):
    starting = {seat: player.starting_stack for seat, player in states[0].players.items()}
    for hand in states:
        assert {seat: player.starting_stack for seat, player in hand.players.items()} == starting
        assert min(player.stack for player in hand.players.values()) >= 0
        bets = sum(player.bet for player in hand.players.values())
        assert sum(amount for amount, _ in engine.cut_pots(hand)) + bets == hand.pot
    result = engine.settle(hand)
    assert sum(result.stacks.values()) + result.rake == sum(starting.values())
    assert result.rake <= max([hand.stakes.rake_cap, *(chips for _, chips in hand.stakes.drops)])
    for pot in result.pots:
        assert sum(award.amount for award in pot.awards) + pot.rake == pot.amount
        assert {award.seat for award in pot.awards} <= set(pot.seats) <= set(hand.live)


@given(played_hands())
def test_nobody_wins_more_from_an_opponent_than_they_staked(states):
    players = states[-1].players
    for seat, won in engine.settle(states[-1]).won.items():
        assert won <= sum(min(player.total, players[seat].total) for player in players.values())


@given(played_hands())
def test_there_are_always_53_distinct_cards(states):
    for hand in states:
        held = [card for seat in hand.live for card in hand.players[seat].cards]
        assert len(held) == 5 * len(hand.live)
        assert sorted([*held, *hand.stub, *hand.muck]) == sorted(DECK)
        assert all(set(player.cards).isdisjoint(player.discards or ()) for player in hand.players.values())


@given(played_hands())
def test_someone_is_to_act_until_the_hand_ends(states):
    *running, last = states
    assert all(hand.to_act and set(hand.to_act) <= set(hand.live) for hand in running)
    assert (last.street, last.to_act) == (Street.OVER, ())


def is_offered(options, held, move):
    match options, move:
        case BetOptions(), Fold() | Call():
            return True
        case BetOptions(), Raise(to):
            return 0 < options.min_raise <= to <= options.max_raise
        case DrawOptions(), Draw(discards):
            kept = set(held) - set(discards)
            few_enough = len(discards) <= options.max_discards or (len(kept) == 1 and kept <= set(options.keepers))
            return len(kept) + len(discards) == 5 and few_enough
        case DeclareOptions(), Declare(choice):
            return choice in options.declare
    return False


def moves_to_try(hand, player):
    edges = (0, hand.bet, hand.bet + hand.stakes.min_bet, hand.bet + hand.full_raise, player.bet + player.stack)
    yield from (Fold(), Call(), Draw(), *map(Declare, ("high", "low", "both", "neither")))
    yield from (Raise(edge + step) for edge in edges for step in (-1, 0, 1))
    if hand.street is Street.DRAW:
        yield from (Draw(some) for count in range(1, 6) for some in combinations(player.cards, count))
        yield from (Draw(player.cards[:1] * 2), Draw((hand.stub + hand.muck)[:1]), Draw(("??",)))


@settings(max_examples=50)
@given(played_hands())
def test_what_is_offered_is_exactly_what_is_accepted_and_no_move_alters_the_old_hand(states):
    for hand in states:
        before = deepcopy(hand)
        for seat, player in hand.players.items():
            options = engine.options(hand, seat)
            for move in moves_to_try(hand, player):
                try:
                    moved = engine.act(hand, seat, move, list)
                except IllegalMove as refusal:
                    assert not is_offered(options, player.cards, move)
                    assert str(refusal).endswith(".")
                else:
                    assert is_offered(options, player.cards, move)
                    assert move != Call() or moved.log[-1].amount == options.call
        assert hand == before


@given(played_hands())
def test_running_out_of_time_is_legal_and_costs_no_chips(states):
    for hand in states:
        for seat in hand.to_act:
            player = engine.act(hand, seat, engine.out_of_time(hand, seat), list).players[seat]
            assert player.stack >= hand.players[seat].stack
            assert player.folded == (hand.players[seat].bet < hand.bet)


@given(played_hands())
def test_a_stored_hand_comes_back_the_same(states):
    for hand in states:
        assert msgspec.json.decode(msgspec.json.encode(hand), type=Hand) == hand


def test_out_of_time_stands_pat_and_declares_low_only_with_eight_or_better():
    hand = checked_down(dealt("As 2d 3c 4h 8s", "Ad 2h 3s 4c 9d", game="declare"), until=[Street.DRAW])
    assert engine.out_of_time(hand, 1) == Draw()
    hand = checked_down(hand)
    assert [engine.out_of_time(hand, seat) for seat in hand.to_act] == [Declare("low"), Declare("high")]


def test_declarations_are_one_turn_and_the_log_keeps_them_secret():
    hand = checked_down(dealt(*THREE, game="declare"))
    declared = engine.act(hand, 2, Declare("high"), list)
    assert (declared.turn, declared.to_act, declared.shown) == (hand.turn, (1, 3), [])
    assert declared.log == engine.act(hand, 2, Declare("both"), list).log


def test_a_check_does_not_earn_a_raise_of_an_all_in_below_the_minimum_bet():
    hand = after(dealt(*THREE, stacks=[100, 14, 100]), Call(), Raise(4))
    assert engine.options(hand, 3) == BetOptions(call=4, min_raise=14, max_raise=90)
    assert engine.options(after(hand, Call()), 1) == BetOptions(call=4)


def test_calling_one_short_all_in_does_not_earn_a_raise_of_the_next():
    hand = dealt(*THREE, "7s 7d 6c 6h 5s", stacks=[14, 100, 20, 100])
    assert engine.options(after(hand, Raise(4), Call(), Raise(10), Call()), 2) == BetOptions(call=6)


def test_the_stub_is_dealt_out_before_the_muck_is_shuffled():
    hand = engine.deal(Stakes("california", 10, 10), dict.fromkeys(range(1, 9), 100), list)
    hand = checked_down(after(hand, Fold()), until=[Street.DRAW])
    for seat in (2, 3, 4, 5):
        hand = after(hand, Draw(hand.players[seat].cards[:3]))
    (last,), muck, discards = hand.stub, hand.muck, hand.players[6].cards[:3]
    assert set(muck) == {
        *hand.players[1].cards,
        *(card for seat in (2, 3, 4, 5) for card in hand.players[seat].discards),
    }
    hand = engine.act(hand, 6, Draw(discards), lambda pile: pile[::-1])
    assert hand.players[6].cards[2:] == (last, muck[-1], muck[-2])
    assert (hand.stub, hand.muck) == (muck[-3::-1], discards)


@pytest.mark.parametrize(
    ("moves", "seat", "reason"),
    [
        ([], 2, "It is not your turn."),
        ([], 7, "You are not in this hand."),
        ([Fold()], 1, "You have folded."),
        ([Fold(), Fold()], 3, "The hand is over."),
    ],
)
def test_a_player_who_may_not_act_is_told_why(moves, seat, reason):
    with pytest.raises(IllegalMove, match=reason):
        engine.act(after(dealt(*THREE), *moves), seat, Call(), list)


@pytest.mark.parametrize("stacks", [[100], [100] * 9, [100, 0, 100]])
def test_a_hand_needs_two_to_eight_players_with_chips(stacks):
    with pytest.raises(IllegalMove, match="needs"):
        engine.deal(Stakes("california", 10, 10), dict(enumerate(stacks)), list)
