"""The journal: every committed entry, numbered once and placed in the gaming day that is open.

An entry takes its id before it commits, so ids neither arrive in order nor say when a day is complete. `advance`
numbers what has committed and closes the days. An entry that commits after its day has closed joins the open one.
"""

import time
from datetime import date, datetime, timedelta

from django.db import connection
from django.db.models import Exists, Max, Min, Model, OuterRef, QuerySet, Subquery

from casino.clock import room_time
from casino.clock.conditions import Condition, moment, newest
from casino.core.db import sql
from casino.core.db.prepared import Prepared
from casino.room.models import Room

from .models import ClosedDay, Entry, JournalPosition

BATCH = 250  # entries in one transaction, which is kept short because on SQLite every table waits for it
DAY = timedelta(days=1)
HAND_SECONDS = 4  # for which hands gather, since rolling up one costs nearly as much as many
COMMIT_SECONDS = 0.02  # long enough for a healthy transaction to end

# A transaction takes this lock before it takes a row's id, and keeps it until its outcome is visible.
WRITERS = """
    SELECT virtualtransaction FROM pg_locks
    WHERE relation = '{table}'::regclass AND mode = 'RowExclusiveLock' AND pid IS DISTINCT FROM pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


_SETTLED_ID = f"COALESCE({newest(JournalPosition, 'settled_id')}, 0)"
_NUMBERED = "SELECT COUNT(*) FROM ledger_journalposition WHERE entry_id = ledger_entry.id"
_WAITING = f"id > {_SETTLED_ID} AND (kind <> '{Entry.Kind.HAND}' OR posted_at <= %s) AND ({_NUMBERED}) = 0"
_OPEN_SINCE = f"COALESCE({newest(ClosedDay, 'ends_at')}, (SELECT posted_at FROM ledger_entry ORDER BY id LIMIT 1))"
# For beat. The second is late for a day that is shorter than usual, such as a room's first.
ENTRIES_WAIT = Condition(f"(SELECT MIN(id) FROM ledger_entry WHERE {_WAITING}) IS NOT NULL", (moment(-HAND_SECONDS),))
DAY_MAY_BE_OVER = Condition(f"{_OPEN_SINCE} <= %s", (moment(-DAY.total_seconds()),))


def open_day() -> date | None:
    """The books begin with their first entry, and have no day until then."""
    if closed := Prepared(lambda: ClosedDay.objects.order_by("-date").values_list("date", flat=True)).first():
        return closed + DAY
    return JournalPosition.objects.order_by("number").values_list("day", flat=True).first()


def unnumbered() -> QuerySet[Entry]:
    """Committed entries that have no number yet. They are found without reading the settled ones."""
    return _unnumbered_after(_last_position().settled_id)


def _unnumbered_after(settled_id: int) -> QuerySet[Entry]:
    numbered = JournalPosition.objects.filter(entry=OuterRef("pk"), entry__gt=settled_id)
    return Entry.objects.filter(~Exists(numbered), pk__gt=settled_id).order_by("pk")


def last_number() -> int:
    return _last_position().number


def is_behind(entry_id: int, certain: datetime) -> bool:
    """Whether an entry with an id up to this one has no number, or the open day is over."""
    ids = Prepared(lambda after: _unnumbered_after(after).values_list("pk", flat=True), _last_position().settled_id)
    if (first := ids.first()) and first <= entry_id:
        return True
    return (day := open_day()) is not None and certain >= Room.current().day_starts(day + DAY)


def of_its_entry(field: str) -> Subquery:
    """The "number" or the "day" of a row's `entry`. It is a subquery, since a join would read every entry."""
    return Subquery(JournalPosition.objects.filter(entry=OuterRef("entry")).values(field))


def settled_id(model: type[Model] = Entry) -> int:
    """An id up to which every row has by now committed or rolled back, or 0 if that cannot be told."""
    highest: int = model._default_manager.aggregate(highest=Max("pk", default=0))["highest"]
    writing = WRITERS.format(table=model._meta.db_table)
    if connection.vendor == "postgresql" and (writers := set(sql.select(writing))):
        time.sleep(COMMIT_SECONDS)
        if writers & set(sql.select(writing)):
            return 0
    return highest


def advance(settled_id: int, certain: datetime) -> JournalPosition | ClosedDay | None:
    """Numbers one batch of the open day's entries, or closes the day if it has no more and is certainly over.

    Returns the last new position, or the closed day, or None if it could do neither. Only the rollup calls it,
    under the lock that keeps it to one caller at a time.
    """
    room, now, last = Room.current(), room_time.now(), _last_position()
    entries = list(unnumbered().values_list("pk", "posted_at")[:BATCH])
    day = open_day()
    if not day and entries and (began := min(entries[0][1], now)) <= room_time.certain():
        day = room.gaming_day(began)
    if not day:
        return None
    ends_at = room.day_starts(day + DAY)
    positions = []
    for number, (entry_id, posted_at) in enumerate(entries, last.number + 1):
        if min(posted_at, now) >= ends_at:  # another host's fast clock must not end a day
            break
        settled = max(last.settled_id, min(settled_id, entry_id))
        positions.append(JournalPosition(number=number, entry_id=entry_id, day=day, settled_id=settled))
    if positions:
        return JournalPosition.objects.bulk_create(positions)[-1]
    return close_day(day, last.number, room) if certain >= ends_at else None


def close_day(day: date, last: int, room: Room) -> ClosedDay:
    """Closes the open day, with the entry numbered `last` as its last."""
    before, now = ClosedDay.objects.order_by("date").last(), room_time.now()
    first = before.last_number + 1 if before else 1
    positions = JournalPosition.objects.filter(number__range=(first, last))
    posted = positions.aggregate(earliest=Min("entry__posted_at"), latest=Max("entry__posted_at"))
    # If the room's hour or zone has just changed, the day's new bounds may leave out entries that it already has.
    starts_at = before.ends_at if before else min(room.day_starts(day), posted["earliest"])
    latest = posted["latest"] or starts_at
    return ClosedDay.objects.create(
        date=day,
        starts_at=starts_at,
        ends_at=max(room.day_starts(day + DAY), starts_at, min(latest, now)),
        closed_at=now,
        time_zone=room.time_zone,
        first_number=first,
        last_number=last,
    )


def _last_position() -> JournalPosition:
    last = Prepared(lambda: JournalPosition.objects.order_by("-number")).first()
    return last or JournalPosition(number=0, settled_id=0)
