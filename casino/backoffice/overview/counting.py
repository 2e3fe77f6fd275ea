"""Adds finished hands to the hours of play and the visits, each exactly once.

It reads the hands themselves, since a tournament's are not in the journal. It starts from the room's first hand.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, date, datetime, timedelta
from functools import partial

from django.db.models import F, Max, OuterRef, Q, Subquery

from casino.clock import room_time
from casino.clock.conditions import Condition, moment
from casino.core.db.locks import one_at_a_time
from casino.ledger import gaming_days, journal
from casino.room.models import Room
from gameplay.models import HandPlayer, PlayedHand
from tables.models import Table

from .models import CountedUpTo, HourOfPlay, Visit

BATCH = 1000  # rows
PAUSE = timedelta(minutes=10)  # a longer gap between two hands is not time spent dealing
FIRST_HAND = timedelta(minutes=1)  # what a hand after a pause counts for
LATE = timedelta(minutes=1)
GATHER_SECONDS = 15  # for which hands wait, since counting one costs nearly as much as many
QUARTER = 15 * 60  # seconds. Every time zone's hours begin on one

Hour = tuple[date, int]  # a gaming day, and an hour on the room's clock
Source = type[PlayedHand] | type[HandPlayer]
Write = Callable[[], None]


def catch_up(seconds: float = float("inf")) -> None:
    """Stops after about this long. Anyone may call it, at any time."""
    for source, read in SOURCES.items():
        stop = time.monotonic() + seconds / len(SOURCES)
        if (done := _position(source)) >= source.objects.aggregate(pk=Max("pk", default=0))["pk"]:
            continue
        settled = journal.settled_id(source)
        while done < settled:
            waiting = source.objects.filter(pk__gt=done, pk__lte=settled).order_by("pk").values_list("pk", flat=True)
            last = next(iter(waiting[BATCH - 1 : BATCH]), settled)
            write = read(done + 1, last)  # outside the transaction, for which SQLite's tables would wait
            with one_at_a_time("counting play"):
                if _position(source) != done:  # another worker was first
                    break
                write()
                CountedUpTo(source._meta.label_lower, done := last).save()
            if time.monotonic() > stop:
                break


def uncounted_since() -> datetime | None:
    """When the oldest hand ended that should have been counted by now, as after an upgrade."""
    waiting = (source.objects.filter(pk__gt=_position(source)).order_by("pk") for source in SOURCES)
    times = [at for rows in waiting for at in rows.values_list("ended_at", flat=True)[:1]]
    return min((at for at in times if at < room_time.now() - LATE), default=None)


def _position(source: Source) -> int:
    return CountedUpTo.objects.filter(pk=source._meta.label_lower).values_list("last_id", flat=True).first() or 0


def _has_uncounted(source: Source) -> Condition:
    row = f"{CountedUpTo._meta.pk.column} = '{source._meta.label_lower}'"
    position = f"SELECT last_id FROM {CountedUpTo._meta.db_table} WHERE {row}"
    oldest = f"SELECT ended_at FROM {source._meta.db_table} WHERE id > COALESCE(({position}), 0) ORDER BY id LIMIT 1"
    return Condition(f"({oldest}) <= %s", (moment(-GATHER_SECONDS),))


def _hours(moments: Iterable[datetime]) -> dict[datetime, Hour]:
    """Each has the gaming day that the books give it, whatever has become of the room's clock since."""
    room, quarters = Room.current(), {at: int(at.timestamp()) // QUARTER for at in set(moments)}
    starts = {number: datetime.fromtimestamp(number * QUARTER, UTC) for number in set(quarters.values())}
    days = gaming_days.of_moments(starts.values(), room)
    hours = {number: (days[at], at.astimezone(room.zone).hour) for number, at in starts.items()}
    return {at: hours[number] for at, number in quarters.items()}


def _read_table_time(first: int, last: int) -> Write:
    """A hand counts for the time since the one before it at its table."""
    earlier = PlayedHand.objects.filter(table=OuterRef("table"), number__lt=OuterRef("number")).order_by("-number")
    hands = PlayedHand.objects.filter(pk__range=(first, last)).exclude(table__kind=Table.Kind.PRACTICE)
    rows = list(hands.values_list("ended_at", Subquery(earlier.values("ended_at")[:1])))
    seconds, hour_of = Counter[Hour](), _hours(at for at, _ in rows)
    for ended_at, before in rows:
        lasted = ended_at - before if before and before <= ended_at <= before + PAUSE else FIRST_HAND
        seconds[hour_of[ended_at]] += round(lasted.total_seconds())
    return partial(_add_to_hours, "table_seconds", seconds)


def _read_players(first: int, last: int) -> Write:
    dealt = HandPlayer.objects.filter(pk__range=(first, last)).exclude(kind=Table.Kind.PRACTICE)
    rows = list(dealt.values_list("player_id", "ended_at"))
    hour_of = _hours(at for _, at in rows)
    hours: dict[tuple[int, date], set[int]] = defaultdict(set)
    for player_id, ended_at in rows:
        day, hour = hour_of[ended_at]
        hours[player_id, day].add(hour)
    return partial(_add_visits, hours)


def _add_visits(hours: Mapping[tuple[int, date], set[int]]) -> None:
    stored = Visit.objects.filter(player_id__in={pk for pk, _ in hours}, day__in={day for _, day in hours})
    known = {(pk, day): bits for pk, day, bits in stored.values_list("player_id", "day", "hours")}
    arrivals, changed = Counter[Hour](), []
    for (player_id, day), seen in hours.items():
        bits = known.get((player_id, day), 0)
        if added := [hour for hour in seen if not bits & 1 << hour]:
            arrivals.update((day, hour) for hour in added)
            changed.append(Visit(player_id=player_id, day=day, hours=bits + sum(1 << hour for hour in added)))
    Visit.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["player_id", "day"], update_fields=["hours"]
    )
    if new := hours.keys() - known.keys():
        _link_visits({pk for pk, _ in new}, min(day for _, day in new))
    _add_to_hours("players", arrivals)


def _link_visits(player_ids: Iterable[int], since: date) -> None:
    """Gives these players' visits their neighbors, after some were added on or after this day."""
    own = Visit.objects.filter(player_id=OuterRef("player_id")).values("day")
    Visit.objects.filter(Q(next_day=None) | Q(next_day__gte=since), player_id__in=player_ids).update(
        previous_day=Subquery(own.filter(day__lt=OuterRef("day")).order_by("-day")[:1]),
        next_day=Subquery(own.filter(day__gt=OuterRef("day")).order_by("day")[:1]),
    )


def _add_to_hours(column: str, amounts: Mapping[Hour, int]) -> None:
    for (day, hour), amount in amounts.items():
        if not HourOfPlay.objects.filter(day=day, hour=hour).update(**{column: F(column) + amount}):
            HourOfPlay.objects.create(day=day, hour=hour, **{column: amount})


SOURCES: dict[Source, Callable[[int, int], Write]] = {PlayedHand: _read_table_time, HandPlayer: _read_players}
IS_BEHIND = _has_uncounted(PlayedHand) | _has_uncounted(HandPlayer)
