"""What staff do to tables."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from casino.ledger import accounts
from casino.room.errors import Refused

from .models import Table

AT_ONCE = 0.0


@contextmanager
def changing(table_id: int) -> Iterator[Table]:
    """Locks the table, outdates every copy of its state, and calls the dealer."""
    with transaction.atomic():
        if not Table.objects.filter(pk=table_id).update(version=F("version") + 1, due_at=AT_ONCE):
            raise Refused("There is no such table.")
        yield Table.objects.defer("state").get(pk=table_id)


def require_cash(table: Table) -> None:
    if table.kind != Table.Kind.CASH:
        raise Refused(f"This is a {table.kind} table, not a cash table.")


@transaction.atomic
def open_table(**settings: Any) -> Table:
    """Raises ValidationError, by field."""
    table = Table(**settings)
    table.full_clean()
    table.save()
    table.rake_account = accounts.rake(table.pk)
    table.save(update_fields=["rake_account"])
    return table


def change_table(*, table_id: int, **settings: Any) -> Table:
    """New stakes apply from the next hand. Raises ValidationError, by field."""
    with changing(table_id) as table:
        require_cash(table)
        for name, value in settings.items():
            setattr(table, name, value)
        table.full_clean(exclude=["state"])
        if taken := table.sittings.current().filter(seat__gt=table.seats).first():
            raise ValidationError({"seats": f"Seat {taken.seat} is taken."})
        table.save(update_fields=[*settings, "min_bet"])
    return table


def close_table(*, table_id: int) -> None:
    """The hand in progress is played out, and then every stack goes back to its wallet."""
    with changing(table_id) as table:
        _set_status(table, Table.Status.CLOSING if table.sittings.current().exists() else Table.Status.CLOSED)


def reopen_table(*, table_id: int) -> None:
    with changing(table_id) as table:
        _set_status(table, Table.Status.OPEN)


def freeze_table(*, table_id: int, reason: str) -> None:
    """Stops all play and seating at this table until the floor thaws it."""
    with changing(table_id):
        Table.objects.filter(pk=table_id).update(status=Table.Status.FROZEN, frozen_reason=reason[:200], due_at=None)


def thaw_table(*, table_id: int) -> None:
    """Play goes on from where it froze, with a fresh turn clock. If the fault is still there, it freezes again."""
    with changing(table_id):
        frozen = Table.objects.filter(pk=table_id, status=Table.Status.FROZEN)
        frozen.update(status=Table.Status.OPEN, frozen_reason="", resumed_at=time.time())


def _set_status(table: Table, status: Table.Status) -> None:
    if table.kind == Table.Kind.TOURNAMENT:
        raise Refused("A tournament opens and closes its own tables.")
    if table.status == Table.Status.FROZEN:
        raise Refused("This table is frozen. Resume it or void its hand first.")
    table.status = status
    table.save(update_fields=["status"])
