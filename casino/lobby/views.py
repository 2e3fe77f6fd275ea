from django.http import HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from casino.core.http.paging import page_of
from casino.players.access import PlayerRequest
from casino.players.roles import Can
from tables.schedule.selectors import coming_up
from tables.selectors import seats_of
from tables.waitlist.selectors import spots_of

from . import selectors
from .forms import LobbyFilter


def lobby(request: PlayerRequest) -> HttpResponse:
    form = LobbyFilter(request.GET)
    context = {
        "form": form,
        "page": page_of(request, selectors.lobby_tables(**form.terms())),
        "seats": seats_of(request.user.pk),
        "spots": spots_of(request.user.pk),
        "coming_up": coming_up(request.user.pk),
        "newcomer": SimpleLazyObject(lambda: selectors.is_newcomer(request.user)),
        "steps": selectors.first_steps(request.user) if request.user.can(Can.MANAGE_SETTINGS) else None,
    }
    return render(request, "lobby/lobby.html", context)


def seat_offers(request: PlayerRequest) -> HttpResponse:
    """What every page asks for while its reader waits for a seat."""
    return render(request, "parts/seat_offers.html")
