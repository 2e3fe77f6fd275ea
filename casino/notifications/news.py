from collections.abc import Collection

from django.db.models import Count

from casino.live import news

from .models import Notice


@news.source("unread", default=0, template="parts/bell.html")
def unread(player_ids: Collection[int]) -> dict[int, int]:
    notices = Notice.objects.filter(player__in=player_ids, read_at=None)
    return dict(notices.values_list("player").annotate(Count("pk")))
