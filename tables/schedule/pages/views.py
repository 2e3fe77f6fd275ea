"""The players' pages."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from casino.clock import room_time
from casino.core.http.downloads import attachment
from casino.core.http.forms import OnceForm
from casino.core.http.refusals import row_or_404
from casino.core.http.server.public_url import site_address
from casino.live.feeds import Feed
from casino.players.access import PlayerRequest
from tables.attendance import views as attendance
from tables.attendance.selectors import Attendance
from tables.guests import GuestOf
from tables.models import Table

from .. import selectors
from ..models import ScheduledGame
from ..services import reservations
from ..services.games import REGISTRATION
from . import ical
from .forms import WeekFilter

FEED_REMEMBERS = timedelta(days=30)


def _week(request: HttpRequest, dropped_games: tuple[int, ...], guest_of: GuestOf) -> dict[str, Any]:
    form, today = WeekFilter(request.GET), room_time.today()
    first = today + timedelta(weeks=form.terms().get("week", 0))
    return {"form": form, "days": selectors.week(first, dropped_games, guest_of), "today": today}


def _game(request: HttpRequest, game_id: int, reservation: str) -> dict[str, Any]:
    found = get_object_or_404(selectors.games(0), pk=game_id, series__kind="cash")
    players = [each.player for each in found.reservations.select_related("player")]
    table = next(iter(found.open_tables), None) or Table(**found.series.setup)  # type: ignore[attr-defined]
    seats = [*players, *[None] * (table.seats - len(players))]
    return {
        "game": found,
        "table": table,
        "players": seats,
        "reservation": reservation,
        "attendance": Attendance(found),
    }


WEEK = Feed(
    "week",
    "schedule/week.html",
    _week,
    filters=("week",),
    by_role=True,
    by_news=("dropped_games", "guest_of"),
    seconds=2,
)
GAME = Feed(
    "game", "schedule/game_feed.html", _game, by_role=True, by_news=("reservation",), only_if="sees_game", seconds=2
)


def schedule(request: PlayerRequest) -> HttpResponse:
    number = WeekFilter(request.GET).terms().get("week", 0)
    first = room_time.today() + timedelta(weeks=number)
    context = {
        "week": {"number": number, "first": first, "last": first + timedelta(days=6), "most": WeekFilter.LAST},
        "feed": WEEK.embed(request),
        "once": OnceForm(),
        "site": site_address(request),
        "calendar": reverse("calendar_feed", args=[ical.feed_key(request.user)]),
    }
    return render(request, "schedule/schedule.html", context)


def game(request: PlayerRequest, game_id: int) -> HttpResponse:
    found = get_object_or_404(selectors.games(request.user.pk), pk=game_id)
    if found.tournament:
        return redirect(found.tournament)
    if not found.series.is_cash:
        return render(
            request, "schedule/future_tournament.html", {"game": found, "opens_at": found.starts_at - REGISTRATION}
        )
    return render(request, "schedule/game.html", {"game": found, "feed": GAME.embed(request, game_id)})


@require_POST
def answer(request: PlayerRequest, game_id: int, action: str) -> HttpResponse:
    return attendance.answer(
        request,
        row_or_404(ScheduledGame, game_id),
        action,
        lambda choice: reservations.answer(game_id=game_id, player_id=request.user.pk, choice=choice),
        joined="Your seat is reserved. You buy in when the table opens.",
        left="Your reservation is canceled.",
    )


def game_calendar(request: PlayerRequest, game_id: int) -> HttpResponse:
    found = get_object_or_404(selectors.games(request.user.pk), pk=game_id, series__kind="cash")
    return _calendar(request, [found], str(found))


def tournament_calendar(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    found = get_object_or_404(selectors.tournaments(request.user.pk), pk=tournament_id)
    return _calendar(request, [found], str(found))


@login_not_required
def feed(request: HttpRequest, feed_key: str) -> HttpResponse:
    if not (player := ical.feed_owner(feed_key)):
        raise Http404
    return _calendar(request, selectors.signed_up(player.pk, room_time.now() - FEED_REMEMBERS), "my games")


def _calendar(request: HttpRequest, listings: Iterable[selectors.Listing], name: str) -> HttpResponse:
    headers = attachment(f"{slugify(name) or 'game'}.ics")
    return HttpResponse(ical.calendar(listings, site_address(request)), "text/calendar; charset=utf-8", headers=headers)
