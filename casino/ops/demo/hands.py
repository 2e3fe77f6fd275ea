"""Hands of the demo's past, which are played without waiting for the clock."""

import math
from collections.abc import Iterable

from casino.clock.tick import Tick
from casino.players.models import Player
from gameplay.dealer.cash import Dealer
from gameplay.runtime.services import call_dealer
from tables.seats import seating


def play(table_id: int) -> None:
    call_dealer(table_id, _deal_and_play)


def stand_up(table_id: int, bots: Iterable[Player]) -> None:
    for bot in bots:
        seating.leave(table_id=table_id, player_id=bot.pk)
    call_dealer(table_id, _clear_table)


def _deal_and_play(dealer: Dealer) -> None:
    """A whole hand in one commit, with everything due, so that the bots do not pause for thought."""
    dealer.state.next_deal = dealer.now
    dealer.run_clock(Tick(math.inf))
    while dealer.state.live_hand:
        dealer.run_clock(Tick(math.inf))


def _clear_table(dealer: Dealer) -> None:
    dealer.state.hand = dealer.state.next_deal = None
