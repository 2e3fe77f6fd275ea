"""A player's play across tables: for how long they have played, and with what result."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import F, QuerySet

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from gameplay.dealer.visibility import milliseconds
from gameplay.models import HandPlayer
from tables.models import Sitting, Table

BREAK = timedelta(minutes=30)  # this long with no seat ends a session
STANDSTILL = timedelta(hours=2)  # and so does this long after a hand: a room that is turned off keeps its seats
FEW = 20


def current_session(player_id: int) -> dict[str, int] | None:
    """When the session began and its net result. Practice does not count, and only cash hands add to the result."""
    now = room_time.now()
    if not (since := _playing_since(player_id, now)):
        return None
    net, later = 0, now
    for ended_at, kind, won in Prepared(_hands_since, player_id, since):
        if later - ended_at >= STANDSTILL:
            since = later
            break
        net, later = net + won * (kind == Table.Kind.CASH), ended_at
    return {"since": milliseconds(since.timestamp()), "seconds": int((now - since).total_seconds()), "net": net}


def _playing_since(player_id: int, now: datetime) -> datetime | None:
    if not Prepared(lambda pk: _sittings(pk).filter(ended_at=None), player_id).exists():
        return None
    since = now
    for started, ended in _latest_first(player_id):
        if ended and since - ended >= BREAK:
            break
        since = min(since, started)
    return since


def _latest_first(player_id: int) -> Iterator[tuple[datetime, datetime | None]]:
    """A regular has thousands of sittings, and a session seldom needs more than the last few."""
    sittings = Prepared(_sittings, player_id)
    yield from (latest := sittings[:FEW])
    if len(latest) == FEW:
        yield from sittings[FEW:]


def _sittings(player_id: int) -> QuerySet[Sitting, tuple[datetime, datetime | None]]:
    sittings = Sitting.objects.filter(player_id=player_id).exclude(table__kind=Table.Kind.PRACTICE)
    return sittings.order_by(F("ended_at").desc(nulls_first=True), "pk").values_list("started_at", "ended_at")


def _hands_since(player_id: int, since: datetime) -> QuerySet[HandPlayer, tuple[datetime, str, int]]:
    hands = HandPlayer.objects.filter(player_id=player_id, ended_at__gte=since).exclude(kind=Table.Kind.PRACTICE)
    return hands.order_by("-ended_at").values_list("ended_at", "kind", "net")
