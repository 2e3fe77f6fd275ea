"""Handles a player's commands about their seat once and in order, even if a stalled process delivers one late."""

from collections.abc import Callable

from django.db import transaction

from casino.clock import room_time
from casino.core.db import sql
from casino.core.errors import Busy, Refused
from gameplay.runtime import store
from tables.seats import seating
from tables.waitlist import services as waitlist

from . import protocol

LOCK_LAST_REQUEST = (
    "INSERT INTO gameplay_seatrequest AS last (table_id, player_id, key, version) VALUES (%s, %s, '', 0) "
    "ON CONFLICT (table_id, player_id) DO UPDATE SET key = last.key RETURNING id, key, version"
)
LATE_SECONDS = 10  # after which the player may have given up. If they have not, their page sends it again
SERVICES: dict[type[protocol.SeatCommand], Callable[..., object]] = {
    protocol.SitOut: seating.sit_out,
    protocol.Leave: seating.leave,
    protocol.JoinWaitlist: waitlist.join,
    protocol.LeaveWaitlist: waitlist.leave,
}


@transaction.atomic
def handle(command: protocol.SeatCommand, table_id: int, player_id: int, waiting_since: float) -> None:
    """Ignores an outdated command, except a purchase: that has its own ledger key, and may already be made."""
    who = {"table_id": table_id, "player_id": player_id}
    [(pk, last_key, last_version)] = sql.select(LOCK_LAST_REQUEST, [table_id, player_id])
    if isinstance(command, protocol.Sit):
        seating.sit(seat=command.seat, amount=command.amount, key=command.id, shown=command.shown, **who)
    elif isinstance(command, protocol.TopUp):
        seating.top_up(amount=command.amount, key=command.id, shown=command.shown, **who)
    elif command.id == last_key:
        return
    elif command.n is not None and command.n < last_version:
        raise Refused("You have asked for something else since.", code="stale")
    elif isinstance(command, protocol.ComeBack):
        seating.come_back(shown=command.shown, **who)
    else:
        SERVICES[type(command)](**who)
    seen = min(command.n or 0, store.versions([table_id])[table_id])
    sql.change(
        "UPDATE gameplay_seatrequest SET key = %s, version = %s WHERE id = %s",
        [command.id, max(last_version, seen), pk],
    )
    if room_time.uptime() - waiting_since > LATE_SECONDS:  # last, since a stall can come at any point
        raise Busy("The room was held up.")
