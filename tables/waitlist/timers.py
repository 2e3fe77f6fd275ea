"""Offers freed seats to those waiting, and passes on the seats that are not taken in time."""

from collections.abc import Iterable

from django.db.models import Exists, F, OuterRef, Q

from casino.clock.conditions import exists
from casino.clock.tick import Tick
from casino.clock.timers import Timer, one_by_one
from casino.notifications.outbox import notify
from casino.players.models import Player
from tables.models import Drain, Sitting, Table
from tables.selectors import count_at
from tables.services import lock_for_change

from .admission import Waitlist
from .models import WaitlistSpot
from .services import OFFER, hold


def _due_tables(tick: Tick) -> list[int]:
    """Those that `_process` would change. At a frozen table or in a drained room nobody can sit, so offers wait."""
    if not WaitlistSpot.objects.exists() or Drain.objects.exists():
        return []
    spots = WaitlistSpot.objects.exclude(table__status=Table.Status.FROZEN).alias(
        used=count_at(Sitting.objects.current()) + count_at(WaitlistSpot.objects.held())
    )
    due = spots.filter(
        ~Q(table__status=Table.Status.OPEN)
        | Q(held_until__lte=tick.now)
        | Q(seat__isnull=False, lost_seconds__lt=tick.lost_seconds)
        | Q(seat__gt=F("table__seats"))
        | Q(seat=None, used__lt=F("table__seats"))
        | Q(Exists(Player.objects.restricted().filter(pk=OuterRef("player"))))
    )
    return sorted(set(due.values_list("table", flat=True)))


def _process(table_id: int, tick: Tick) -> None:
    with lock_for_change(table_id) as table:
        spots = WaitlistSpot.objects.filter(table=table)
        if table.status == Table.Status.FROZEN:
            return
        if table.status != Table.Status.OPEN:
            _drop(spots, f"{table} has closed, and its waitlist with it.")
            return
        spots.filter(player__in=Player.objects.restricted()).delete()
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
