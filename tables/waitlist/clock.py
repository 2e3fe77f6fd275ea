"""What the clock does to waitlists: it offers freed seats, and passes on those that are not taken."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q

from casino.notifications.outbox import notify
from casino.players.models import Player
from tables.models import Drain, Sitting, Table
from tables.selectors import count_at
from tables.services import lock_for_change

from .beat import Beat, each_alone
from .line import Line
from .models import Place
from .services import OFFER, hold


def has_work() -> bool:
    return Place.objects.exists()


def run(beat: Beat) -> None:
    if not Drain.objects.exists():  # no seat could be taken, so every offer waits
        each_alone(_due_tables(beat), lambda table_id: _tend(table_id, beat), "The waitlist of table")


def _due_tables(beat: Beat) -> set[int]:
    """Those that `_tend` would change. No seat can be taken at a frozen table, so there everything waits."""
    places = Place.objects.exclude(table__status=Table.Status.FROZEN).alias(
        used=count_at(Sitting.objects.current()) + count_at(Place.objects.held())
    )
    due = places.filter(
        ~Q(table__status=Table.Status.OPEN)
        | Q(held_until__lte=beat.now)
        | Q(seat__isnull=False, lost_seconds__lt=beat.lost_seconds)
        | Q(seat__gt=F("table__seats"))
        | Q(seat=None, used__lt=F("table__seats"))
        | Q(Exists(Player.objects.kept_out().filter(pk=OuterRef("player"))))
    )
    return set(due.values_list("table", flat=True))


def _tend(table_id: int, beat: Beat) -> None:
    with lock_for_change(table_id) as table:
        places = Place.objects.filter(table=table)
        if table.status == Table.Status.FROZEN:
            return
        if table.status != Table.Status.OPEN:
            _drop(places, f"{table} has closed, and its waitlist with it.")
            return
        places.filter(player__in=Player.objects.kept_out()).delete()
        places.filter(seat__gt=table.seats).update(seat=None, held_until=None)  # back to the head of the line
        for place in places.held():
            _give_time_back(place, table, beat)
        _drop(places.filter(held_until__lte=beat.now), f"Your seat at {table} was not taken in time, so it was let go.")
        line = Line(table)
        hold(table, zip([place.player_id for place in line.waiting], line.free_seats, strict=False), beat, OFFER)


def _give_time_back(place: Place, table: Table, beat: Beat) -> None:
    """The time for which the room was away, and after a freeze the time to answer an offer."""
    assert place.held_until
    lost = max(beat.lost_seconds - place.lost_seconds, 0)
    after_thaw = datetime.fromtimestamp(table.resumed_at, UTC) + OFFER
    place.held_until = max(place.held_until + timedelta(seconds=lost), after_thaw)
    place.lost_seconds = max(place.lost_seconds, beat.lost_seconds)
    place.save(update_fields=["held_until", "lost_seconds"])


def _drop(places: Iterable[Place], why: str) -> None:
    for place in places:
        notify(place.player_id, why, key=f"place-lost:{place.pk}", mail=False)
        place.delete()
