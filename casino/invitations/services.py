from collections.abc import Collection
from typing import Any

from django.db import transaction

from casino.membership import administration
from casino.membership import services as membership
from casino.players.access import require
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from casino.room.models import Room
from tables.schedule.models import ScheduledGame
from tables.schedule.selectors import Listing

from .models import Destination


@transaction.atomic
def invite(*, leads_to: Listing | None = None, **terms: Any) -> Invitation:
    invitation = membership.invite(**terms)
    if leads_to and not invitation.is_repeat:
        field = "game" if isinstance(leads_to, ScheduledGame) else "tournament"
        Destination.objects.create(invitation=invitation, **{field: leads_to})
    return invitation


@transaction.atomic
def approve(*, player_ids: Collection[int], actor: Player) -> int:
    """Approves those of these who are still waiting, and returns how many that was."""
    require(actor, Can.MANAGE_PLAYERS)
    Room.change()  # the lock that every change of status takes first
    waiting = Player.objects.filter(pk__in=player_ids, status=Player.Status.PENDING).select_for_update(no_key=True)
    return sum(
        administration.set_status(player_id=pk, status=Player.Status.ACTIVE, why="", actor=actor)
        for pk in waiting.order_by("pk").values_list("pk", flat=True)
    )
