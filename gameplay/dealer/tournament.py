"""The dealer of a tournament table. Only the director seats and unseats its players."""

from msgspec.structs import replace

from casino.clock.tick import Tick
from gameplay.engine import Hand

from .cash import Dealer
from .effects import Effect, Stopped
from .state import LEAVING, OPEN, PLAYING, Instructions, Seat

RESUME_SECONDS = 1  # before the first hand after a stop: the last has had its pause
UNATTENDED_SECONDS = 2  # the least between hands that nobody is there to play


class TournamentDealer(Dealer):
    """Deals in everyone, down to two. It stops when the director asks, and when a player is out or leaving."""

    @property
    def instructions(self) -> Instructions:
        assert self.state.instructions
        return self.state.instructions

    def run_clock(self, tick: Tick) -> None:
        """Deals a table's first hand without a pause, since a large field starts at hundreds of tables."""
        if not self.state.hand_number and self._deal_order():
            self.state.next_deal = tick.now
        super().run_clock(tick)

    def finish(self) -> list[Effect]:
        if self.state.hand is None and not self.instructions.stopped and not self._playing():
            self.state.instructions = replace(self.instructions, stopped=True)
            self._effects.append(Stopped())
        return super().finish()

    def _playing(self) -> list[int]:
        state, instructions = self.state, self.instructions
        called = instructions.stop_after is not None and state.hand_number >= instructions.stop_after
        going = any(seat.status == LEAVING or not seat.stack for seat in state.seats.values())
        if instructions.stopped or called or going or len(state.seats) < 2 or state.setup.status != OPEN:
            return []
        return sorted(state.seats)

    def _first_deal_delay(self) -> float:
        return min(super()._first_deal_delay(), RESUME_SECONDS) if self.state.hand_number else 0

    def _is_absent(self, seat: Seat) -> bool:
        return seat.status != PLAYING

    def _must_stand_up(self, seat: Seat) -> bool:
        return False

    def _sit_out(self, number: int) -> None:
        super()._sit_out(number)
        self._update(number, sat_out_at=None)  # however long they are away, nobody stands them up

    def _bust(self, number: int) -> None:
        """They are not sat out, since only a player who is present is offered a rebuy."""

    def _pause(self, hand: Hand) -> float:
        unattended = all(map(self._is_absent, self.state.seats.values()))
        return max(super()._pause(hand), UNATTENDED_SECONDS * unattended)
