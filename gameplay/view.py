"""What a viewer may see. Nothing about a hand reaches a viewer or a bot except through this module."""

from functools import lru_cache
from typing import Any

import msgspec

from . import deadlines, engine
from .engine import Cards, Hand, Player, Result
from .state import Seat, TableState

View = dict[Any, Any]  # never holds None: to a merge patch, that means absent


def view_for(state: TableState, player_id: int) -> View:
    return with_private(public_view(state), private_view(state, state.seat_of(player_id)))


def with_private(public: View, private: View | None) -> View:
    return public if private is None else public | {"you": private}


def public_view(state: TableState) -> View:
    """What everyone sees."""
    seats = {number: _seat(seat) for number, seat in state.seats.items()}
    view: View = {"table": msgspec.structs.asdict(state.setup), "seats": seats}
    if hand := state.hand:
        view["hand"] = _hand(state, hand)
        for number, player in hand.players.items():
            _add_play(seats[number], player, hand.over)
        if hand.over:
            result = engine.settle(hand)
            view["hand"]["result"] = _result(hand, result)
            for number in hand.shown:
                seats[number] |= _holding(hand.players[number])
            for number, won in result.won.items():
                if won:
                    seats[number]["won"] = won
    return view


def private_view(state: TableState, number: int | None) -> View | None:
    """What only the player in this seat sees."""
    if number is None:
        return None
    seat, hand = state.seats[number], state.hand
    view: View = {"seat": number}
    if seat.adding:
        view["adding"] = seat.adding
    if stands_at := deadlines.stands_at(seat):
        view["stands_at"] = milliseconds(stands_at)
    if hand and number in hand.players:
        view |= _holding(hand.players[number])
        if options := engine.options(hand, number):
            view["options"] = msgspec.to_builtins(options)
    return view


def milliseconds(seconds: float) -> int:
    return int(seconds * 1000)


def _seat(seat: Seat) -> View:
    return {
        "name": seat.name,
        "bot": seat.bot,
        "status": seat.status,
        "stack": seat.stack,
        "time_bank": int(seat.time_bank),
    }


def _add_play(seat: View, player: Player, over: bool) -> None:
    seat["hand"] = "folded" if player.folded else "live" if player.stack else "all_in"
    if not over:
        seat["stack"] = player.stack
    if player.bet:
        seat["bet"] = player.bet
    if player.discards is not None:
        seat["drew"] = len(player.discards)
    if player.declaration:
        seat["declared"] = True


def _holding(player: Player) -> View:
    """The secrets of one hand."""
    return _named(player.cards) | {"declaration": player.declaration} if player.declaration else _named(player.cards)


@lru_cache(maxsize=16_384)
def _named(cards: Cards) -> View:
    low = engine.low(cards)
    return {"cards": cards, "high": engine.high(cards).name, "low": low.name, "qualifies": low.qualifies}


def _hand(state: TableState, hand: Hand) -> View:
    view = {
        "number": state.hand_number,
        "game": hand.stakes.game,
        "street": hand.street,
        "button": state.button,
        "pot": hand.pot,
        "pots": [amount for amount, _ in engine.cut_pots(hand)],
        "turn": hand.turn,
        "to_act": hand.to_act,
        "log": {n: {"seat": each.seat, "kind": each.kind, "amount": each.amount} for n, each in enumerate(hand.log)},
    }
    if not hand.over:
        view["turn_ends"] = milliseconds(state.turn_ends)
    return view


def _result(hand: Hand, result: Result) -> View:
    returned = [{"seat": hand.returned[0], "amount": hand.returned[1]}] if hand.returned else []
    return {"showdown": bool(hand.shown), "rake": result.rake, "returned": returned, "pots": result.pots}
