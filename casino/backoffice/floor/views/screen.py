"""The live screens: the room, and one table."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.backoffice.floor import drain, selectors
from casino.backoffice.floor.forms import FloorFilter
from casino.clock import outages
from casino.core.http.paging import page_of
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.chat import selectors as chat
from gameplay.dealer.visibility import public_view
from gameplay.runtime.voiding import running_hand
from tables.models import Drain

LINES = 30


@requires(Can.SEE_FLOOR)
def floor(request: PlayerRequest) -> HttpResponse:
    form, drained = FloorFilter(request.GET), Drain.objects.first()
    context = {
        "form": form,
        "page": page_of(request, selectors.floor_tables(**form.terms())),
        "count": selectors.headcount(),
        "books": selectors.Books(),
        "clock_is_running": outages.is_running(outages.seconds_since_tick()),
        "tournaments": selectors.tournaments(),
        "queues": selectors.queues(request.user),
        "announcements": chat.room_banners(),
        "chat_bans": chat.bans(),
        "drained": drained,
        "in_play": drain.tables_in_play() if drained else 0,
    }
    return render(request, "floor/floor.html", context)


@requires(Can.SEE_FLOOR)
def floor_table(request: PlayerRequest, table_id: int) -> HttpResponse:
    """Of the hand, it shows only what any watcher sees."""
    table = get_object_or_404(selectors.monitored_tables(), pk=table_id)
    state, number = running_hand(table)
    sittings = selectors.sittings().filter(table=table)
    context = {
        "table": table,
        "number": number,
        "hand": public_view(state)["hand"] if state and number and table.status != table.Status.FROZEN else None,
        "sittings": sittings,
        "seated_ids": [sitting.player_id for sitting in sittings],
        "spots": table.waitlist_spots.select_related("player"),
        "chat_messages": chat.latest_at(table_id).select_related("author__chat_ban")[:LINES],
        "announcements": chat.banners().filter(table=table),
    }
    return render(request, "floor/table.html", context)
