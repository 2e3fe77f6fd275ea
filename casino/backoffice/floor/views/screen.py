"""The live screens: the room, and one table."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.backoffice.floor import drain, selectors
from casino.backoffice.floor.forms import FloorFilter
from casino.clock import outages
from casino.core.http.paging import page_of
from casino.live.feeds import Feed
from casino.live.standpoints import Standpoint
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.chat import selectors as chat
from gameplay.dealer.visibility import public_view
from gameplay.runtime.voiding import running_hand
from tables.models import Drain
from tables.selectors import tables

LINES = 30


def _room(request: HttpRequest, standpoint: Standpoint) -> dict[str, Any]:
    form, drained = FloorFilter(request.GET), Drain.objects.first()
    return {
        "form": form,
        "page": page_of(request, selectors.floor_tables(**form.terms())),
        "count": selectors.headcount(),
        "books": selectors.Books(),
        "clock_is_running": outages.is_running(outages.seconds_since_tick()),
        "tournaments": selectors.tournaments(),
        "queues": selectors.queues(standpoint.role),
        "announcements": chat.room_banners(),
        "chat_bans": chat.bans(),
        "drained": drained,
        "in_play": drain.tables_in_play() if drained else 0,
    }


def _table(request: HttpRequest, table_id: int) -> dict[str, Any]:
    """Of the hand, it shows only what any watcher sees."""
    table = get_object_or_404(selectors.monitored_tables(), pk=table_id)
    state, number = running_hand(table)
    sittings = selectors.sittings().filter(table=table)
    return {
        "table": table,
        "number": number,
        "hand": public_view(state)["hand"] if state and number and table.status != table.Status.FROZEN else None,
        "sittings": sittings,
        "seated_ids": [sitting.player_id for sitting in sittings],
        "spots": table.waitlist_spots.select_related("player"),
        "chat_messages": chat.latest_at(table_id).select_related("author__chat_ban")[:LINES],
        "announcements": chat.banners().filter(table=table),
    }


ROOM = Feed(
    "floor",
    "floor/floor_feed.html",
    _room,
    needs=(Can.SEE_FLOOR,),
    filters=("q", "show", "page"),
    by_role=True,
    by_news=("standpoint",),
    seconds=2,
)
TABLE = Feed("floor-table", "floor/table_feed.html", _table, needs=(Can.SEE_FLOOR,), by_role=True)


@requires(Can.SEE_FLOOR)
def floor(request: PlayerRequest) -> HttpResponse:
    return render(request, "floor/floor.html", {"form": FloorFilter(request.GET), "feed": ROOM.embed(request)})


@requires(Can.SEE_FLOOR)
def floor_table(request: PlayerRequest, table_id: int) -> HttpResponse:
    table = get_object_or_404(tables(), pk=table_id)
    return render(request, "floor/table.html", {"table": table, "feed": TABLE.embed(request, table_id)})
