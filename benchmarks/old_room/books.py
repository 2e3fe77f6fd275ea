"""The old room's ledger and cage, a day at a time."""

import json
from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry, Remark
from casino.cashier.models import Count, Receipt, Shift
from casino.cashier.services.receipts import ACTIONS
from casino.ledger.accounts import code
from casino.ledger.models import Account, Entry, JournalPosition, Line
from casino.room.models import Room

from .rows import Rows


class Holder(NamedTuple):
    """Whose an account is. The fields are the account's."""

    kind: str
    table_id: int | None = None
    tournament_id: int | None = None
    player: int | None = None


OTHER_SIDE = {"sale": "cage", "redemption": "cage", "promotion": "promotions", "adjustment": "adjustments"}
Leg = tuple[Holder, int, str]  # with the amount and its purpose


def wallet(player: int) -> Holder:
    return Holder("wallet", player=player)


class Books:
    def __init__(self, rows: Rows, cashier_id: int) -> None:
        self.rows, self.cashier_id = rows, cashier_id
        self.accounts: dict[Holder, int] = {}
        self.balances: dict[Holder, int] = defaultdict(int)

    def open_day(self, day: date, room: Room) -> None:
        self.day, self.now, self.cash = day, room.day_starts(day), 0
        self._ends_at = min(room.day_starts(day + timedelta(days=1)), timezone.now())
        self.tick()
        self._opened_at, self._shift = self.at, self.rows.counts[Shift] + 1

    def close_day(self) -> None:
        """It had one shift."""
        self.tick()
        times = {"opened_at": self._opened_at, "closed_at": self.at}
        money = {"opening_float": 0, "expected": self.cash, "counted": self.cash}
        drawer = {"key": str(self.day), "cashier": self.cashier_id, "status": "closed", "two_person": False}
        self.rows.add(Shift, **drawer, **times, **money)
        self.rows.add(Count, shift=self._shift, round=1, counter=self.cashier_id, amount=self.cash, at=self.at)
        self.rows.flush()

    def tick(self) -> None:
        """Time slows as the day goes on, so that any number of things fit in it."""
        self.now += (self._ends_at - self.now) / 10_000
        self.at = connection.ops.adapt_datetimefield_value(self.now)

    def fund(self, player: int, chips: int, tender: str) -> None:
        if self.balances[wallet(player)] < chips:
            self.at_cage("sale", player, chips, tender)

    def at_cage(self, kind: str, player: int, chips: int, tender: str = "") -> None:
        if not (entry := self.move(kind, Holder(OTHER_SIDE[kind]), wallet(player), chips)):
            return
        self.cash += 100 * chips * (tender == "cash")
        why = {"shift": self._shift, "tender": tender} if tender else {"reason_remark": self.remark(player)}
        who = {"player": player, "cashier": self.cashier_id, "two_person": True}
        self.rows.add(Receipt, entry=entry, kind=kind, at=self.at, chips=chips, money=100 * chips, **who, **why)
        facts = json.dumps({"chips": chips, "money": f"{chips}.00", "tender": tender})
        self.log(ACTIONS[kind], player=player, after=facts)

    def remark(self, player: int) -> int:
        return self.rows.add(Remark, about=player, text="Goodwill")

    def log(self, action: Action, **facts: object) -> None:
        self.rows.add(LogEntry, at=self.at, actor=self.cashier_id, action=action, two_person=True, **facts)

    def move(self, kind: str, source: Holder, target: Holder, chips: int, key: str = "") -> int:
        return chips and self.post(kind, [(source, -chips, "transfer"), (target, chips, "transfer")], key)

    def post(self, kind: str, legs: list[Leg], key: str = "", hand_number: int | None = None) -> int:
        """Returns the entry's id, which is also its number in the journal."""
        self.tick()
        add, key = self.rows.add, key or f"{kind}:{self.rows.counts[Entry] + 1}"
        table_id, tournament_id = (next(filter(None, (leg[0][place] for leg in legs)), None) for place in (1, 2))
        references = {"table_id": table_id, "hand_number": hand_number, "tournament_id": tournament_id}
        entry = add(Entry, key=key, kind=kind, posted_at=self.at, **references)
        add(JournalPosition, entry=entry, day=str(self.day), settled_id=entry)
        for holder, amount, purpose in legs:
            if amount:
                balance = self.balances[holder] = self.balances[holder] + amount
                add(Line, entry=key, account=self.account(holder), purpose=purpose, amount=amount, balance=balance)
        return entry

    def account(self, holder: Holder) -> int:
        return self.accounts.setdefault(holder, len(self.accounts) + 1)

    def write_accounts(self) -> None:
        for holder in self.accounts:
            ids, balance = [pk for pk in holder[1:] if pk], self.balances[holder]
            self.rows.add(
                Account, code=code(holder.kind, *ids), **holder._asdict(), may_overdraw=not ids, balance=balance
            )
