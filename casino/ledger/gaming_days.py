"""The gaming days of a page's rows, in one query. A closed day keeps its bounds when the room's hour is changed."""

from collections.abc import Collection, Mapping
from datetime import date, datetime

from casino.core.db.prepared import Prepared
from casino.room.models import Room

from .journal import DAY
from .models import ClosedDay, JournalPosition


def of_entries(posted_at: Mapping[int, datetime], room: Room) -> dict[int, date]:
    """By the entry's id: the day that the journal gave it, or is about to."""
    days = Prepared(lambda ids: JournalPosition.objects.filter(entry__in=ids).values_list("entry", "day"), posted_at)
    numbered = dict(days)
    return {pk: numbered.get(pk) or room.gaming_day(at) for pk, at in posted_at.items()}


def of_moments(moments: Collection[datetime], room: Room) -> dict[datetime, date]:
    days = {at: room.gaming_day(at) for at in moments}
    near = {day + offset * DAY for day in days.values() for offset in range(-2, 3)}
    for closed in ClosedDay.objects.filter(date__in=near):
        days |= {at: closed.date + DAY for at, day in days.items() if at >= closed.ends_at and day <= closed.date}
        days |= {at: closed.date for at in days if closed.starts_at <= at < closed.ends_at}
    return days
