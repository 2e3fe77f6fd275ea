from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from casino.core.db.prepared import Prepared
from casino.live import news
from casino.room.page_urls import TABLE_PAGE, address
from tables.models import Sitting, Table


@news.source("own_tables")
def own_tables(player_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    for player_id, pk, name, kind in Prepared(_seats, player_ids):
        table = {"id": pk, "name": name, "url": address(TABLE_PAGE, pk), "practice": kind == Table.Kind.PRACTICE}
        found[player_id].append(table)
    return found


@news.source("turns", template="parts/turns.html")
def turns(player_ids: Collection[int]) -> dict[int, Any]:
    """Only a table's state knows whose turn it is, so the socket's process makes this news from the one above."""
    return {}


def _seats(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    sittings = Sitting.objects.current().filter(player__in=player_ids).order_by("pk")
    return sittings.values_list("player", "table", "table__name", "table__kind")
