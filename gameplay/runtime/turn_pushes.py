"""Pushes a turn to a player who has no table on their screen.

It looks at their tables from outside, once a second, so an action costs nothing more whoever has subscribed.
"""

import logging
from collections import defaultdict
from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, QuerySet

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.core.errors import FailedCheck, describe
from casino.notifications.push import queue
from casino.notifications.push.models import AtScreen, Subscription, Topic
from casino.room.page_urls import TABLE_PAGE, address
from tables.models import Sitting, Table

from . import store

logger = logging.getLogger(__name__)


def push_turns() -> None:
    away = defaultdict(set)
    for table_id, player_id in Prepared(_seats_of_those_away, room_time.certain(), room_time.now() - AtScreen.LASTS):
        away[table_id].add(player_id)
    for table_id, player_ids in away.items():
        try:
            _push_turn(table_id, player_ids)
        except FailedCheck as error:
            logger.warning("Table %s cannot be read: %s", table_id, describe(error))


def _seats_of_those_away(now: datetime, since: datetime) -> QuerySet[Sitting, tuple[int, int]]:
    looking = Exists(AtScreen.objects.filter(player=OuterRef("player"), seen_at__gt=since))
    subscribed = Exists(Subscription.objects.wanting(Topic.TURN, now).filter(player=OuterRef("player")))
    sittings = Sitting.objects.current().exclude_practice().filter(~looking, subscribed)
    return sittings.exclude(table__status=Table.Status.FROZEN).values_list("table", "player")


def _push_turn(table_id: int, player_ids: set[int]) -> None:
    state = store.load(table_id)
    if (hand := state.live_hand) and (due := player_ids & {state.seats[seat].player_id for seat in hand.to_act}):
        text, link = f"Your turn at {state.setup.name}.", address(TABLE_PAGE, table_id)
        bank = max(state.seats[seat].time_bank for seat in hand.to_act)
        until = datetime.fromtimestamp(state.turn_ends + bank, UTC)
        queue.push_to(due, Topic.TURN, text, link, key=f"turn:{table_id}:{state.hand_number}:{hand.turn}", until=until)
