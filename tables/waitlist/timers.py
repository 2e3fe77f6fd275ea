"""Offers freed seats to those waiting, and passes on the seats that are not taken in time."""

from collections.abc import Iterable

from django.db.models import F

from casino.clock.conditions import exists
from casino.clock.tick import Tick
from casino.clock.timers import Timer, one_by_one, rechecked
from casino.core.db import sql
from casino.notifications.outbox import notify
from casino.players.models import Player
from tables.models import Drain, Table
from tables.services import lock_for_change

from .admission import Waitlist
from .models import WaitlistSpot
from .services import OFFER, hold, mark_due


def _due_tables(tick: Tick) -> list[int]:
    """At a frozen table or in a drained room nobody can sit, so offers wait."""
    held = f"SELECT table_id FROM {WaitlistSpot._meta.db_table} WHERE"
    rows = sql.select(
        f"SELECT id FROM tables_table WHERE waitlist_due UNION {held} held_until <= %s "
        f"UNION {held} seat IS NOT NULL AND lost_seconds < %s",
        [tick.now, tick.lost_seconds],
    )
    if not rows or Drain.objects.exists():
        return []
    due = Table.objects.filter(pk__in=[pk for (pk,) in rows]).exclude(status=Table.Status.FROZEN)
    return sorted(due.values_list("pk", flat=True))


def _process(table_id: int, tick: Tick) -> None:
    with lock_for_change(table_id) as table:
        if table.status != Table.Status.FROZEN:
            _serve(table, rechecked(tick))
            mark_due(table, False if table.waitlist_spots.exists() else None)


def _serve(table: Table, tick: Tick) -> None:
    spots = WaitlistSpot.objects.filter(table=table)
    if table.status != Table.Status.OPEN:
        _drop(spots, f"{table} has closed, and its waitlist with it.")
        return
    spots.filter(Player.objects.is_restricted()).delete()
    spots.filter(seat__gt=table.seats).update(seat=None, held_until=None)  # back to the head of the list
    for spot in spots.held():
        _give_time_back(spot, table, tick)
    _drop(spots.filter(held_until__lte=tick.now), f"Your seat at {table} was not taken in time, so it was let go.")
    waitlist = Waitlist(table)
    hold(table, zip([spot.player_id for spot in waitlist.waiting], waitlist.free_seats, strict=False), tick, OFFER)


def _give_time_back(spot: WaitlistSpot, table: Table, tick: Tick) -> None:
    """The time lost to outages, and after a freeze the whole time to answer an offer."""
    assert spot.held_until
    spot.held_until = max(spot.held_until + tick.owed(spot.lost_seconds), table.resumed_at + OFFER.total_seconds())
    spot.lost_seconds = max(spot.lost_seconds, tick.lost_seconds)
    spot.save(update_fields=["held_until", "lost_seconds"])


def _turn_back(seconds: float, now: float) -> None:
    WaitlistSpot.objects.held().update(held_until=F("held_until") - seconds)


def _drop(spots: Iterable[WaitlistSpot], why: str) -> None:
    for spot in spots:
        notify(spot.player_id, why, key=f"place-lost:{spot.pk}", mail=False)
        spot.delete()


WAITLISTS = Timer(_due_tables, one_by_one("The waitlist of table", _process), _turn_back, running=exists(WaitlistSpot))
