from django.http import HttpResponse
from django.shortcuts import render

from casino.ledger.selectors import recent_sales
from casino.players.access import PlayerRequest
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from casino.room.pages import page_of

from . import selectors
from .forms import LobbyFilter
from .models import Table
from .schedule.selectors import coming_up
from .waitlist.selectors import places_of


def lobby(request: PlayerRequest) -> HttpResponse:
    form = LobbyFilter(request.GET)
    context = {
        "form": form,
        "page": page_of(request, selectors.lobby_tables(**form.terms())),
        "seats": selectors.seats_of(request.user.pk),
        "places": places_of(request.user.pk),
        "coming_up": coming_up(request.user.pk),
        "steps": _first_steps(request.user) if request.user.can(Can.MANAGE_SETTINGS) else None,
    }
    return render(request, "tables/lobby.html", context)


def _first_steps(manager: Player) -> dict[str, bool] | None:
    """What a new room's manager has done so far, or None once it is everything."""
    done = {
        "opened": Table.objects.exists(),
        "invited": Invitation.objects.exists() or Player.objects.exclude(pk=manager.pk).exists(),
        "sold": recent_sales(1).exists(),
    }
    return None if all(done.values()) else done
