from collections import defaultdict
from collections.abc import Collection
from typing import Any

from casino.live import news
from casino.room.page_urls import TABLE_PAGE, address
from tables.models import Sitting, Table


@news.source("own_tables")
def own_tables(player_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    sittings, found = Sitting.objects.current().filter(player__in=player_ids).order_by("pk"), defaultdict(list)
    for player_id, pk, name, kind in sittings.values_list("player", "table", "table__name", "table__kind"):
        table = {"id": pk, "name": name, "url": address(TABLE_PAGE, pk), "practice": kind == Table.Kind.PRACTICE}
        found[player_id].append(table)
    return found


@news.source("turns", template="parts/turns.html")
def turns(player_ids: Collection[int]) -> dict[int, Any]:
    """Only a table's state knows whose turn it is, so the socket's process makes this news from the one above."""
    return {}
