"""Checks a hand's chips and cards. The dealer checks before it pays, and the audit at any moment."""

from casino.core.errors import FailedCheck
from gameplay.engine import DECK, Hand, Result

from .state import TableState


def check_hand(state: TableState, hand: Hand) -> None:
    """For a hand that has not been paid."""
    brought = {number: seat.stack - seat.adding for number, seat in state.seats.items() if number in hand.players}
    if brought != {number: player.starting_stack for number, player in hand.players.items()}:
        raise FailedCheck(f"The stacks and pot of hand {state.hand_number} are not the chips its players brought.")
    cards = [*hand.stub, *hand.muck, *(card for number in hand.live for card in hand.players[number].cards)]
    if len(cards) != len(DECK) or set(cards) != set(DECK):
        raise FailedCheck(f"The deck of hand {state.hand_number} is fouled.")


def check_result(state: TableState, hand: Hand, result: Result) -> None:
    if sum(result.won.values()) + result.rake != hand.pot:
        raise FailedCheck(f"The awards of hand {state.hand_number} do not add up to its pot.")
