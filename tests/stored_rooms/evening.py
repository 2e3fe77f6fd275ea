"""What a stored room holds. Everyone in it is made up, and its password and keys open nothing else."""

import time
from datetime import time as time_of_day

from django.db import transaction
from django.urls import reverse

from casino.accounting.models import DayClosing
from casino.accounting.rollup.update import update_books
from casino.clock.models import Downtime
from casino.clock.tick import Tick
from casino.ledger.accounts import wallet_balance
from casino.ops.audit import background
from gameplay import engine
from gameplay.chat.services import say
from gameplay.history.services import raise_dispute, rule
from gameplay.models import PlayedHand
from gameplay.runtime import services
from tables.services import change_table
from tables.tournaments.directing import director
from tables.tournaments.services import entering
from tests.casino.accounting.api.calling import make_key
from tests.casino.accounting.month import at, make_days, march
from tests.casino.cashier.cage import sell
from tests.support.factories import PASSWORD, make_tournament
from tests.support.playing import deal, drawing, play
from tests.support.schedules import make_series, reserve


def interrupted_evening():
    """Three closed days, and a fourth that stops in the middle of two hands. Returns what must be true of it."""
    days = make_days()
    table, players = days.table, days.players
    with at(4, 20):
        raise_dispute(player=players[0], table_id=table.pk, number=1, complaint="The low was misread.")
        upheld = raise_dispute(player=players[1], table_id=table.pk, number=1, complaint="I was timed out.")
        raise_dispute(player=players[1], table_id=table.pk, number=1, complaint="It was during the draw.")
        rule(actor=days.manager, dispute=upheld, verdict="upheld", ruling="The fault was the room's.", chips=20)
        say(table_id=table.pk, player_id=players[1].pk, text="Nice hand", key="said")
        weekly = make_series(weekdays=[4], first_date=march(6), starts=time_of_day(19))
        reserve(weekly.games.earliest("date"), 1)
        change_table(table_id=table.pk, actor=days.manager, turn_seconds=300)

        tournament = make_tournament(name="Sit-and-go", turn_seconds=300, pause_seconds=0)
        for player in players:
            sell(days.late, player, 500)
            entering.register(tournament_id=tournament.pk, player_id=player.pk, key="first")
        director.direct(tournament.pk, Tick(time.time()))
        final_table = tournament.tables.get().table
        play(final_table, drawing(1))

        hands = {"cash": interrupted_hand(table), "tournament": interrupted_hand(final_table)}
        api_key = make_key("read")
        update_books()
        background.check()
        ticked = dict.fromkeys(["ticked_at", "awake_since"], time.time())  # as a running server leaves it
        Downtime.objects.update_or_create(pk=1, defaults=ticked)
    return {
        "password": PASSWORD,
        "api_key": api_key,
        "wallets": {player.username: wallet_balance(player.pk) for player in players},
        "seals": list(DayClosing.objects.order_by("day").values_list("hash", flat=True)),
        "hand_pages": [reverse("hand", args=each) for each in PlayedHand.objects.values_list("table", "number")],
        "tournament": tournament.pk,
        "prize_pool": tournament.buy_in * len(players),
        "hands": hands,
    }


def interrupted_hand(table):
    """Stops after a bet, and notes how the hand ends if everyone then calls, draws a first card and declares high."""
    state = deal(table)
    hand, seat = state.hand, state.hand.to_act[0]
    player_id, bet = state.seats[seat].player_id, engine.Raise(engine.options(hand, seat).min_raise)
    services.call_dealer(table.pk, lambda dealer: dealer.answer(player_id, state.hand_number, hand.turn, bet))
    with transaction.atomic():
        ended = play(table, drawing(1))
        transaction.set_rollback(True)
    return {
        "table": table.pk,
        "number": state.hand_number,
        "cards": {seat.name: " ".join(hand.players[number].cards) for number, seat in state.seats.items()},
        "final_stacks": {seat.name: seat.stack for seat in ended.seats.values()},
    }
