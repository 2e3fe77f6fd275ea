"""Checks that the database still has the triggers that the migrations gave it."""

from collections.abc import Iterator

from django.db import connection
from django.db.models import Model

from casino.accounting.models import DayClosing, DayMovement, DayRevenue, LoggedException, Subtotal, TenderTotal
from casino.auditlog.models import LogEntry
from casino.cashier.models import Count, Fill, Import, Receipt
from casino.core.db import triggers
from casino.ledger.models import Account, ClosedDay, Entry, JournalPosition, Line
from casino.room.models import TwoPersonChange
from tables.models import VoidedHand

LEDGER: list[type[Model]] = [Account, Entry, Line]  # these also check each new row
APPEND_ONLY: list[type[Model]] = [
    TwoPersonChange,
    LogEntry,
    VoidedHand,
    JournalPosition,
    ClosedDay,
    DayMovement,
    Count,
    Fill,
    Import,
    Receipt,
    DayRevenue,
    LoggedException,
    DayClosing,
    Subtotal,
    TenderTotal,
]


def expected() -> set[str]:
    events = ["after_update", "before_delete", "before_insert" if connection.vendor == "sqlite" else "before_truncate"]
    names = {f"{model._meta.db_table}_{event}" for model in LEDGER + APPEND_ONLY for event in events}
    return names | {f"{model._meta.db_table}_after_insert" for model in LEDGER}


def problems() -> Iterator[str]:
    for name in sorted(expected() - triggers.active(connection)):
        yield f"The ledger's trigger {name} is missing or switched off."
