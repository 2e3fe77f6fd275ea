"""A table that is too short to deal calls for players. The bounds are the room's, since everyone hears each call."""

import math
from datetime import datetime, timedelta

from django.template.defaultfilters import pluralize

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.db.locks import one_at_a_time
from casino.core.errors import Refused
from casino.notifications.chat_apps.models import News
from casino.notifications.chat_apps.queue import announce
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.players.access import lacks_second_factor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.readers import in_room_formats
from tables.models import Sitting, Table
from tables.services import require_cash, require_open, require_undrained
from tables.waitlist.admission import REMOVED_FOR, Waitlist

from .models import Call, members

PLAYERS_NEEDED = 3
SAME_TABLE = timedelta(hours=1)  # between calls
ANY_TABLE = timedelta(minutes=15)
MOST_A_DAY = 6
LASTS = timedelta(minutes=30)  # after which a push or a post is not worth sending


@one_at_a_time("calling for players")
def call_for_players(*, table_id: int, caller: Player) -> int:
    """For a player at the table, or the floor. It tells the members who are at no table, and returns how many."""
    if not (table := Table.objects.defer("state").filter(pk=table_id).first()):
        raise Refused("There is no such table.")
    needed, now = _needed(table, caller), room_time.now()
    _require_turn(table, now)
    busy = Sitting.objects.current().exclude_practice()
    removed = table.sittings.filter(removed=True, ended_at__gt=now - REMOVED_FOR)
    free = members().exclude(pk__in=busy.values("player")).exclude(pk__in=removed.values("player"))
    free = free.filter(guest_of__guest_list=table.guest_list_id) if table.private else free
    called = list(free.exclude(pk=caller.pk).values_list("pk", flat=True))
    if not called:
        raise Refused("There is nobody to call.")
    call = Call.objects.create(table=table, at=now)
    with in_room_formats():
        text = f"{table} needs {needed} more player{pluralize(needed)} to deal. {table.summary}."
    link, key = table.get_absolute_url(), f"call:{call.pk}"
    notify_all(called, text, link, key=key, mail=False, push=Topic.GAME, until=now + LASTS)
    if not table.private:
        announce(News.CALL, lambda: text, link, key=key, until=now + LASTS)
    if _is_floor(caller):
        log.record(actor=caller, action=Action.TABLE_CALLED, target=table, after={"players": len(called)})
    return len(called)


def _is_floor(caller: Player) -> bool:
    return caller.can(Can.RUN_TABLES) and not lacks_second_factor(caller)


def _needed(table: Table, caller: Player) -> int:
    """Refuses unless this table can call, and this person can do it."""
    require_cash(table)
    require_open(table)
    require_undrained()
    if table.paused:
        raise Refused("The floor has paused this table.")
    waitlist = Waitlist(table)
    if not _is_floor(caller):
        if reason := caller.play_restriction():
            raise Refused(reason)
        if caller.pk not in waitlist.seated:
            raise Refused("Take a seat first, and then call for players.")
    ready = table.sittings.current().filter(status=Sitting.Status.PLAYING, stack__gt=0).count()
    if ready >= PLAYERS_NEEDED:
        raise Refused("This table has enough players to deal.")
    if not waitlist.spare_seats:
        raise Refused("This table has no free seat.")
    return PLAYERS_NEEDED - ready


def _require_turn(table: Table, now: datetime) -> None:
    recent = list(Call.objects.filter(at__gt=now - timedelta(days=1)).order_by("at"))
    bounds = [(call.at + ANY_TABLE, "Another table has just called for players.") for call in recent]
    bounds += [(call.at + SAME_TABLE, "This table has already called.") for call in recent if call.table_id == table.pk]
    if len(recent) >= MOST_A_DAY:
        bounds.append((recent[0].at + timedelta(days=1), f"The room sends at most {MOST_A_DAY} calls a day."))
    until, why = max(bounds, default=(now, ""))
    if until > now:
        minutes = math.ceil((until - now) / timedelta(minutes=1))
        wait = f"{minutes} minute{pluralize(minutes)}" if minutes < 120 else f"{math.ceil(minutes / 60)} hours"
        raise Refused(f"{why} You can call again in {wait}.")
