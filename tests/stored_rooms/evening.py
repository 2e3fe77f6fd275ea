"""What a stored room holds. Everyone in it is made up, and its password and keys open nothing else."""

import time
from datetime import time as time_of_day

from django.db import transaction
from django.test import Client
from django.urls import reverse

from casino.accounting.exports.exported_days import record
from casino.accounting.models import DayClosing
from casino.accounting.reports.periods import period
from casino.accounting.rollup.update import update_books
from casino.accounting.webhooks.models import Webhook
from casino.backoffice.overview import counting, summary
from casino.clock.models import Downtime
from casino.clock.tick import Tick
from casino.ledger.accounts import wallet_balance
from casino.notifications.chat_apps.models import GroupChat
from casino.notifications.push.web_push import server_key
from casino.ops.audit import background
from casino.ops.auto_backup import nightly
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
from tests.casino.cashier.cage import adjust, approve, correct_float, return_cash, sell
from tests.stored_rooms.club import ClubNight
from tests.support.factories import PASSWORD, TOTP_SECRET, make_staff, make_tournament
from tests.support.playing import deal, drawing, play
from tests.support.schedules import make_series, reserve

LISTS = ["receipts/", "approvals/", "approvals/?about=drawer", "shifts/", "markers/", "payouts/", "seasons/"]
REPORTS = ["trial-balance/"] + [
    f"reports/{name}/" for name in ("profit-and-loss", "receivables", "liability-proof", "cash", "exceptions")
]


def answer(api, address):
    """Without its cursor, which moves as a list grows."""
    response = api.get(f"/api/v1/{address}")
    assert response.status_code == 200, (address, response.text)
    return {key: value for key, value in response.json().items() if key != "cursor"}


def secrets():
    """What the room keeps encrypted, besides its tables and two-factor secrets."""
    return [server_key(), Webhook.objects.get().secret, GroupChat.objects.get().address.url]


def interrupted_evening():
    """Five closed days, and a sixth that stops in the middle of two hands. Returns what must be true of it."""
    club, days = ClubNight(), make_days()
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

        floor = make_staff("floor")
        approve(correct_float(days.late, "450"), floor)
        approve(return_cash(days.late, "20"), floor)
        adjust(days.late, days.ann, -1100)  # which waits, and holds its chips
        record(export="xero", period=period(until=march(3)), names=False, again=False, actor=days.manager)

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
        background.audit_if_due()
        nightly.ask_for_backup(actor=days.manager)
        counting.catch_up()
        summary.send_if_due()
        lists = [*LISTS, *club.addresses, *(f"{report}?until={march(3)}" for report in REPORTS)]
        api = Client(headers={"host": "localhost", "authorization": f"Bearer {api_key}"})
        answers = {address: answer(api, address) for address in lists}
        ticked = dict.fromkeys(["ticked_at", "awake_since"], time.time())  # as a running server leaves it
        Downtime.objects.update_or_create(pk=1, defaults=ticked)
    public_hands = PlayedHand.objects.filter(table__guest_list=None)
    return {
        "password": PASSWORD,
        "api_key": api_key,
        "wallets": {player.username: wallet_balance(player.pk) for player in players},
        "seals": list(DayClosing.objects.order_by("day").values_list("hash", flat=True)),
        "hand_pages": [reverse("hand", args=each) for each in public_hands.values_list("table", "number")],
        "tournament": tournament.pk,
        "prize_pool": tournament.buy_in * len(players),
        "hands": hands,
        "manager": club.host.username,
        "totp_secret": TOTP_SECRET,
        "passkey": "Passkey",
        "secrets": secrets(),
        "staff_pages": club.pages | {reverse("exports"): "Exported so far", reverse("approvals"): "1,100"},
        "answers": answers,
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
