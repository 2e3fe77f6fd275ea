"""Stacking the deck so that the engine deals what a record says, if any shuffle could have.

A card is `??` wherever it lies until the record names it. So the first stub is all `??`, and a card that
has no name anywhere in the hand may be any of them.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from gameplay.engine import HIDDEN, Card, Cards, Draw, Hand, IllegalMove, act


def check_distinct(cards: Iterable[Card]) -> None:
    seen = set()
    for card in cards:
        if card in seen and card != HIDDEN:
            raise IllegalMove(f"There is only one {card} in the deck.")
        seen.add(card)


def turn_up(hand: Hand, seat: int, cards: Cards) -> Hand:
    """Gives these names to as many of a player's hidden cards as need them."""
    check_distinct(cards)
    held = list(hand.players[seat].cards)
    for card in cards:
        if card != HIDDEN and card not in held:
            if HIDDEN not in held or card in _named(hand):
                raise IllegalMove(f"p{seat} does not hold {card}.")
            held[held.index(HIDDEN)] = card
    return replace(hand, players={**hand.players, seat: replace(hand.players[seat], cards=tuple(held))})


def draw(hand: Hand, seat: int, move: Draw, replacements: Cards) -> Hand:
    """The hand after a draw that brings exactly these cards."""
    check_distinct(replacements)
    named, left = _named(hand), len(hand.stub)

    def on_top(pile: Sequence[Card], cards: Sequence[Card]) -> Cards:
        rest = list(pile)
        for card in cards:
            if card == HIDDEN:
                rest = [HIDDEN] * (len(rest) - 1)  # nobody can say which of the pile has gone
            elif (lying_as := card if card in named else HIDDEN) in rest:
                rest.remove(lying_as)
            else:
                raise IllegalMove(_why_not(hand, seat, move, card))
        return (*cards, *rest)

    stub_first = sorted(replacements, key=lambda card: (card in hand.muck, card == HIDDEN, card not in hand.stub))
    stacked = replace(hand, stub=on_top(hand.stub, stub_first[:left]))
    return act(stacked, seat, move, lambda muck: on_top(muck, stub_first[left:]))


def _named(hand: Hand) -> set[Card]:
    return {*hand.stub, *hand.muck}.union(*(player.cards for player in hand.players.values()))


def _why_not(hand: Hand, seat: int, move: Draw, card: Card) -> str:
    if card in move.discards:
        return f"p{seat} has just discarded {card}, and cannot draw it back."
    if card in hand.muck:
        return f"{card} is in the muck, which is not dealt until the stub has run out."
    for holder in hand.live:
        if card in hand.players[holder].cards:
            return f"{card} is already in p{holder}'s hand."
    return f"{card} is not among the cards left to deal."
