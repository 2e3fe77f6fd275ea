"""Plays the same scripted decisions through the rules engine and through pokerkit."""

from collections.abc import Sequence
from random import Random

import pokerkit
from pokerkit import Automation

from gameplay import engine
from gameplay.engine import BetOptions, Call, Draw, Fold, Raise, Stakes

STAKES = Stakes("california", ante=10, min_bet=10)
STACKS = dict.fromkeys(range(6), 1000)

Script = list[tuple[str, int]]  # fold, call, raise to an amount, or draw a number of cards


def write_script(rng: Random, stakes: Stakes = STAKES) -> Script:
    hand, script = engine.deal(stakes, STACKS, engine.shuffled), []
    while not hand.over:
        options, chance = engine.options(hand, hand.to_act[0]), rng.random()
        if not isinstance(options, BetOptions):
            decision = ("draw", rng.randrange(4))
        elif options.max_raise and chance < 0.15:
            decision = ("raise", min(options.min_raise + 10 * rng.randrange(4), options.max_raise))
        else:
            decision = ("fold" if options.call and chance > 0.75 else "call", 0)
        script.append(decision)
        hand = _act(hand, *decision)
    return script


def play_engine(script: Script, stakes: Stakes = STAKES) -> list[int]:
    hand = engine.deal(stakes, STACKS, engine.shuffled)
    for kind, amount in script:
        hand = _act(hand, kind, amount)
    return list(engine.settle(hand).stacks.values())


def _act(hand: engine.Hand, kind: str, amount: int) -> engine.Hand:
    seat = hand.to_act[0]
    if kind == "draw":
        return engine.act(hand, seat, Draw(hand.players[seat].cards[:amount]), engine.shuffled)
    return engine.act(
        hand, seat, Call() if kind == "call" else Fold() if kind == "fold" else Raise(amount), engine.shuffled
    )


def pokerkit_table(stakes: Stakes, stacks: Sequence[int], automations: Sequence[Automation]) -> pokerkit.State:
    opening = pokerkit.Opening.POSITION
    return pokerkit.State(
        automations=tuple(automations),
        deck=pokerkit.Deck.STANDARD,
        hand_types=(pokerkit.StandardHighHand, pokerkit.EightOrBetterLowHand),
        streets=(
            pokerkit.Street(False, (False,) * 5, 0, False, opening, stakes.min_bet, None),
            pokerkit.Street(False, (), 0, True, opening, stakes.min_bet, None),
        ),
        betting_structure=pokerkit.BettingStructure[stakes.limit.upper()],
        ante_trimming_status=True,
        raw_antes=stakes.ante,
        raw_blinds_or_straddles=0,
        bring_in=0,
        raw_starting_stacks=stacks,
        player_count=len(stacks),
    )


def play_pokerkit(script: Script) -> list[int]:
    state = pokerkit_table(STAKES, list(STACKS.values()), tuple(Automation))
    for kind, amount in script:
        if kind == "call":
            state.check_or_call()
        elif kind == "fold":
            state.fold()
        elif kind == "raise":
            state.complete_bet_or_raise_to(amount)
        else:
            state.stand_pat_or_discard(state.hole_cards[state.stand_patter_or_discarder_index or 0][:amount])
    if state.status:
        raise RuntimeError("pokerkit's hand is not over, so the two did not play the same hand.")
    return state.stacks
