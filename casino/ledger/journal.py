"""The journal: every committed entry, numbered once and placed in the gaming day that is open.

An entry takes its id before it commits, so ids neither arrive in order nor say when a day is complete. One sweep
numbers what has committed and closes the days. An entry that commits after its day has closed joins the open one.
"""

import time
from datetime import date, datetime, timedelta

from django.db import connection
from django.db.models import Exists, Max, OuterRef, QuerySet

from casino.clock import room_time
from casino.core.db import sql
from casino.core.db.locks import one_at_a_time
from casino.room.models import Room

from . import days, signals
from .models import ClosedDay, Entry, JournalPosition

BATCH = 2000
DAY = timedelta(days=1)
COMMIT_SECONDS = 0.02  # long enough for a healthy transaction to end

# A transaction takes this lock before it takes an entry's id, and keeps it until its outcome is visible.
WRITERS = """
    SELECT virtualtransaction FROM pg_locks
    WHERE relation = 'ledger_entry'::regclass AND mode = 'RowExclusiveLock' AND pid IS DISTINCT FROM pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


def sweep() -> None:
    """Brings the journal and the days up to date. Anyone may call it, at any time."""
    certain = room_time.certain(room_time.look())
    newest = Entry.objects.aggregate(pk=Max("pk", default=0))["pk"]  # or a busy room would never let it end
    while unnumbered().filter(pk__lte=newest).exists() or _is_over(open_day(), certain):
        settled_id = _settled_id()
        with one_at_a_time("journal"):
            if not _advance(settled_id, certain):
                return


def open_day() -> date | None:
    """The books begin with their first entry, and have no day until then."""
    if closed := ClosedDay.objects.order_by("date").last():
        return closed.date + DAY
    return JournalPosition.objects.order_by("number").values_list("day", flat=True).first()


def unnumbered() -> QuerySet[Entry]:
    """Committed entries that the sweep has yet to reach. They are found without reading the settled ones."""
    settled_id = _last_position().settled_id
    numbered = JournalPosition.objects.filter(entry=OuterRef("pk"), entry__gt=settled_id)
    return Entry.objects.filter(~Exists(numbered), pk__gt=settled_id).order_by("pk")


def _advance(settled_id: int, certain: datetime) -> bool:
    """Numbers one batch of the open day's entries or, if it has no more and its hour has surely come, closes it.

    Returns False if it could do neither. Entries for a later day then wait, so that each is placed once and rightly.
    """
    room, now, last = Room.current(), room_time.now(), _last_position()
    entries = list(unnumbered().values_list("pk", "posted_at")[:BATCH])
    day = open_day()
    if not day and entries and (began := min(entries[0][1], now)) <= room_time.certain():
        day = room.gaming_day(began)
    if not day:
        return False
    ends_at = room.day_starts(day + DAY)
    positions = []
    for number, (entry_id, posted_at) in enumerate(entries, last.number + 1):
        if min(posted_at, now) >= ends_at:  # another host's fast clock must not end a day
            break
        settled = max(last.settled_id, min(settled_id, entry_id))
        positions.append(JournalPosition(number=number, entry_id=entry_id, day=day, settled_id=settled))
    if positions:
        JournalPosition.objects.bulk_create(positions)
        signals.numbered.send(JournalPosition, last_number=positions[-1].number)
    elif certain >= ends_at:
        days.close(day=day, last_number=last.number, room=room)
    return bool(positions) or certain >= ends_at


def _is_over(day: date | None, certain: datetime) -> bool:
    return day is not None and certain >= Room.current().day_starts(day + DAY)


def _last_position() -> JournalPosition:
    return JournalPosition.objects.order_by("number").last() or JournalPosition(number=0, settled_id=0)


def _settled_id() -> int:
    """An id up to which every entry has by now committed or rolled back, or 0 if that cannot be told."""
    highest: int = Entry.objects.aggregate(highest=Max("pk", default=0))["highest"]
    if connection.vendor == "postgresql" and (writers := set(sql.select(WRITERS))):
        time.sleep(COMMIT_SECONDS)
        if writers & set(sql.select(WRITERS)):
            return 0
    return highest
