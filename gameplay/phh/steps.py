"""Playing one of the room's own records again, with everyone in the seat that they had."""

from collections.abc import Iterator

from msgspec.structs import replace

from gameplay import engine
from gameplay.engine import DECK, HIDDEN, Cards, Draw, Hand, IllegalMove, Move, Shuffle

from .files import first_table
from .notation import DealCards, parse
from .record import Record, read
from .writer import actions


class Steps:
    """The record must be legal and name every card, as the room's do."""

    def __init__(self, text: str) -> None:
        self.record: Record = read(first_table(text))
        self.seats = self.record.seats or list(range(1, len(self.record.starting_stacks) + 1))
        self.moves = [
            (self.seats[parsed[0] - 1], parsed[1])
            for action in self.record.actions
            if " dh " not in action and " sm " not in action  # cards take the longest to read, and are no moves
            if (parsed := parse(action)) and isinstance(parsed[1], Move)
        ]

    def __iter__(self) -> Iterator[Hand]:
        """The hand as dealt, and after each move. Its stub is of the real size, but not of the real cards."""
        dealt: dict[int, list[Cards]] = {seat: [] for seat in self.seats}  # five cards, then any replacements
        for number, event in filter(None, map(parse, self.record.actions)):
            if isinstance(event, DealCards):
                dealt[self.seats[number - 1]].append(event.cards)
        cards = [card for deals in dealt.values() for card in deals[0]]
        hand = self._deal(lambda _: cards + [HIDDEN] * (len(DECK) - len(cards)))
        yield hand
        for seat, move in self.moves:
            drawn = dealt[seat][1] if isinstance(move, Draw) and move.discards else ()
            hand = _act_drawing(hand, seat, move, drawn)
            yield hand

    def dealt_by(self, shuffle: Shuffle, reshuffle: Shuffle) -> Hand | None:
        """The hand after its last move, if these shuffles give everyone the cards in the record."""
        hand = self._deal(shuffle)
        try:
            for seat, move in self.moves:
                hand = engine.act(hand, seat, move, reshuffle)
        except IllegalMove:
            return None
        return hand if actions(hand) == self.record.actions else None

    def _deal(self, shuffle: Shuffle) -> Hand:
        return engine.deal(self.record.stakes, dict(zip(self.seats, self.record.starting_stacks, strict=True)), shuffle)


def _act_drawing(hand: Hand, seat: int, move: Move, drawn: Cards) -> Hand:
    """Makes the move with these cards next to come: from the stub, and from a reshuffle once that runs out."""
    coming, left = (*drawn, *[HIDDEN] * len(DECK)), len(hand.stub)
    return engine.act(replace(hand, stub=coming[:left]), seat, move, lambda muck: list(coming[left : left + len(muck)]))
