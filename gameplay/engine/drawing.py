"""The draw. These functions work on `play`'s private copy of the hand."""

from msgspec.structs import replace

from .cards import HIDDEN, JOKER, SUITS, Card, Cards, Shuffle
from .hand import Action, Hand, IllegalMove
from .moves import Draw, DrawOptions, Move

MAX_DISCARDS = 3
KEEPERS = frozenset({*(f"A{suit}" for suit in SUITS), JOKER, HIDDEN})  # a hidden card may be an ace


def options(hand: Hand, seat: int) -> DrawOptions:
    return DrawOptions(MAX_DISCARDS, tuple([card for card in hand.players[seat].cards if card in KEEPERS]))


def kept_after(cards: Cards, discards: Cards) -> list[Card]:
    kept = list(cards)
    for card in discards:
        if card not in kept:
            raise IllegalMove("You can discard only cards that you hold, each once.")
        kept.remove(card)
    if not kept:
        raise IllegalMove("You cannot discard all five cards.")
    if len(discards) > MAX_DISCARDS and kept[0] not in KEEPERS:
        raise IllegalMove("You can discard four cards only if you keep an ace or the joker.")
    return kept


def act(hand: Hand, seat: int, move: Move, shuffle: Shuffle) -> Action:
    if not isinstance(move, Draw):
        raise IllegalMove("This is the draw: discard or stand pat.")
    player, discards = hand.players[seat], move.discards
    kept, count = kept_after(player.cards, discards), len(discards)
    if count > len(hand.stub):
        hand.stub, hand.muck = (*hand.stub, *shuffle(hand.muck)), ()
    hand.players[seat] = replace(player, cards=tuple(kept) + hand.stub[:count], discards=discards)
    hand.stub = hand.stub[count:]
    hand.muck += discards
    return Action(seat, "draw", count)


def next_to_act(hand: Hand) -> tuple[int, ...]:
    for seat, player in hand.players.items():
        if player.discards is None and not player.folded:
            return (seat,)
    return ()
