"""Handles a player's commands about their seat once and in order, even if a stalled process delivers one late."""

from collections.abc import Callable

from django.db import transaction

from casino.core.errors import Refused
from gameplay.models import SeatRequest
from gameplay.runtime import store
from tables.seats import seating
from tables.waitlist import services as waitlist

from . import protocol

SERVICES: dict[type[protocol.SeatCommand], Callable[..., object]] = {
    protocol.SitOut: seating.sit_out,
    protocol.Leave: seating.leave,
    protocol.JoinWaitlist: waitlist.join,
    protocol.LeaveWaitlist: waitlist.leave,
}


@transaction.atomic
def handle(command: protocol.SeatCommand, table_id: int, player_id: int) -> None:
    """Ignores an outdated command, except a purchase: that has its own ledger key, and may already be made."""
    who = {"table_id": table_id, "player_id": player_id}
    last, _ = SeatRequest.objects.select_for_update().get_or_create(defaults={}, **who)
    if isinstance(command, protocol.Sit):
        seating.sit(seat=command.seat, amount=command.amount, key=command.id, shown=command.shown, **who)
    elif isinstance(command, protocol.TopUp):
        seating.top_up(amount=command.amount, key=command.id, shown=command.shown, **who)
    elif command.id == last.key:
        return
    elif command.n is not None and command.n < last.version:
        raise Refused("You have asked for something else since.", code="stale")
    elif isinstance(command, protocol.ComeBack):
        seating.come_back(shown=command.shown, **who)
    else:
        SERVICES[type(command)](**who)
    seen = min(command.n or 0, store.versions([table_id])[table_id])
    last.key, last.version = command.id, max(last.version, seen)
    last.save()
