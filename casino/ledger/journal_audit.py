"""Checks that the journal has no gaps, and that the closed days follow one another."""

from collections.abc import Iterator

from django.db.models import Count, Max

from casino.core.console.progress import progress

from . import journal
from .models import ClosedDay, Entry, JournalPosition


def problems() -> Iterator[str]:
    found = JournalPosition.objects.aggregate(
        count=Count("pk"), last=Max("number", default=0), settled_id=Max("settled_id", default=0)
    )
    if found["count"] != found["last"]:
        yield f"The journal is numbered up to {found['last']:,}, but holds {found['count']:,} entries."
    for key in Entry.objects.filter(position=None, pk__lte=found["settled_id"]).values_list("key", flat=True):
        yield f"Entry {key} is missing from the journal."
    before = None
    for day in progress(ClosedDay.objects.order_by("date"), "Checking days"):
        yield from _day(day, before)
        before = day
    later = JournalPosition.objects.filter(number__gt=before.last_number if before else 0)
    if set(later.values_list("day", flat=True).distinct()) - {journal.open_day()}:
        yield "The journal has entries in a day that is neither closed nor open."


def _day(day: ClosedDay, before: ClosedDay | None) -> Iterator[str]:
    follows = (before.date + journal.DAY, before.ends_at, before.last_number + 1) if before else None
    if (day.date, day.starts_at, day.first_number) != (follows or (day.date, day.starts_at, 1)):
        yield f"{day} does not start where the day before it ended."
    positions = JournalPosition.objects.filter(number__range=(day.first_number, day.last_number), day=day.date)
    if positions.count() != day.entry_count:
        yield f"{day} does not hold the entries that it closed with."
