from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from casino.core.db.prepared import Prepared
from casino.live import news
from casino.room.page_urls import TABLE_PAGE, address
from tables import guests

from .models import Tournament, TournamentEntry
from .pages import participation

news.source("participation", default=None, has_subject=True)(participation.at_tables)
news.source("own_entry", default=None, template="tournaments/own_part.html", has_subject=True)(participation.in_lobby)


def _seated(player_ids: Collection[int]) -> QuerySet[Any, Any]:
    entries = TournamentEntry.objects.filter(
        player__in=player_ids, status__in=TournamentEntry.LIVE, place=None, removed=False, sitting__isnull=False
    )
    return entries.order_by("pk").values_list("player", "pk", "tournament", "tournament__name", "sitting__table")


@news.source("tournament_seats")
def seats(player_ids: Collection[int]) -> dict[int, list[dict[str, Any]]]:
    rows = Prepared(_seated, player_ids)
    lobbies = {pk: Tournament(pk=pk).get_absolute_url() for pk in {row[2] for row in rows}}
    found = defaultdict(list)
    for player_id, entry_id, tournament_id, name, table_id in rows:
        table = address(TABLE_PAGE, table_id)
        found[player_id].append({"entry": entry_id, "name": name, "lobby": lobbies[tournament_id], "table": table})
    return found


@news.source("sees_tournament", default=False, has_subject=True)
def sees_tournament(player_ids: Collection[int], tournament_id: int) -> dict[int, bool]:
    lists = Prepared(lambda pk: Tournament.objects.filter(pk=pk).values_list("guest_list", flat=True), tournament_id)
    return {pk: True for list_id in lists for pk in guests.admitted(list_id, player_ids)}
