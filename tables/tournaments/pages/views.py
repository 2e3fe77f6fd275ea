"""The pages that every player may open."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from casino.clock import room_time
from casino.core.http.forms import OnceForm, SearchForm
from casino.core.http.paging import PAGE_SIZE, page_of
from casino.players.access import PlayerRequest
from tables.tournaments.models import Chop, Tournament

from . import selectors
from .forms import PeriodForm, TournamentLobbyFilter
from .leaderboard import Leaderboard


def tournaments(request: PlayerRequest, over: bool = False) -> HttpResponse:
    form = SearchForm(request.GET)
    page = page_of(request, selectors.listing(request.user.pk, over=over, **form.terms()))
    return render(request, "tournaments/list.html", {"form": form, "page": page, "over": over})


def lobby(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """Once the tournament is over, this is its results page."""
    tournament = get_object_or_404(Tournament.objects.select_related("structure"), pk=tournament_id)
    form, own = TournamentLobbyFilter(request.GET), selectors.Participation(tournament, request.user.pk)
    terms = form.terms()
    context = {"tournament": tournament, "form": form, "own": own, "once": OnceForm(), "methods": Chop.ON_OFFER}
    context["page_size"] = PAGE_SIZE
    context["show"] = show = terms.pop("show", "players")
    if show == "players":
        context["page"] = page_of(request, selectors.standings(tournament, **terms))
    elif show == "tables":
        context["page"] = page_of(request, selectors.tables(tournament))
    return _render_with_time(request, "tournaments/lobby.html", context | _outcome(tournament))


def clock(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=tournament_id)
    template = "tournaments/clock_face.html" if request.htmx else "tournaments/clock.html"
    return _render_with_time(request, template, {"tournament": tournament} | _outcome(tournament))


def leaderboard(request: PlayerRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    page = page_of(request, Leaderboard(**form.span()))
    return render(request, "tournaments/leaderboard.html", {"form": form, "page": page})


def _outcome(tournament: Tournament) -> dict[str, Any]:
    if tournament.status != Tournament.Status.FINISHED:
        return {}
    chop = tournament.chops.filter(status=Chop.Status.AGREED).first()
    return {"podium": selectors.standings(tournament)[:3], "agreed_chop": chop}


def _render_with_time(request: PlayerRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Adds the room's time, for countdowns. A poll gets it in a header, so that an unchanged page stays the same."""
    page = render(request, template, context | {"room_time": _milliseconds()})
    return trigger_client_event(page, "roomtime", {"now": _milliseconds()})


def _milliseconds() -> int:
    return round(room_time.now().timestamp() * 1000)
