"""Months of a busy room's books, loaded in bulk. Import it once the room exists.

The ledger, the receipts and the closed days pass their audits. No cards are dealt, so hands have no records.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from casino.accounting import subtotals
from casino.cashier.models import Shift
from casino.ledger import days, guards
from casino.ledger.models import Account, Entry, Line
from casino.players.models import Player
from casino.room.models import Room
from tables.models import Table
from tables.tournaments.models import Structure, Tournament

TABLES, SEATS, ANTE, BUY_IN, HANDS = 20, 6, 10, 2000, 50
LOADED = {
    "ledger_entry": "id, key, kind, posted_at, memo",
    "ledger_line": "id, entry_key, account_id, purpose, amount, balance",
    "ledger_folio": "number, entry_id, day, settled_id",
    "cashier_receipt": "number, entry_id, kind, at, player_id, chips, money, tender, reference, reason, shift_id, "
    "two_person",
    "ledger_account": "id, code, kind, player_id, may_overdraw, balance",
}
OTHER_SIDE = {"sale": "cage", "redemption": "cage", "promotion": "promotions", "adjustment": "adjustments"}
Leg = tuple[str, int, str]  # the account's code, the amount and its purpose


class Books:
    def __init__(self, player_ids: list[int], table_ids: list[int], cashier: Player) -> None:
        self.rng, self.players, self.tables, self.cashier = random.Random(1), player_ids, table_ids, cashier
        self.rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.accounts: dict[str, int] = {}
        self.balances: dict[str, int] = defaultdict(int)
        self.hands: dict[int, int] = defaultdict(int)
        self.entries = self.lines = self.receipts = self.newcomers = 0

    def fill(self, day: date, up_to: int) -> None:
        """One day, with one shift, one tournament and cash games until the journal reaches this number."""
        room = Room.current()
        self.day, self.now, self.up_to = day, room.day_starts(day), up_to
        ends_at = min(room.day_starts(day + timedelta(days=1)), timezone.now())
        self.step = (ends_at - self.now) / (up_to - self.entries + 2)
        self.shift = Shift.objects.create(key=str(day), cashier=self.cashier, opening_float=0, opened_at=self.now)
        self.tournament()
        while self.entries < up_to:
            self.cash_game()
        cash = sum(row[5] for row in self.rows["cashier_receipt"] if row[7] == "cash")
        Shift.objects.filter(pk=self.shift.pk).update(
            status="closed", closed_at=self.now, expected=cash, counted=cash, two_person=False
        )
        self.shift.counts.create(round=1, counter=self.cashier, amount=cash)
        self.flush()

    def cash_game(self) -> None:
        table, seated = self.rng.choice(self.tables), self.arrivals(SEATS)
        stacks = {f"stack:{table}:{player}": f"wallet:{player}" for player in seated}
        for stack, wallet in stacks.items():
            self.move("buy_in", wallet, stack, BUY_IN)
        for _ in range(HANDS):
            if len(dealt := [stack for stack in stacks if self.balances[stack] >= 30 * ANTE]) < 3:
                break
            winner, loser = self.rng.sample(dealt, 2)
            bet = ANTE * self.rng.randint(1, 20)
            rake = min((ANTE * len(dealt) + 2 * bet) // 20, 30)
            legs = [(stack, -ANTE, "ante") for stack in dealt]
            legs += [(winner, ANTE * len(dealt) + bet - rake, "play"), (loser, -bet, "play")]
            self.hands[table] += 1
            self.post("hand", [*legs, (f"rake:{table}", rake, "rake")], f"hand:{table}:{self.hands[table]}")
        for stack, wallet in stacks.items():
            self.move("cash_out", stack, wallet, self.balances[stack])
        self.at_cage("redemption", seated[0], -self.balances[f"wallet:{seated[0]}"], "transfer")
        if self.rng.random() < 0.2:
            self.at_cage(self.rng.choice(["promotion", "adjustment"]), seated[1], 25, "")

    def tournament(self) -> None:
        pk = Tournament.objects.create(name=f"Nightly {self.day}", structure=Structure.objects.earliest("pk")).pk
        for player in (field := self.arrivals(SEATS)):
            legs = [(f"wallet:{player}", -110), (f"pool:{pk}", 100), (f"fees:{pk}", 10)]
            self.post("entry", [(*leg, "transfer") for leg in legs])
        self.move("prize", f"pool:{pk}", f"wallet:{field[0]}", self.balances[f"pool:{pk}"])

    def arrivals(self, count: int) -> list[int]:
        """Mostly newcomers while there are any, with a regular or two. Each has bought enough chips."""
        new = self.players[self.newcomers : self.newcomers + count - 1]
        self.newcomers += len(new)
        regulars = self.players[: max(len(self.players) // 50, 2 * count)]
        players = list(dict.fromkeys(new + self.rng.sample(regulars, count)))[:count]
        for player in players:
            if self.balances[f"wallet:{player}"] < BUY_IN:
                self.at_cage("sale", player, BUY_IN, self.rng.choice(["cash", "card"]))
        return players

    def at_cage(self, kind: str, player: int, chips: int, tender: str) -> None:
        if self.move(kind, OTHER_SIDE[kind], f"wallet:{player}", chips):
            self.receipts += 1
            shift, reason = (self.shift.pk, "") if tender else (None, "Goodwill")
            row = (self.receipts, self.entries, kind, self.at, player, chips, 100 * chips, tender, "", reason, shift)
            self.rows["cashier_receipt"].append((*row, True))

    def move(self, kind: str, source: str, target: str, chips: int) -> bool:
        return bool(chips) and self.post(kind, [(source, -chips, "transfer"), (target, chips, "transfer")])

    def post(self, kind: str, legs: list[Leg], key: str = "") -> bool:
        """Takes no more once the day has its share."""
        if self.entries == self.up_to:
            return False
        self.entries += 1
        self.now += self.step
        self.at, key = connection.ops.adapt_datetimefield_value(self.now), key or f"{kind}:{self.entries}"
        self.rows["ledger_entry"].append((self.entries, key, kind, self.at, ""))
        self.rows["ledger_folio"].append((self.entries, self.entries, str(self.day), self.entries))
        for code, amount, purpose in legs:
            self.lines += 1
            self.balances[code] += amount
            account = self.accounts.setdefault(code, len(self.accounts) + 1)
            self.rows["ledger_line"].append((self.lines, key, account, purpose, amount, self.balances[code]))
        return True

    def open_accounts(self) -> None:
        for code, pk in self.accounts.items():
            kind, *ids = code.replace("pool", "prize_pool").split(":")
            player = int(ids[-1]) if kind in ("wallet", "stack") else None
            self.rows["ledger_account"].append((pk, code, kind, player, not ids, self.balances[code]))
        self.flush()

    def flush(self) -> None:
        with connection.cursor() as cursor:
            for table, rows in self.rows.items():
                if connection.vendor == "postgresql":
                    with cursor.copy(f"COPY {table} ({LOADED[table]}) FROM STDIN") as copy:
                        for row in rows:
                            copy.write_row(row)
                elif rows:
                    marks = ", ".join(["%s"] * len(rows[0]))
                    cursor.executemany(f"INSERT INTO {table} ({LOADED[table]}) VALUES ({marks})", rows)
        self.rows.clear()


def build(entries: int, players: int, day_count: int) -> None:
    """The last day is left open. The others are closed and sealed by the room's own code."""
    room = Room.current()
    people = (Player(username=f"player{number}", password="!") for number in range(players))
    player_ids = [player.pk for player in Player.objects.bulk_create(people, batch_size=1000)]
    games = Table.Game.values
    tables = Table.objects.bulk_create(
        Table(name=f"Room {number}", game=games[number % 2], min_bet=ANTE, status="closed") for number in range(TABLES)
    )
    books = Books(player_ids, [table.pk for table in tables], Player.objects.create_user("cashier", role="cashier"))
    today = room.gaming_day(timezone.now())
    ends = {today - timedelta(days=day_count - n): entries * n // day_count for n in range(1, day_count + 1)}
    with _unguarded():
        for day, last in ends.items():
            books.fill(day, last)
        books.open_accounts()
    _run(*connection.ops.sequence_reset_sql(no_style(), [Account, Entry, Line]), "ANALYZE")
    for day, last in ends.items():
        with transaction.atomic():
            if day < today:
                days.close(day=day, last_number=last, room=room)
            else:
                subtotals.carry_forward(last)
    _run("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


@contextmanager
def _unguarded() -> Iterator[None]:
    """On PostgreSQL this needs a superuser, and also spares it millions of foreign-key checks."""
    if connection.vendor == "postgresql":
        _run("SET idle_in_transaction_session_timeout = 0")
        with transaction.atomic():
            _run("SET LOCAL session_replication_role = replica")
            yield
    else:
        with guards.lifted(connection):
            yield


def _run(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
