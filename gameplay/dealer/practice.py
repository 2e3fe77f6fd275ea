"""The dealer of a practice table, which has one person and is there only for them."""

from msgspec.structs import replace

from .cash import MAX_TIMEOUTS, Dealer
from .effects import ChipsGiven
from .state import CLOSING, LEAVING


class PracticeDealer(Dealer):
    """Bots never play among themselves, nobody runs out of chips, and the table closes when its person leaves."""

    def _playing(self) -> list[int]:
        ready = super()._playing()
        return [] if all(self.state.seats[number].bot for number in ready) else ready

    def _act_for(self, number: int) -> None:
        if not self.state.seats[number].bot:
            self._update(number, timeouts=MAX_TIMEOUTS - 1)  # a missed turn means the player has left
        super()._act_for(number)

    def _bust(self, number: int) -> None:
        """They get fresh chips once the hand has been cleared away."""

    def _deal(self) -> None:
        chips = self.state.setup.max_buy_in
        for number, seat in self.state.seats.items():
            if not seat.stack and seat.status != LEAVING:
                self._update(number, stack=chips)
                self._effects.append(ChipsGiven(seat.sitting_id, chips))
        super()._deal()

    def _first_deal_delay(self) -> float:
        return min(super()._first_deal_delay(), 1.5)

    def _stand_up(self) -> None:
        super()._stand_up()
        state = self.state
        if all(seat.bot for seat in state.seats.values()):
            state.setup = replace(state.setup, status=CLOSING)
            super()._stand_up()
