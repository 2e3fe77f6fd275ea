from collections.abc import Collection
from typing import Any

from django.db.models import Count, QuerySet

from casino.core.db.prepared import Prepared
from casino.live import news

from .models import Notice


@news.source("unread", default=0, template="parts/bell.html")
def unread(player_ids: Collection[int]) -> dict[int, int]:
    return dict(Prepared(_unread, player_ids))


def _unread(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    return Notice.objects.filter(player__in=player_ids, read_at=None).values_list("player").annotate(Count("pk"))
