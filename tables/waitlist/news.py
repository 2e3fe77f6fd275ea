from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from casino.core.db.prepared import Prepared
from casino.live import news
from casino.room.page_urls import TABLE_PAGE, address

from .models import WaitlistSpot


@news.source("seat_offers", template="parts/seat_offers.html")
def seat_offers(player_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    offers = defaultdict(list)
    for player_id, table_id, name, until in Prepared(_held, player_ids):
        offers[player_id].append(
            {"table": table_id, "name": name, "url": address(TABLE_PAGE, table_id), "until": until}
        )
    return offers


def _held(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    held = WaitlistSpot.objects.held().filter(player__in=player_ids)
    return held.values_list("player", "table", "table__name", "held_until")
