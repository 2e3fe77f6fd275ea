"""The cash table's dealer, on which the others build. It touches no database, and is told the time."""

import random

import msgspec
from msgspec.structs import replace

from casino.clock.tick import Tick
from casino.core.errors import DealerRefused
from gameplay import bots, engine
from gameplay.engine import Hand, IllegalMove, Move
from gameplay.fairness import NewKey, new_key

from . import deadlines
from .commands import Answer, SendSeeds
from .effects import Closed, Effect, HandFinished, SatOut, StoodUp, TermsCarriedOver
from .invariants import check_hand, check_result
from .state import CLOSED, CLOSING, FROZEN, LEAVING, OPEN, PLAYING, SITTING_OUT, MissedTurn, Seat, TableState
from .terms import needs_accepting, terms_of
from .visibility import view_for

MIN_PLAYERS = 3
MAX_TIMEOUTS = 2

bot_random = random.SystemRandom()


class TooLate(DealerRefused):
    """A move for a decision that the dealer has made, because the player ran out of time."""

    def __init__(self, missed: MissedTurn, *, code: str) -> None:
        super().__init__("You ran out of time, so the dealer acted for you.", code=code)
        self.missed = missed


class Dealer:
    """Runs a table between two commits, on its own copy of the state. Give it work, and then call `finish`."""

    def __init__(self, state: TableState, now: float, new_key: NewKey = new_key) -> None:
        if state.setup.status == FROZEN:
            raise DealerRefused("This table is frozen until the floor has looked at it.")
        self.state = replace(state, seats=state.seats.copy())
        self.now = now
        self.new_key = new_key
        self._effects: list[Effect] = []

    def handle(self, player_id: int, command: Answer | SendSeeds, tick: Tick | None = None) -> None:
        """Seeds may come with a move, to share its commit. Late ones are then ignored, and the move stands."""
        if isinstance(command, Answer):
            owed = deadlines.turn_began_after_outage(self.state, tick) - self.state.turn_began if tick else 0
            self.answer(player_id, command.hand, command.turn, command.move(), owed)
        if seeds := command.seeds:
            taken = self.take_seeds(player_id, seeds.hand, seeds.pledge, seeds.seed)
            if not taken and isinstance(command, SendSeeds):
                raise DealerRefused("That deck is not open to your seeds.", code="stale")

    def answer(self, player_id: int, hand_number: int, turn: int, move: Move, owed: float = 0) -> None:
        """Plays a player's move, if it answers the decision that is open. Time that the turn is `owed` is free."""
        state, hand = self.state, self.state.hand
        number = state.seat_of(player_id)
        if number is None:
            raise DealerRefused("You have no seat at this table.", code="illegal")
        seat = state.seats[number]
        for missed in seat.missed:
            if (missed.hand, missed.turn) == (hand_number, turn):
                raise TooLate(missed, code="repeated" if hand and hand_number == state.hand_number else "stale")
        if hand is None or hand_number != state.hand_number:
            raise DealerRefused("That hand is not being played.", code="stale")
        if _has_answered(hand, number, turn):
            raise DealerRefused("That decision has already been made.", code="repeated")
        if turn != hand.turn:
            raise DealerRefused("The hand is not at that decision.", code="stale")
        overtime = self.now - state.turn_ends - owed
        try:
            self._play(hand, number, move)
        except IllegalMove as reason:
            raise DealerRefused(str(reason), code="illegal") from None
        if overtime > 0 or seat.timeouts or seat.missed:
            self._update(number, timeouts=0, missed=(), time_bank=max(seat.time_bank - max(overtime, 0), 0))

    def take_seeds(self, player_id: int, hand_number: int, pledge: bytes | None, seed: bytes | None) -> bool:
        """Takes a pledge for that hand's deck and a seed for the one before. Returns whether they came in time."""
        state = self.state
        number = state.seat_of(player_id)
        if number is None or hand_number != max(state.decks.upcoming(state.hand_number), default=None):
            return False
        state.decks = state.decks.with_seeds(number, player_id, pledge, seed)
        return True

    def run_clock(self, tick: Tick) -> None:
        """Gives back any lost time, and then does whatever is still due. A bot's turn is not extended."""
        state = self.state
        deadlines.pull_back(state, max(self.now, tick.now))
        bots_due = [number for number in self._due(tick) if state.seats[number].bot]
        state.turn_began = deadlines.turn_began_after_outage(state, tick)
        state.lost_seconds = max(state.lost_seconds, tick.lost_seconds)
        if state.live_hand:
            for number in bots_due or self._due(tick):
                self._act_for(number)
        elif state.next_deal is not None and state.next_deal <= tick.now:
            state.hand = state.next_deal = None
            self._deal()

    def finish(self) -> list[Effect]:
        """Does whatever needs no waiting, numbers the new state, and returns the effects of all the work."""
        state = self.state
        while (hand := state.live_hand) and (absent := [n for n in hand.to_act if self._is_absent(state.seats[n])]):
            self._play(hand, absent[0], engine.out_of_time(hand, absent[0]))
        if not hand:
            self._review_terms()
        self._stand_up()
        if state.hand is None:
            state.next_deal = (state.next_deal or self.now + self._first_deal_delay()) if self._deal_order() else None
        state.decks = state.decks.filled(self.new_key, hand_due=state.next_deal is not None)
        state.version += 1
        return self._effects

    def _due(self, tick: Tick) -> list[int]:
        hand = self.state.live_hand
        return [n for n in hand.to_act if deadlines.acts_at(self.state, n) <= tick.now] if hand else []

    def _play(self, hand: Hand, number: int, move: Move) -> Hand:
        deck = self.state.decks.dealt
        after = self.state.hand = engine.act(hand, number, move, deck.reshuffle if deck else engine.shuffled)
        if after.turn != hand.turn:
            self.state.turn_began = self.now
        if after.over:
            self._settle(after)
        return after

    def _act_for(self, number: int) -> None:
        hand, seat = self.state.hand, self.state.seats[number]
        assert hand is not None
        if seat.bot:
            view = msgspec.to_builtins(view_for(self.state, seat.player_id), str_keys=True)
            self._play(hand, number, bots.decide(view, bot_random))
            return
        self._update(number, timeouts=seat.timeouts + 1, time_bank=0)
        if seat.timeouts + 1 >= MAX_TIMEOUTS:
            self._sit_out(number)
        after = self._play(hand, number, engine.out_of_time(hand, number))
        missed = MissedTurn(self.state.hand_number, hand.turn, after.log[-1].kind)
        self._update(number, missed=(*seat.missed, missed)[-MAX_TIMEOUTS:])

    def _review_terms(self) -> None:
        """Between hands, sits out whoever has yet to accept the table's terms. A bot takes any."""
        for number, seat in self.state.seats.items():
            if seat.agreed is None:
                continue
            if not seat.bot and needs_accepting(seat.agreed, terms_of(self.state.setup)):
                self._sit_out(number)
            else:
                self._update(number, agreed=None)
                self._effects.append(TermsCarriedOver(seat.sitting_id))

    def _deal_order(self) -> list[int]:
        """The seats to deal in, from the left of the next button, if there are enough."""
        if not (ready := self._playing()):
            return []
        button = next((number for number in ready if number > self.state.button), ready[0])
        return sorted(ready, key=lambda number: number <= button)

    def _playing(self) -> list[int]:
        state = self.state
        ready = sorted([number for number, seat in state.seats.items() if seat.status == PLAYING and seat.stack])
        return ready if len(ready) >= MIN_PLAYERS and state.setup.status == OPEN and not state.setup.paused else []

    def _is_absent(self, seat: Seat) -> bool:
        """Whether they act at once, by the out-of-time rules."""
        return seat.status == LEAVING or (seat.status == SITTING_OUT and seat.timeouts >= MAX_TIMEOUTS)

    def _deal(self) -> None:
        state, setup = self.state, self.state.setup
        self._review_terms()
        if not (ready := self._deal_order()):
            return
        stakes = terms_of(setup)
        state.decks = state.decks.for_next_hand(self.new_key)
        assert state.decks.dealt
        cards = state.decks.dealt.cards(ready)
        state.hand = engine.deal(stakes, {number: state.seats[number].stack for number in ready}, lambda _: cards)
        state.hand_number += 1
        state.button, state.turn_began = state.hand.button, self.now
        for number in ready:
            self._update(number, time_bank=min(state.seats[number].time_bank + 1, setup.time_bank_seconds))

    def _settle(self, hand: Hand) -> None:
        state = self.state
        result = engine.settle(hand)
        check_hand(state, hand)
        check_result(state, hand, result)
        self._effects.append(HandFinished(result, self.now))
        for number, stack in result.stacks.items():
            self._update(number, stack=stack + state.seats[number].adding, adding=0)
            if not state.seats[number].stack:
                self._bust(number)
        state.next_deal = self.now + self._pause(hand)

    def _first_deal_delay(self) -> float:
        return self.state.setup.pause_seconds / 2

    def _pause(self, hand: Hand) -> float:
        return self.state.setup.pause_seconds / (1 if hand.shown else 2)

    def _bust(self, number: int) -> None:
        self._sit_out(number)

    def _sit_out(self, number: int) -> None:
        if self.state.seats[number].status == PLAYING:
            self._update(number, status=SITTING_OUT, sat_out_at=None if self.state.setup.paused else self.now)
            self._effects.append(SatOut(self.state.seats[number].sitting_id, self.now))

    def _stand_up(self) -> None:
        state = self.state
        closing = state.setup.status == CLOSING
        not_in_hand = state.seats.keys() - (state.hand.players if state.hand else ())
        if going := [number for number in not_in_hand if closing or self._must_stand_up(state.seats[number])]:
            self._effects.append(StoodUp([state.seats.pop(number).sitting_id for number in going]))
        if closing and not state.seats:
            state.setup = replace(state.setup, status=CLOSED)
            self._effects.append(Closed())

    def _must_stand_up(self, seat: Seat) -> bool:
        stands_at = deadlines.stands_at(seat)
        return seat.status == LEAVING or (stands_at is not None and stands_at <= self.now)

    def _update(self, number: int, **changes: object) -> None:
        self.state.seats[number] = replace(self.state.seats[number], **changes)


def _has_answered(hand: Hand, number: int, turn: int) -> bool:
    """A turn's number is its place in the log, where the declarations come last and share one."""
    answers = hand.log[turn:] if turn == hand.turn else hand.log[turn : turn + 1]
    return any(action.seat == number for action in answers)
