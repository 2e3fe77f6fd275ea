"""Closing a gaming day, with the sums that keep its reports quick."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Max, Q, Sum

from casino.clock import room_time
from casino.room.models import Room

from . import signals
from .models import ClosedDay, DayMovement, DayTotal, JournalPosition, Line


class Sums(NamedTuple):
    totals: dict[tuple[str, str, str], tuple[int, int]]  # debits and credits, by account kind, entry kind and purpose
    movements: dict[tuple[int, str], int]  # by account id and entry kind

    def added_to(self, balances: dict[str, int]) -> dict[str, int]:
        """Balances by kind of account, after these entries."""
        after = Counter(balances)
        for (account_kind, _, _), (debits, credits) in self.totals.items():
            after[account_kind] += credits - debits
        return dict(sorted(after.items()))


def add_up(first_number: int, last_number: int) -> Sums:
    """Sums a stretch of the journal from its lines. A debit takes chips from an account, and a credit gives them."""
    lines = Line.objects.filter(entry__position__number__range=(first_number, last_number))
    groups = lines.values_list("account", "account__kind", "entry__kind", "purpose").annotate(
        net=Sum("amount"), credits=Sum("amount", filter=Q(amount__gt=0), default=0)
    )
    sums = Sums({}, {})
    for account_id, account_kind, entry_kind, purpose, net, credits in groups:
        taken, given = sums.totals.get((account_kind, entry_kind, purpose), (0, 0))
        sums.totals[account_kind, entry_kind, purpose] = (taken + credits - net, given + credits)
        sums.movements[account_id, entry_kind] = sums.movements.get((account_id, entry_kind), 0) + net
    return sums


def close(*, day: date, last_number: int, room: Room) -> ClosedDay:
    """The one place where a day closes. The journal's sweep calls it, in its transaction and under its lock."""
    before = ClosedDay.objects.order_by("date").last()
    first_number = before.last_number + 1 if before else 1
    starts_at = before.ends_at if before else room.day_starts(day)
    positions = JournalPosition.objects.filter(number__range=(first_number, last_number))
    latest = positions.aggregate(at=Max("entry__posted_at"))["at"] or starts_at
    sums, now = add_up(first_number, last_number), room_time.now()
    closed = ClosedDay.objects.create(
        date=day,
        starts_at=starts_at,
        # If the room's hour or zone has just changed, the new end may lie before entries that the day already has.
        ends_at=max(room.day_starts(day + timedelta(days=1)), starts_at, min(latest, now)),
        closed_at=now,
        time_zone=room.time_zone,
        first_number=first_number,
        last_number=last_number,
        balances=sums.added_to(before.balances if before else {}),
    )
    DayTotal.objects.bulk_create(
        DayTotal(day=closed, account_kind=account, entry_kind=entry, purpose=purpose, debits=debits, credits=credits)
        for (account, entry, purpose), (debits, credits) in sorted(sums.totals.items())
    )
    movements = (
        DayMovement(day=closed, account_id=account_id, entry_kind=entry_kind, amount=amount)
        for (account_id, entry_kind), amount in sums.movements.items()
    )
    DayMovement.objects.bulk_create(movements, batch_size=2000)
    signals.day_closed.send(ClosedDay, day=closed)
    return closed
