from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from casino.clock import room_time
from casino.core.messaging.bus import Message

from . import lines
from .models import Gag, Line, Mute

LATEST = 50


def standing() -> QuerySet[Line]:
    """The announcements whose banners are up."""
    return Line.objects.filter(shown_until__gt=room_time.now()).order_by("pk")


def latest_at(table_id: int) -> QuerySet[Line]:
    """The newest first."""
    return Line.objects.filter(table_id=table_id).select_related("author").order_by("-pk")


def muted_by(player_id: int) -> dict[int, str]:
    return dict(Mute.objects.filter(listener_id=player_id).values_list("speaker", "speaker__username"))


def history(table_id: int, player_id: int) -> dict[str, Any]:
    """What the `chat` command's `ok` adds."""
    muted = muted_by(player_id)
    banners = standing().filter(table=None) | standing().filter(table_id=table_id)
    heard = {line.pk: line for line in [*latest_at(table_id).exclude(author__in=muted)[:LATEST], *banners]}
    return {"lines": [lines.as_heard(heard[pk]) for pk in sorted(heard)], "muted": sorted(muted.values())}


def deliveries_since(at: datetime) -> list[Message]:
    return lines.deliveries(list(Line.objects.filter(changed_at__gt=at).select_related("author").order_by("pk")))


def gags() -> QuerySet[Gag]:
    return Gag.objects.select_related("player").order_by("since")
