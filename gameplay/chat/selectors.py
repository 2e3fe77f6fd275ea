from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet

from casino.clock import room_time
from casino.core.db.prepared import Prepared

from . import messages
from .models import ChatBan, Message, Mute

LATEST = 50


def banners() -> QuerySet[Message]:
    """The announcements whose banners are up."""
    return _shown_at(room_time.now())


def _shown_at(now: datetime) -> QuerySet[Message]:
    return Message.objects.filter(shown_until__gt=now).order_by("pk")


def latest_at(table_id: int) -> QuerySet[Message]:
    """The newest first."""
    return Message.objects.filter(table_id=table_id).select_related("author").order_by("-pk")


def muted_by(player_id: int) -> dict[int, str]:
    muted = Prepared(lambda pk: Mute.objects.filter(listener=pk).values_list("speaker", "speaker__username"), player_id)
    return dict(muted)


def history(table_id: int, player_id: int) -> dict[str, Any]:
    """What the `chat` command's `ok` adds."""
    muted = muted_by(player_id)
    current = Prepared(lambda pk, now: _shown_at(now).filter(Q(table=None) | Q(table=pk)), table_id, room_time.now())
    said = latest_at(table_id).exclude(author__in=muted) if muted else Prepared(latest_at, table_id)
    shown = {message.pk: message for message in [*said[:LATEST], *current]}
    return {"lines": [messages.serialize(shown[pk]) for pk in sorted(shown)], "muted": sorted(muted.values())}


def deliveries_since(at: datetime) -> list[messages.Delivery]:
    return messages.deliveries(list(Message.objects.filter(changed_at__gt=at).select_related("author").order_by("pk")))


def bans() -> QuerySet[ChatBan]:
    return ChatBan.objects.select_related("player").order_by("since")


def room_banners() -> Prepared[Message]:
    return Prepared(lambda now: _shown_at(now).filter(table=None), room_time.now())
