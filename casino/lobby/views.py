from django.http import HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from casino.core.http.pages import page_of
from casino.ledger.models import Line
from casino.players.access import PlayerRequest
from casino.players.models import Invitation, Player
from casino.players.roles import Can
from tables import selectors
from tables.forms import LobbyFilter
from tables.models import Table
from tables.schedule.selectors import coming_up
from tables.waitlist.selectors import places_of


def lobby(request: PlayerRequest) -> HttpResponse:
    form = LobbyFilter(request.GET)
    context = {
        "form": form,
        "page": page_of(request, selectors.lobby_tables(**form.terms())),
        "seats": selectors.seats_of(request.user.pk),
        "places": places_of(request.user.pk),
        "coming_up": coming_up(request.user.pk),
        "newcomer": SimpleLazyObject(lambda: _is_newcomer(request.user)),
        "steps": _first_steps(request.user) if request.user.can(Can.MANAGE_SETTINGS) else None,
    }
    return render(request, "tables/lobby.html", context)


def _is_newcomer(player: Player) -> bool:
    """They are offered practice before anything else."""
    return not player.is_staff and not player.sittings.in_earnest().exists()


def _first_steps(manager: Player) -> dict[str, bool] | None:
    """What a new room's manager has done so far, or None once it is everything."""
    done = {
        "opened": Table.objects.exclude(kind=Table.Kind.PRACTICE).exists(),
        "invited": Invitation.objects.exists() or Player.objects.filter(is_bot=False).exclude(pk=manager.pk).exists(),
        "sold": Line.objects.filter(account__code="cage").exists(),
    }
    return None if all(done.values()) else done
