"""A player's play across tables: for how long they have played, and with what result."""

from datetime import datetime, timedelta

from django.db.models import F, Sum

from casino.clock import room_time
from gameplay.dealer.visibility import milliseconds
from gameplay.models import HandPlayer
from tables.models import Sitting, Table

BREAK = timedelta(minutes=30)  # this long with no seat ends a session


def current_session(player_id: int) -> dict[str, int] | None:
    """When the session began and its net result. Practice does not count, and only cash hands add to the result."""
    now = room_time.now()
    if not (since := _playing_since(player_id, now)):
        return None
    hands = HandPlayer.objects.filter(player_id=player_id, kind=Table.Kind.CASH, ended_at__gte=since)
    net = hands.aggregate(total=Sum("net", default=0))["total"]
    return {"since": milliseconds(since.timestamp()), "seconds": int((now - since).total_seconds()), "net": int(net)}


def _playing_since(player_id: int, now: datetime) -> datetime | None:
    sittings = Sitting.objects.filter(player_id=player_id).exclude(table__kind=Table.Kind.PRACTICE)
    if not sittings.current().exists():
        return None
    since = now
    for started, ended in sittings.order_by(F("ended_at").desc(nulls_first=True)).values_list("started_at", "ended_at"):
        if ended and since - ended >= BREAK:
            break
        since = min(since, started)
    return since
