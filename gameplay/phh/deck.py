"""Whether any shuffle could have dealt the cards that a record names.

A card is `??` wherever it lies until the record names it. It starts in a hand or in the first stub, may be given up
to the muck, and is drawn at most once. So each replacement must be found in a pile that its player drew from.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from gameplay.engine import DECK, HIDDEN, KEEPERS, MAX_DISCARDS, Card, Cards, Hand, IllegalMove, PlayerState


@dataclass
class PileDraw:
    """The part of one draw that came from one pile."""

    pile: list[Card]  # as it was shuffled, less the cards that are known to have been drawn
    count: int


def check_distinct(cards: Iterable[Card]) -> None:
    seen = set()
    for card in cards:
        if card in seen and card != HIDDEN:
            raise IllegalMove(f"There is only one {card} in the deck.")
        seen.add(card)


def reveal(hand: Hand, seat: int, cards: Cards) -> Hand:
    """Gives these names to as many of a player's hidden cards as need them."""
    check_distinct(cards)
    player = hand.players[seat]
    held, elsewhere = list(player.cards), set(_holders(hand))
    if player.discards is None:  # only a draw brings a card that someone gave up
        elsewhere |= _given_up(hand)
    for card in _named(cards):
        if card not in held:
            if HIDDEN not in held or card in elsewhere:
                raise IllegalMove(f"p{seat} does not hold {card}.")
            held[held.index(HIDDEN)] = card
    return _holding(hand, seat, held)


def deal_replacements(hand: Hand, seat: int, cards: Cards) -> Hand:
    """Gives these names to the hidden cards that a player has drawn."""
    check_distinct(cards)
    holders = _holders(hand)
    for card in cards:
        if card in holders:
            raise IllegalMove(f"{card} is already in p{holders[card]}'s hand.")
    return _holding(hand, seat, hand.players[seat].cards[: -len(cards)] + cards)


def check_draws(hand: Hand, dealt: Sequence[Cards], drawn: Mapping[int, Cards]) -> None:
    """`dealt` and `drawn` are as the record first gave them, and `hand` has all that was revealed since."""
    given_up, unseen_keepers = _given_up(hand), 0
    for seat, parts in _draws_by_pile(hand):
        player, replacements = hand.players[seat], drawn.get(seat, ())
        if not _drew_four(player) and set(player.cards) == {HIDDEN}:
            continue
        kept = _kept(player, dealt[seat - 1], {*replacements, *given_up})
        if _drew_four(player) and not kept:
            if HIDDEN not in player.cards:
                raise IllegalMove(f"p{seat} drew four cards, so must show an ace or the joker that they kept.")
            unseen_keepers += 1
        # A card that was given up lies in one known pile, so it is placed before those that could be any `??`.
        for card in sorted(_named(player.cards), key=lambda card: card not in given_up):
            if card not in kept and not _take(parts, card if card in given_up else HIDDEN):
                denial = "" if card in replacements else f"p{seat} does not hold {card}. "
                raise IllegalMove(denial + _why_not(hand, seat, card, parts))
    if unseen_keepers > len(KEEPERS - {HIDDEN, *given_up, *_holders(hand)}):
        raise IllegalMove("No ace or joker is left for a player who drew four cards to have kept.")


def _kept(player: PlayerState, dealt: Cards, drawn: set[Card]) -> list[Card]:
    """The named cards that need not have been drawn. A card first named at the showdown is kept if it can be."""
    cards = [card for card in _named(player.cards) if card not in drawn and (card in KEEPERS or not _drew_four(player))]
    return sorted(cards, key=lambda card: card not in dealt)[: 5 - len(player.discards or ())]


def _draws_by_pile(hand: Hand) -> Iterator[tuple[int, list[PileDraw]]]:
    """Each draw's seat, and the one or two piles that it came from."""
    stub, muck = [HIDDEN] * (len(DECK) - 5 * len(hand.players)), list[Card]()
    left = len(stub)
    for action in hand.log:
        if action.kind == "draw":
            parts = [PileDraw(stub, min(action.amount, left))]
            left -= action.amount
            if left < 0:
                stub, muck = muck, []
                parts.append(PileDraw(stub, -left))
                left += len(stub)
            yield action.seat, parts
            muck += hand.players[action.seat].discards or ()
        elif action.kind == "fold":
            muck += hand.players[action.seat].cards


def _take(parts: list[PileDraw], card: Card) -> bool:
    """The older pile is tried first, since no later player can draw from it."""
    for part in parts:
        if part.count and card in part.pile:
            part.pile.remove(card)
            part.count -= 1
            return True
    return False


def _why_not(hand: Hand, seat: int, card: Card, parts: list[PileDraw]) -> str:
    if card in (hand.players[seat].discards or ()):
        return f"p{seat} has just discarded {card}, and cannot draw it back."
    if card in _given_up(hand) and card not in parts[0].pile:
        return f"{card} is in the muck, which is not dealt until the stub has run out."
    return f"{card} is not among the cards left to deal."


def _holders(hand: Hand) -> dict[Card, int]:
    players = hand.players.items()
    return {card: seat for seat, player in players if not _folded_before_draw(player) for card in _named(player.cards)}


def _given_up(hand: Hand) -> set[Card]:
    """The named cards that a reshuffle could bring back."""
    piles = (player.cards if _folded_before_draw(player) else player.discards or () for player in hand.players.values())
    return {card for pile in piles for card in _named(pile)}


def _drew_four(player: PlayerState) -> bool:
    return len(player.discards or ()) > MAX_DISCARDS


def _folded_before_draw(player: PlayerState) -> bool:
    return player.folded and player.discards is None


def _named(cards: Cards) -> list[Card]:
    return [card for card in cards if card != HIDDEN]


def _holding(hand: Hand, seat: int, cards: Iterable[Card]) -> Hand:
    return replace(hand, players={**hand.players, seat: replace(hand.players[seat], cards=tuple(cards))})
