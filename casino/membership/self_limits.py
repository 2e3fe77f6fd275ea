"""Limits and breaks that players set for themselves. A stricter limit applies at once, a looser one after a wait."""

from datetime import timedelta
from math import inf

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.players.models import Limit, Player
from casino.room.models import Room

from .administration import locked

# By length in days.
BREAKS = {1: "A day", 7: "A week", 30: "30 days"}
EXCLUSIONS = {183: "Six months", 366: "A year", 1827: "Five years"}


@transaction.atomic
def set_limit(*, actor: Player, days: int, chips: int | None) -> bool:
    """None is no limit. Asking for the limit in force calls off a looser one that is waiting."""
    player = locked(actor.pk)
    limit = player.limits.filter(days=days).first() or Limit(player=player, days=Limit.Period(days))
    current = limit.in_force()
    if chips == (limit.looser_chips if limit.is_loosening else current):
        return False
    period = limit.get_days_display().lower()
    after: dict[str, object] = {period: chips}
    if (inf if chips is None else chips) > (inf if current is None else current):
        after["from"] = at = room_time.now() + timedelta(hours=Room.current().limit_wait_hours)
        limit.chips, limit.looser_chips, limit.looser_at = current, chips, at
    else:
        limit.chips, limit.looser_chips, limit.looser_at = chips, None, None
    limit.save()
    log.record(actor=player, action=Action.PLAYER_LIMIT_SET, target=player, before={period: current}, after=after)
    return True


@transaction.atomic
def start_break(*, actor: Player, days: int) -> bool:
    """Starts a break or a self-exclusion, by its length. It never shortens one."""
    if days not in BREAKS | EXCLUSIONS:
        raise Refused("Choose one of the lengths offered.")
    field = "break_until" if days in BREAKS else "excluded_until"
    action = Action.PLAYER_BREAK_STARTED if days in BREAKS else Action.PLAYER_SELF_EXCLUDED
    player, until = locked(actor.pk), room_time.now() + timedelta(days=days)
    if (earlier := getattr(player, field)) and earlier > until - timedelta(minutes=1):
        return False
    setattr(player, field, until)
    player.save(update_fields=[field])
    log.record(actor=player, action=action, target=player, after={"until": until})
    return True
