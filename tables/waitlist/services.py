"""Joining and leaving a table's waitlist, and holding its seats."""

from collections.abc import Iterable
from datetime import timedelta

from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.ledger import limits
from casino.live import news
from casino.notifications.outbox import notify
from casino.notifications.push.models import Topic
from tables import guests
from tables.models import Table
from tables.services import lock_for_change, require_cash, require_open

from .admission import Waitlist, require_not_removed
from .models import WaitlistSpot

OFFER = timedelta(seconds=90)
MAX_WAITING = 50


def join(*, table_id: int, player_id: int) -> None:
    """No chips move until the player sits. Joining twice keeps the first spot."""
    with lock_for_change(table_id) as table:
        waitlist = Waitlist(table)
        if player_id in waitlist.spots:
            return
        require_cash(table)
        require_open(table)
        guests.require_guest(table.guest_list_id, player_id)
        require_not_removed(table, player_id)
        if player_id in waitlist.seated:
            raise Refused("You already have a seat at this table.")
        if waitlist.spare_seats:
            raise Refused("A seat is free, so there is no need to wait.")
        if len(waitlist.waiting) >= MAX_WAITING:
            raise Refused(f"The waitlist is full: {MAX_WAITING} players are on it.")
        limits.admit(player_id=player_id, amount=table.min_buy_in)
        WaitlistSpot.objects.create(table=table, player_id=player_id)
        mark_due(table, True)
        news.changed([player_id])


def leave(*, table_id: int, player_id: int) -> bool:
    """Gives up a spot, or declines a held seat."""
    with lock_for_change(table_id):
        news.changed([player_id])
        return bool(WaitlistSpot.objects.filter(table_id=table_id, player_id=player_id).delete()[0])


def hold(table: Table, seats: Iterable[tuple[int, int]], tick: Tick, period: timedelta, *, mail: bool = False) -> None:
    """Keeps each (player, seat) for a while, and tells the player. The caller holds the table's lock."""
    for player_id, seat in seats:
        held = {"seat": seat, "held_until": tick.now + period.total_seconds(), "lost_seconds": tick.lost_seconds}
        spot, _ = WaitlistSpot.objects.update_or_create(table=table, player_id=player_id, defaults=held)
        text = f"Your seat at {table} is ready. It is held for {_in_words(period)}."
        link, key = table.get_absolute_url(), f"seat-held:{spot.pk}:{seat}"
        notify(player_id, text, link, key=key, mail=mail, push=Topic.SEAT, until=tick.at + period)
        mark_due(table, True)


def mark_due(table: Table, due: bool | None) -> None:
    """See `Table.waitlist_due`. The caller holds the table's lock."""
    table.waitlist_due = due
    table.save(update_fields=["waitlist_due"])


def _in_words(period: timedelta) -> str:
    seconds = int(period.total_seconds())
    return f"{seconds} seconds" if seconds < 120 else f"{seconds // 60} minutes"
