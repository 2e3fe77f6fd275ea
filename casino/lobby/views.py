from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from casino.core.db.prepared import Prepared
from casino.core.http.paging import page_of
from casino.live.feeds import Feed
from casino.players.access import PlayerRequest
from casino.players.roles import Can
from tables.guests import GuestOf
from tables.schedule.selectors import coming_up

from . import selectors
from .first_steps import first_steps
from .forms import LobbyFilter


def _tables(request: HttpRequest, guest_of: GuestOf) -> dict[str, Any]:
    terms = LobbyFilter(request.GET).terms()
    page = page_of(request, Prepared(selectors.lobby_tables, guest_of=guest_of, **terms))
    return {"page": page, "filtered": bool(terms)}


def _coming_up(request: HttpRequest, guest_of: GuestOf) -> dict[str, Any]:
    return {"listings": coming_up(guest_of)}


TABLES = Feed("lobby", "lobby/tables.html", _tables, by_role=True, by_zone=False, by_news=("guest_of",))
COMING_UP = Feed("coming-up", "lobby/coming_up.html", _coming_up, by_news=("guest_of",), seconds=2)


def lobby(request: PlayerRequest) -> HttpResponse:
    form = LobbyFilter(request.GET)
    page = request.GET.get("page", "")[:6]
    context = {
        "form": form,
        "tables": TABLES.embed(request, **form.terms(), page=page != "1" and page),
        "coming_up": COMING_UP.embed(request),
        "any_open": Prepared(lambda: selectors.lobby_tables().prefetch_related(None).values("pk")).exists,
        "newcomer": SimpleLazyObject(lambda: selectors.is_newcomer(request.user)),
        "steps": first_steps(request.user) if request.user.can(Can.MANAGE_SETTINGS) else None,
    }
    return render(request, "lobby/lobby.html", context)
