"""Playing a record's actions through the engine, where each player's seat is their number: p1 sits in seat 1."""

from typing import NamedTuple

from gameplay import engine
from gameplay.engine import DECK, HIDDEN, KEEPERS, MAX_DISCARDS, Cards, Draw, Hand, IllegalMove, Move, Result

from . import deck
from .notation import Deal, Show, parse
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
        self.drawing: Draw | None = None  # a discard that awaits its replacements
        self.hand = self._deal()
        self.refusal: Refusal | None = None
        self.result: Result | None = None

    @property
    def waiting_for(self) -> str:
        """What must come next, or "" once the pots can be awarded."""
        hand = self.hand
        if len(self.dealt) < len(hand.players):
            return f"p{len(self.dealt) + 1} is to be dealt five cards."
        if self.drawing:
            count = len(self.drawing.discards)
            return f"p{hand.to_act[0]} is to be dealt {count} {'card' if count == 1 else 'cards'}."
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

    def apply(self, seat: int, event: Deal | Show | Move) -> None:
        if seat not in self.hand.players:
            raise IllegalMove(f"There is no p{seat} in this hand.")
        if len(self.dealt) < len(self.hand.players) or self.drawing:
            self._receive(seat, event)
        elif isinstance(event, Deal):
            raise IllegalMove(f"No cards are due. {self.waiting_for or 'The hand is over.'}")
        elif isinstance(event, Show):
            self._show(seat, event.cards)
        elif isinstance(event, Draw) and event.discards:
            self._discard(seat, event)
        else:
            self.hand = engine.act(self.hand, seat, event, list)

    def _deal(self) -> Hand:
        cards = [card for five in self.dealt for card in five]
        cards += [HIDDEN] * (len(DECK) - len(cards))
        return engine.deal(self.record.stakes, dict(enumerate(self.record.starting_stacks, 1)), lambda _: cards)

    def _receive(self, seat: int, event: Deal | Show | Move) -> None:
        due = (self.hand.to_act[0], len(self.drawing.discards)) if self.drawing else (len(self.dealt) + 1, 5)
        if not isinstance(event, Deal) or (seat, len(event.cards)) != due:
            raise IllegalMove(self.waiting_for)
        if self.drawing:
            self.hand = deck.draw(self.hand, seat, self.drawing, event.cards)
            self.drawn[seat], self.drawing = event.cards, None
        else:
            deck.check_distinct(sum(self.dealt, event.cards))
            self.dealt.append(event.cards)
            if seat == self.hand.button:
                self.hand = self._deal()

    def _discard(self, seat: int, move: Draw) -> None:
        hand = deck.turn_up(self.hand, seat, move.discards)
        engine.act(hand, seat, move, list)  # a trial, so that a bad discard is refused here and not at its deal
        self.hand, self.drawing = hand, move

    def _show(self, seat: int, cards: Cards) -> None:
        if seat not in self.hand.shown:
            raise IllegalMove("Only the live hands at a showdown are shown.")
        if len(cards) not in (0, 5):
            raise IllegalMove("A hand is shown whole: five cards.")
        hand = deck.turn_up(self.hand, seat, cards)
        player = hand.players[seat]
        if len(player.discards or ()) > MAX_DISCARDS and KEEPERS.isdisjoint(player.cards):
            raise IllegalMove(f"p{seat} drew four cards, so must show an ace or the joker.")
        self.hand = hand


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
