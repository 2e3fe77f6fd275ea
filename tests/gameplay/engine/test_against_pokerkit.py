"""pokerkit as a second opinion on joker-free hands. It differs from the house rules in three ways:

1. It gives a tie's odd chips to one player. So every amount here is a multiple of 24, which always divides.
2. It misawards a side pot whose players have no low when a player outside it has one.
3. It lets a player who has acted raise again when short all-ins have added less than the minimum bet.
"""

from collections import Counter
from random import Random

import pokerkit
import pytest
from pokerkit import Automation

from gameplay import engine
from gameplay.engine import DECK, JOKER, Call, Draw, Fold, Raise, Stakes, Street, high, low
from harness.scripted_hands import play_engine, play_pokerkit, pokerkit_table, write_script

UNIT = 24
NATURALS = [card for card in DECK if card != JOKER]
AUTOMATIONS = [automation for automation in Automation if automation is not Automation.HOLE_DEALING]


def compare(first, second):
    return (first > second) - (first < second)


def test_hands_compare_as_they_do_in_pokerkit():
    rng = Random(1)
    for _ in range(2000):
        ranks = rng.sample("23456789TJQKA", rng.choice([3, 6, 13]))  # few ranks make pairs and close calls
        one, other = (rng.sample([card for card in NATURALS if card[0] in ranks], 5) for _ in range(2))
        for ours, theirs in ((high, pokerkit.StandardHighHand), (low, pokerkit.RegularLowHand)):
            expected = compare(theirs("".join(one)), theirs("".join(other)))
            assert compare(ours(one).strength, ours(other).strength) == expected, (one, other)


def bet_in_both(hand, state, rng):
    seat = hand.to_act[0]
    options = engine.options(hand, seat)
    assert (seat, options.call) == (state.actor_index, state.checking_or_calling_amount)
    faced = hand.players[seat].faced
    if faced is None or hand.bet - faced >= hand.stakes.min_bet:
        assert bool(options.max_raise) == state.can_complete_bet_or_raise_to()
    if options.max_raise:
        assert options.min_raise == state.min_completion_betting_or_raising_to_amount
        assert options.max_raise == state.max_completion_betting_or_raising_to_amount
        if rng.random() < 0.3:
            total = rng.choice([options.min_raise, rng.randrange(options.min_raise, options.max_raise + 1, UNIT)])
            state.complete_bet_or_raise_to(total)
            return Raise(total)
    if options.call and rng.random() < 0.2:
        state.fold()
        return Fold()
    state.check_or_call()
    return Call()


def play_in_both(rng, limit):
    stakes = Stakes("california", ante=2 * UNIT, min_bet=rng.randint(1, 4) * UNIT, limit=limit)
    stacks = [rng.randint(1, rng.choice([8, 60])) * UNIT for _ in range(rng.randint(2, 6))]
    deck = sorted(NATURALS, key=lambda card: rng.random() + 0.4 * (card[0] in "9TJQK"))  # more lows than chance gives
    hand = engine.deal(stakes, dict(enumerate(stacks)), lambda _: deck)
    state = pokerkit_table(stakes, stacks, AUTOMATIONS)
    for seat, player in hand.players.items():
        state.deal_hole("".join(player.cards), seat)
    while not hand.over:
        if hand.street is not Street.DRAW:
            hand = engine.act(hand, hand.to_act[0], bet_in_both(hand, state, rng), list)
            continue
        while hand.street is Street.DRAW:
            seat = hand.to_act[0]
            assert seat == state.stand_patter_or_discarder_index
            discards = tuple(rng.sample(hand.players[seat].cards, rng.randint(0, 3)))
            hand = engine.act(hand, seat, Draw(discards), list)
            state.stand_pat_or_discard("".join(discards))
        for seat, player in hand.players.items():
            if player.discards:
                state.deal_hole("".join(player.cards[-len(player.discards) :]), seat)
    assert not state.status
    return hand, state


@pytest.mark.parametrize("hands", [300, pytest.param(5000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("limit", ["no_limit", "pot_limit"])
def test_whole_hands_offer_and_pay_what_pokerkit_does(hands, limit):
    compared = Counter()
    for seed in range(hands):
        hand, state = play_in_both(Random(seed), limit)
        result = engine.settle(hand)
        lows = {seat for seat in hand.shown if low(hand.players[seat].cards).eight_or_better}
        if lows and any(len(pot.seats) > 1 and lows.isdisjoint(pot.seats) for pot in result.pots):
            continue
        assert list(result.stacks.values()) == state.stacks, seed
        compared.update(hands=1, with_a_low=bool(lows), with_side_pots=len(result.pots) > 1)
    assert compared["hands"] > 0.9 * hands
    assert min(compared.values()) > 0.1 * hands


def test_the_benchmark_plays_each_script_to_the_end_on_both_sides():
    rng = Random(1)
    for _ in range(20):
        script = write_script(rng)
        assert sum(play_engine(script)) == sum(play_pokerkit(script)) == 6000
