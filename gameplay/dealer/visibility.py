"""What a viewer may see. Nothing about a hand reaches a viewer or a bot except through this module."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from gameplay import engine, fairness
from gameplay.engine import DECK, HIDDEN, Cards, Hand, PlayerState, Result

from . import deadlines
from .state import Seat, TableState, WaitlistSpot
from .terms import needs_accepting, terms_of

View = dict[Any, Any]  # never holds None: to a merge patch, that means absent


def view_for(state: TableState, player_id: int) -> View:
    return with_private(public_view(state), private_view(state, player_id))


def with_private(public: View, private: View | None) -> View:
    return public if private is None else public | {"you": private}


def public_view(state: TableState) -> View:
    """What everyone sees."""
    hand = state.hand
    players, over = (hand.players, hand.over) if hand else ({}, False)
    seats = {number: _seat(seat, players.get(number), over) for number, seat in state.seats.items()}
    view: View = {"table": _fields(state.setup), "seats": seats}
    if state.waitlist:
        view |= _waitlist(state.waitlist)
    if decks := state.decks.upcoming(state.hand_number):
        view["decks"] = {number: _commitments(deck) for number, deck in decks.items()}
    if state.instructions:
        view["tournament"] = state.instructions.notice
    if hand:
        view["hand"] = _hand(state, hand)
        if over:
            result = engine.settle(hand)
            view["hand"]["result"] = _result(hand, result)
            if state.instructions and (bounty := state.instructions.notice.get("bounty")):
                view["hand"]["result"]["bounties"] = _bounties(state.knocked_out(result), bounty)
            for number, cards in shown_cards(hand).items():
                seats[number] |= _holding(hand.players[number]) | {"cards": cards}
            for number, won in result.won.items():
                if won:
                    seats[number]["won"] = won
    return view


def private_view(state: TableState, player_id: int) -> View | None:
    """What only this player sees: their seat, or where a tournament has sent them."""
    news = state.instructions.news.get(player_id) if state.instructions else None
    if (number := state.seat_of(player_id)) is None:
        return None if news is None else dict(news)
    seat, hand = state.seats[number], state.hand
    view: View = {"seat": number}
    if news and "rebuy_by" in news and not seat.stack:
        view |= news
    if seat.adding:
        view["adding"] = seat.adding
    if seat.agreed and needs_accepting(seat.agreed, terms_of(state.setup)):
        view["agreed"] = _fields(seat.agreed)
    if seat.removed:
        view["removed"] = True
    if seat.missed:
        view["missed"] = list(map(_fields, seat.missed))
    if stands_at := deadlines.stands_at(seat):
        view["stands_at"] = milliseconds(stands_at)
    if hand and number in hand.players:
        view |= _holding(hand.players[number])
        if options := engine.options(hand, number):
            view["options"] = msgspec.to_builtins(options)
        if hand.over and (deck := state.decks.dealt):
            view["proof"] = fairness.proof(deck, fairness.positions_of(deck, hand, number))
    return view


def shown_cards(hand: Hand) -> dict[int, Cards]:
    """Sorted, because the order in which a player holds them tells which ones they drew."""
    return {number: tuple(sorted(hand.players[number].cards, key=DECK.index, reverse=True)) for number in hand.shown}


def hand_for(hand: Hand, number: int | None) -> Hand:
    """A finished hand for the record of the player in this seat. The showdown is left to `shown_cards`."""
    players = {
        seat: replace(player, cards=(HIDDEN,) * 5, discards=player.discards and (HIDDEN,) * len(player.discards))
        for seat, player in hand.players.items()
    }
    if number is not None:
        players[number] = hand.players[number]
    return replace(hand, players=players, stub=(), muck=())


def open_view(state: TableState) -> View:
    """Every seat's secrets. It is for a step of a finished hand, and for staff whose look has been logged."""
    view = public_view(state)
    for number, player in state.hand.players.items() if state.hand else ():
        view["seats"][number] |= _holding(player)
    return view


def merge_patch(old: View, new: View) -> View:
    """The JSON Merge Patch that turns `old` into `new`."""
    patch: View = {} if old.keys() <= new.keys() else dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if (before := old.get(key)) is not value and before != value:
            patch[key] = merge_patch(before, value) if type(value) is type(before) is dict else value
    return patch


def milliseconds(seconds: float) -> int:
    return int(seconds * 1000)


def _waitlist(spots: tuple[WaitlistSpot, ...]) -> View:
    held = {each.seat: {"name": each.name, "until": milliseconds(each.held_until)} for each in spots if each.held_until}
    view = {"held": held, "waitlist": [each.name for each in spots if not each.held_until]}
    return {name: value for name, value in view.items() if value}


def _commitments(deck: fairness.Deck) -> View:
    return {"commitment": deck.commitment, "seal": deck.seal} if deck.seal else {"commitment": deck.commitment}


def _seat(seat: Seat, player: PlayerState | None, over: bool) -> View:
    view = {
        "name": seat.name,
        "bot": seat.bot,
        "status": seat.status,
        "stack": seat.stack if over or not player else player.stack,
        "time_bank": int(seat.time_bank),
    }
    if player:
        view["hand"] = "folded" if player.folded else "live" if player.stack else "all_in"
        if player.bet:
            view["bet"] = player.bet
        if player.discards is not None:
            view["drew"] = len(player.discards)
        if player.declaration:
            view["declared"] = True
    return view


def _holding(player: PlayerState) -> View:
    """The secrets of one hand."""
    return _named(player.cards) | {"declaration": player.declaration} if player.declaration else _named(player.cards)


@lru_cache(maxsize=16_384)
def _named(cards: Cards) -> View:
    low = engine.low(cards)
    return {"cards": cards, "high": engine.high(cards).name, "low": low.name, "qualifies": low.eight_or_better}


def _hand(state: TableState, hand: Hand) -> View:
    view = {
        "number": state.hand_number,
        "game": hand.stakes.game,
        "terms": _fields(hand.stakes),
        "street": hand.street,
        "button": state.button,
        "pot": hand.pot,
        "pots": [amount for amount, _ in engine.cut_pots(hand)],
        "turn": hand.turn,
        "to_act": hand.to_act,
        "log": dict(enumerate(map(_fields, hand.log))),
    }
    if not hand.over:
        view["turn_ends"] = milliseconds(state.turn_ends)
    if hand.capped:
        view["capped"] = True
    return view


_fields = lru_cache(maxsize=4096)(msgspec.structs.asdict)  # the same object each time, which a patch skips at once


def _result(hand: Hand, result: Result) -> View:
    returned = [{"seat": hand.returned[0], "amount": hand.returned[1]}] if hand.returned else []
    return {"showdown": bool(hand.shown), "rake": result.rake, "returned": returned, "pots": result.pots}


def _bounties(knocked_out: dict[int, list[int]], bounty: int) -> list[View]:
    return [
        {"of": out, "seat": seat, "amount": share}
        for out, seats in knocked_out.items()
        for seat, share in zip(seats, engine.even_shares(bounty, len(seats)), strict=True)
    ]
