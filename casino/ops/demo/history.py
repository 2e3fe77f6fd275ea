"""Generates the demo's past month: its bots play through the real services, while the clock is moved day by day."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from random import Random
from typing import Any
from uuid import uuid4

import time_machine

from casino.accounting.rollup.update import update_books
from casino.cashier import approvals
from casino.cashier.models import Approval, Tender
from casino.cashier.services import adjustments, cash_outs, shifts
from casino.cashier.services.sales import redeem_chips, sell_chips
from casino.clock import room_time
from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.notifications.models import Notice
from casino.ops.audit import background
from casino.players.models import Player
from casino.room.models import Room
from gameplay.history import services as disputes
from gameplay.models import HandPlayer
from tables.models import Sitting, Table
from tables.seasons import services as seasons
from tables.seats import seating
from tables.tournaments.directing import director
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import entering
from tables.tournaments.services import managing as tournaments

from . import hands
from .club import ClubHistory
from .past_games import PastGames
from .schedule import new_key

DAYS = 30
SEATED_DAYS = 10  # days for which the bots keep their seats
MISCOUNTS = {11: -5, 20: 2}  # by day: what the drawer is over or short
HANDS = (6, 5, 7, 8, 13, 15, 9)  # by weekday, from Monday
FEWEST_HANDS = 2  # in a day, on a machine that cannot keep the pace
SECONDS = 5.0  # for the whole month, before its days are closed
FLOAT = Decimal(5000)
TENDERS = [Tender.CASH, Tender.CASH, Tender.CARD]


class DemoHistory:
    def __init__(self, tables: dict[Table, list[Player]], *, manager: Player, cashier: Player, floor: Player) -> None:
        self.tables, self.manager, self.cashier, self.floor = tables, manager, cashier, floor
        self.bots = [bot for bots in tables.values() for bot in bots]
        self.random = Random()
        self.club = ClubHistory(host=manager, cashier=cashier, floor=floor, play_a_hand=self._play_a_hand)

    def generate(self) -> None:
        """Leaves every bot unseated. The books must be empty beforehand, since a closed day never reopens."""
        room, began = Room.current(), time.monotonic()
        today = room.gaming_day(room_time.now())
        events: dict[int, Callable[[], None]] = {6: self._promote, 11: self._reverse_a_sale, 17: self._adjust}
        events |= {20: self._rule_on_a_dispute, 22: self._pay_a_cash_out, 26: self._play_a_tournament}
        events |= {18: partial(self._found_the_club, today), 23: self.club.settle_up, 25: self.club.play_a_night}
        with time_machine.travel(room_time.now()) as self.clock:
            first_day = today - timedelta(days=DAYS)
            self.clock.move_to(room.day_starts(first_day))
            games = PastGames(self.bots, first_day, move_to=self.clock.move_to, play_a_hand=self._play_a_hand)
            for number in range(DAYS):
                day = first_day + timedelta(days=number)
                games.play(number)
                self.clock.move_to(room.day_starts(day) + timedelta(hours=11))
                self.due = began + SECONDS * (number + 3) / (DAYS + 4)
                if number in events or number % SEATED_DAYS == 0 or self._has_time():
                    self._work_a_shift(events.get(number, self._trade), out_by=MISCOUNTS.get(number, 0))
                self._play_cash(HANDS[day.weekday()] + self.random.randint(-1, 2))
                if (number + 1) % SEATED_DAYS == 0:
                    self._stand_up()
        update_books()
        background.check()
        Notice.objects.update(read_at=room_time.now())
        self._leave_work_waiting()

    def _has_time(self) -> bool:
        """Whether there is time for more hands. A slow machine plays fewer, so that the demo starts no later."""
        return time.monotonic() < self.due

    def _work_a_shift(self, business: Callable[[], None], out_by: int) -> None:
        shift = shifts.open_shift(actor=self.cashier, opening_float=FLOAT, key=new_key())
        seated = set(Sitting.objects.current().values_list("player", flat=True))
        for table, bots in self.tables.items():
            for seat, bot in enumerate(bots, 1):
                if bot.pk not in seated:
                    self._wait(4)
                    self._fund(bot, buy_in := table.max_buy_in // 2)
                    seating.sit(table_id=table.pk, player_id=bot.pk, seat=seat, amount=buy_in, key=new_key())
        self._wait(40)
        business()
        self._wait(90)
        counted = shifts.expected_cash(shift) + out_by
        for counter in (self.cashier, self.floor):
            shifts.count(shift_id=shift.pk, actor=counter, amount=counted)

    def _trade(self) -> None:
        buyer, richest = self.random.choice(self.bots), max(self.bots, key=lambda bot: wallet_balance(bot.pk))
        if spare := min(wallet_balance(richest.pk) // 200 * 100, 3000):
            redeem_chips(player=richest, amount=spare, key=new_key(), actor=self.cashier, tender=Tender.CASH)
        self._wait(30)
        self._fund(buyer, wallet_balance(buyer.pk) + self.random.randint(1, 1500))

    def _play_cash(self, count: int) -> None:
        tables = self.random.sample(list(self.tables), 1 + (count > 6) + (count > 10))
        for dealt in range(count):
            if dealt < FEWEST_HANDS or self._has_time():
                self._play_a_hand(tables[dealt * len(tables) // count].pk)

    def _stand_up(self) -> None:
        self._wait(2)
        for table, bots in self.tables.items():
            hands.stand_up(table.pk, bots)

    def _play_a_hand(self, table_id: int, minutes: float = 7) -> None:
        self._wait(minutes)
        hands.play(table_id)

    def _play_a_tournament(self) -> None:
        entrants = self.random.sample(self.bots, 6)
        terms = {"buy_in": 200, "fee": 20, "starting_stack": 1000, "max_entries": len(entrants)}
        turbo = Structure.objects.get(name="Turbo")
        tournament = tournaments.create(actor=self.floor, name="Six-Pack Sit-and-Go", structure=turbo, **terms)
        league: dict[str, Any] = {
            "name": "Bots' League",
            "for_knockout": 2,
            "to_fund": 20,
            "event_ids": [tournament.pk],
        }
        seasons.create(actor=self.floor, key=uuid4(), **league)
        for bot in entrants:
            self._fund(bot, tournament.entry_cost)
            entering.register(tournament_id=tournament.pk, player_id=bot.pk, key=new_key())
        while tournament.status not in Tournament.OVER and not tournament.is_stopped:
            director.direct(tournament.pk, Tick(room_time.time()))
            for table_id in tournament.tables.values_list("table", flat=True):
                self._play_a_hand(table_id, minutes=4)
            tournament.refresh_from_db()
        director.pay_due()

    def _found_the_club(self, today: date) -> None:
        """It played 12 and 5 days ago, so it next plays in two."""
        self.club.found(next_night=today + timedelta(days=2))
        self.club.play_a_night()

    def _promote(self) -> None:
        asked = adjustments.promote(
            player=self.bots[0], amount=1500, reason="High hand of the week", key=new_key(), actor=self.cashier
        )
        if isinstance(asked, Approval):
            approvals.approve(approval_id=asked.pk, actor=self.floor)

    def _reverse_a_sale(self) -> None:
        sell = partial(sell_chips, player=self.bots[1], actor=self.cashier, tender=Tender.CASH)
        mistake = sell(amount=800, key=new_key())
        adjustments.reverse(receipt=mistake, reason="Typed 800 for 80", key=new_key(), actor=self.cashier)
        sell(amount=80, key=new_key())

    def _adjust(self) -> None:
        reason = "Ante returned after a dropped connection"
        adjustments.adjust(player=self.bots[2], amount=10, reason=reason, key=new_key(), actor=self.cashier)

    def _rule_on_a_dispute(self) -> None:
        part = HandPlayer.objects.filter(kind="cash").earliest("net", "pk")
        complaint = "My connection dropped in the middle of this hand."
        dispute = disputes.raise_dispute(
            player=part.player, table_id=part.table_id, number=part.hand.number, complaint=complaint
        )
        self._wait(20)
        ruling = "The fault was the room's. The result stands, and the room makes it up to you."
        disputes.rule(actor=self.manager, dispute=dispute, verdict="upheld", ruling=ruling, chips=50)

    def _pay_a_cash_out(self) -> None:
        self._fund(self.bots[3], 500)
        request = cash_outs.request(player=self.bots[3], amount=500, key=new_key())
        self._wait(15)
        cash_outs.pay(cash_out_id=request.pk, actor=self.cashier, tender=Tender.CASH)

    def _leave_work_waiting(self) -> None:
        """For a visitor who signs in as staff."""
        reason = "Steel wheel of the month"
        adjustments.promote(player=self.bots[4], amount=2500, reason=reason, key=new_key(), actor=self.cashier)
        with suppress(Refused):  # if no bot has that much
            cash_outs.request(player=max(self.bots, key=lambda bot: wallet_balance(bot.pk)), amount=400, key=new_key())
        self.club.leave_work_waiting()

    def _fund(self, bot: Player, least: int) -> None:
        if (short := least - wallet_balance(bot.pk)) > 0:
            amount, tender = math.ceil(short / 500) * 500, self.random.choice(TENDERS)
            sell_chips(player=bot, amount=amount, key=new_key(), actor=self.cashier, tender=tender)

    def _wait(self, minutes: float) -> None:
        self.clock.shift(timedelta(minutes=minutes * self.random.uniform(0.6, 1.4)))
