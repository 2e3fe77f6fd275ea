"""Playing a record's actions through the engine, where each player's seat is their number: p1 sits in seat 1."""

from typing import NamedTuple

from gameplay import engine
from gameplay.engine import DECK, HIDDEN, Cards, Draw, Hand, IllegalMove, Move, Result, Street

from . import deck
from .notation import DealCards, ShowCards, parse
from .record import Record


class Refusal(NamedTuple):
    position: int  # in `actions`, from 1
    reason: str


class Replay:
    """Ends with a `result`, with a `refusal`, or with neither when the record stops early."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.dealt: list[Cards] = []
        self.drawn: dict[int, Cards] = {}
        self.hand = self._deal()
        self.refusal: Refusal | None = None
        self.result: Result | None = None

    @property
    def waiting_for(self) -> str:
        """What must come next, or "" once the pots can be awarded."""
        hand = self.hand
        if len(self.dealt) < len(hand.players):
            return f"p{len(self.dealt) + 1} is to be dealt five cards."
        if due := self._due():
            seat, count = due
            return f"p{seat} is to be dealt {count} {'card' if count == 1 else 'cards'}."
        seats = hand.to_act or [seat for seat in hand.shown if HIDDEN in hand.players[seat].cards]
        if not seats:
            return ""
        verb = {"draw": "draw", "declare": "declare", "over": "show"}.get(hand.street, "act")
        return f"{' and '.join(f'p{seat}' for seat in seats)} {'is' if len(seats) == 1 else 'are'} to {verb}."

    @property
    def disagreements(self) -> list[str]:
        """Where what the record states is not what its actions give."""
        record, result, stated = self.record, self.result, self.record.illegal_action
        if self.refusal:
            if self.refusal.position == stated:
                return []
            claim = f"says that action {stated} is the illegal one" if stated else "gives it as played"
            return [f"Action {self.refusal.position} is refused, but the record {claim}."]
        stacks = result.stacks if result else {seat: player.stack for seat, player in self.hand.players.items()}
        won = result.won if result else dict.fromkeys(stacks, 0)
        return [
            f"The record has {name} = {recorded}, but its actions give {computed}."
            for name, recorded, computed in (
                ("_illegal_action", stated, "no refusal"),
                ("finishing_stacks", record.finishing_stacks, list(stacks.values())),
                ("winnings", record.winnings, list(won.values())),
                ("_rake", record.rake, result.rake if result else 0),
            )
            if recorded not in (None, computed)
        ]

    def apply(self, seat: int, event: DealCards | ShowCards | Move) -> None:
        if seat not in self.hand.players:
            raise IllegalMove(f"There is no p{seat} in this hand.")
        due = self._due()
        if isinstance(event, DealCards):
            self._receive(seat, event.cards, due)
        elif isinstance(event, Draw) and self.hand.street is Street.DRAW and len(self.dealt) == len(self.hand.players):
            self._discard(seat, event)  # earlier players' replacements may follow it, as pokerkit lists them
        elif due:
            raise IllegalMove(self.waiting_for)
        elif isinstance(event, ShowCards):
            self._show(seat, event.cards)
        else:
            self.hand = engine.act(self.hand, seat, event, list)

    def _due(self) -> tuple[int, int] | None:
        """Who is to be dealt cards next, and how many."""
        if len(self.dealt) < len(self.hand.players):
            return len(self.dealt) + 1, 5
        for seat, player in self.hand.players.items():
            if player.discards and seat not in self.drawn:
                return seat, len(player.discards)
        return None

    def _deal(self) -> Hand:
        cards = [card for five in self.dealt for card in five]
        cards += [HIDDEN] * (len(DECK) - len(cards))
        return engine.deal(self.record.stakes, dict(enumerate(self.record.starting_stacks, 1)), lambda _: cards)

    def _receive(self, seat: int, cards: Cards, due: tuple[int, int] | None) -> None:
        if not due:
            raise IllegalMove(f"No cards are due. {self.waiting_for or 'The hand is over.'}")
        if (seat, len(cards)) != due:
            raise IllegalMove(self.waiting_for)
        if len(self.dealt) == len(self.hand.players):
            self._accept(deck.deal_replacements(self.hand, seat, cards), {**self.drawn, seat: cards})
        else:
            deck.check_distinct(sum(self.dealt, cards))
            self.dealt.append(cards)
            if seat == self.hand.button:
                self.hand = self._deal()

    def _discard(self, seat: int, move: Draw) -> None:
        """The player draws hidden cards, which their deal then names."""
        hand = deck.reveal(self.hand, seat, move.discards)
        self._accept(engine.act(hand, seat, move, lambda muck: [HIDDEN] * len(muck)), self.drawn)

    def _show(self, seat: int, cards: Cards) -> None:
        if seat not in self.hand.shown:
            raise IllegalMove("Only the live hands at a showdown are shown.")
        if len(cards) not in (0, 5):
            raise IllegalMove("A hand is shown whole: five cards.")
        self._accept(deck.reveal(self.hand, seat, cards), self.drawn)

    def _accept(self, hand: Hand, drawn: dict[int, Cards]) -> None:
        if hand.players != self.hand.players:
            deck.check_draws(hand, self.dealt, drawn)
        self.hand, self.drawn = hand, drawn


def replay(record: Record) -> Replay:
    played = Replay(record)
    for position, action in enumerate(record.actions, 1):
        try:
            if parsed := parse(action):
                played.apply(*parsed)
        except IllegalMove as error:
            played.refusal = Refusal(position, str(error))
            return played
    if not played.waiting_for:
        played.result = engine.settle(played.hand)
    return played
