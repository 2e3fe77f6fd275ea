"""Carries out the dealer's effects, inside the transaction that stores its state."""

from typing import assert_never

from gameplay.dealer.effects import ChipsGiven, Closed, Effect, HandFinished, SatOut, StoodUp, Stopped, TermsCarriedOver
from gameplay.dealer.state import TableState
from gameplay.engine import Result
from tables.models import Table
from tables.seats import play_chips, settlement

from .recording import record_hand


def carry_out(effect: Effect, state: TableState) -> None:
    match effect:
        case HandFinished(result, at):
            _settle_hand(state, result, at)
            record_hand(state, result, at)
        case ChipsGiven(sitting_id, amount):
            play_chips.add_chips(sitting_id=sitting_id, amount=amount)
        case SatOut(sitting_id, at):
            settlement.sit_out(sitting_id=sitting_id, now=at)
        case TermsCarriedOver(sitting_id):
            settlement.carry_terms_over(sitting_id=sitting_id)
        case StoodUp(sitting_ids):
            settlement.stand_up(table_id=state.table_id, sitting_ids=sitting_ids)
        case Stopped():
            clocks = {seat.sitting_id: (seat.time_bank, seat.timeouts) for seat in state.seats.values()}
            settlement.stop_for_director(table_id=state.table_id, hand_number=state.hand_number, clocks=clocks)
        case Closed():
            settlement.finish_closing(table_id=state.table_id)
        case _:
            assert_never(effect)


def _settle_hand(state: TableState, result: Result, now: float) -> None:
    hand, seats = state.hand, state.seats
    assert hand is not None
    outcomes = [
        settlement.Outcome(
            seats[number].sitting_id,
            seats[number].account_id,
            ante=min(hand.stakes.ante, player.total),
            net=result.won[number] - player.total,
            stack=seats[number].stack,
        )
        for number, player in hand.players.items()
    ]
    if state.setup.kind == Table.Kind.CASH:
        settlement.settle_hand(
            table_id=state.table_id,
            number=state.hand_number,
            outcomes=outcomes,
            rake=result.rake,
            rake_account_id=state.rake_account_id,
        )
    else:
        settlement.settle_play_chips(number=state.hand_number, outcomes=outcomes, now=now)
    if state.setup.kind == Table.Kind.TOURNAMENT:
        for number, winners in state.knocked_out(result).items():
            by = [seats[each].player_id for each in winners]
            settlement.note_knockout(sitting_id=seats[number].sitting_id, number=state.hand_number, player_ids=by)
