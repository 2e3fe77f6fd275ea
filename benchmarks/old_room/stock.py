"""A stock of hands, really dealt and played once, which the old room's tables then repeat with other players."""

from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from gameplay import engine, fairness, phh
from gameplay.engine import BetOptions, Call, Declare, DeclareOptions, Draw, Fold, Raise, Stakes
from gameplay.runtime.recording import outcome_of

ANTE, BUY_IN, SEATS, HANDS = 10, 2000, 6, 50
VARIETY = 8  # evenings, and freeze-outs, of each game


class Share(NamedTuple):
    seat: int
    ante: int
    net: int
    cards: str
    outcome: str


class Played(NamedTuple):
    record: str  # a format, of the players' ids by seat, the table and the number
    deck: bytes
    pot: int
    rake: int
    shares: list[Share]
    stacks: dict[int, int]  # of every seat, afterward


@cache
def evening(game: str, variety: int) -> list[Played]:
    """At a raked cash table, where everyone has just bought in."""
    stakes = [Stakes(game, ANTE, ANTE, 500, 30)] * HANDS
    return list(_hands(stakes, dict.fromkeys(range(1, SEATS + 1), BUY_IN), Random(f"{game}{variety}")))


@cache
def freeze_out(game: str, variety: int, players: int, stack: int) -> list[Played]:
    """Until one player has every chip."""
    stakes = [Stakes(game, ante, ante) for ante in (stack * level // 8 for level in range(1, 200))]
    return list(_hands(stakes, dict.fromkeys(range(1, players + 1), stack), Random(f"{game}{variety}")))


def _hands(levels: list[Stakes], stacks: dict[int, int], rng: Random) -> Iterator[Played]:
    for number, stakes in enumerate(levels):
        if len(seats := [seat for seat in stacks if stacks[seat]]) < 2:
            return
        seats = seats[number % len(seats) :] + seats[: number % len(seats)]
        deck = fairness.Deck.of(rng.randbytes(32)).sealed()
        hand = _play(stakes, {seat: stacks[seat] for seat in seats}, deck, rng)
        result = engine.settle(hand)
        record = phh.write(hand, result, names={seat: f"{{0[{seat}]}}" for seat in seats}, table="{1}", number=0)
        shares = [
            Share(
                seat,
                min(stakes.ante, stacks[seat]),
                result.stacks[seat] - stacks[seat],
                "".join(hand.players[seat].cards),
                outcome_of(hand, result, seat).value,
            )
            for seat in seats
        ]
        stacks = stacks | result.stacks
        record = record.replace("hand = 0", "hand = {2}")
        yield Played(record, fairness.encode(deck), hand.pot, result.rake, shares, stacks)


def _play(stakes: Stakes, stacks: dict[int, int], deck: fairness.Deck, rng: Random) -> engine.Hand:
    hand = engine.deal(stakes, stacks, lambda _: deck.cards(stacks))
    while not hand.over:
        hand = engine.act(hand, hand.to_act[0], _move(hand, rng), deck.reshuffle)
    return hand


def _move(hand: engine.Hand, rng: Random) -> engine.Move:
    options, chance = engine.options(hand, hand.to_act[0]), rng.random()
    if isinstance(options, DeclareOptions):
        return Declare(rng.choice(options.declare))
    if not isinstance(options, BetOptions):
        return Draw(hand.players[hand.to_act[0]].cards[: rng.randrange(4)])
    if options.max_raise and chance < 0.15:
        return Raise(options.min_raise)
    return Fold() if options.call and chance > 0.6 else Call()
