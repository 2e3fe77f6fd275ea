"""The pages that every player may open."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.core.http.forms import OnceForm, SearchForm
from casino.core.http.paging import PAGE_SIZE, page_in_one_pass, page_of
from casino.core.http.refusals import row_or_404
from casino.live import news
from casino.live.feeds import Feed
from casino.players.access import PlayerRequest
from tables.attendance.selectors import Attendance
from tables.guests import GuestOf
from tables.tournaments.models import Chop, Tournament

from . import selectors
from .forms import PeriodForm, TournamentLobbyFilter
from .leaderboard import Leaderboard
from .participation import Contest


def _listing(request: HttpRequest, *, over: bool, guest_of: GuestOf) -> dict[str, Any]:
    form = SearchForm(request.GET)
    return {
        "form": form,
        "page": page_of(request, Prepared(selectors.listing, over=over, guest_of=guest_of, **form.terms())),
        "over": over,
    }


def _overview(request: HttpRequest, tournament_id: int) -> dict[str, Any]:
    tournament = get_object_or_404(
        Tournament.objects.select_related("structure", "season", "final_of"), pk=tournament_id
    )
    if tournament.status != Tournament.Status.FINISHED:
        return {"tournament": tournament}
    chop = tournament.chops.filter(status=Chop.Status.AGREED).first()
    return {"tournament": tournament, "podium": selectors.standings(tournament)[:3], "agreed_chop": chop}


def _attendance(request: HttpRequest, tournament_id: int) -> dict[str, Any]:
    tournament = row_or_404(Tournament, tournament_id)
    return {"attendance": None if tournament.why_no_answers else Attendance(tournament)}


def _section(request: HttpRequest, tournament_id: int) -> dict[str, Any]:
    tournament, form = row_or_404(Tournament, tournament_id), TournamentLobbyFilter(request.GET)
    terms = form.terms()
    show = terms.pop("show", "players")
    context = {"tournament": tournament, "form": form, "contest": Contest(tournament), "show": show}
    if show == "players":
        context["page"] = page_of(request, selectors.standings(tournament, **terms))
    elif show == "tables":
        context["page"] = page_of(request, selectors.tables(tournament))
    return context


def _shared_clock(request: HttpRequest, tournament_id: int) -> dict[str, Any]:
    get_object_or_404(Tournament.objects.only("pk"), pk=tournament_id, clock_token=request.GET["token"])
    return _overview(request, tournament_id)


listing_feed = partial(Feed, template="tournaments/list_feed.html", filters=("q", "page"), by_news=("guest_of",))
CURRENT = listing_feed("tournaments", context=partial(_listing, over=False), seconds=2)
RESULTS = listing_feed("results", context=partial(_listing, over=True), seconds=5)

own_feed = partial(Feed, only_if="sees_tournament")
OVERVIEW = own_feed("tournament", "tournaments/overview.html", _overview, by_role=True)
DETAILS = own_feed("tournament-details", "tournaments/terms.html", _overview, seconds=5)
SECTION = own_feed(
    "tournament-section", "tournaments/sections.html", _section, filters=("show", "q", "page"), by_zone=False, seconds=2
)
ATTENDANCE = own_feed("tournament-attendance", "tournaments/attendance.html", _attendance, by_role=True, seconds=2)
CLOCK = own_feed("tournament-clock", "tournaments/clock_face.html", _overview)
SHARED_CLOCK = Feed("shared-clock", "tournaments/clock_face.html", _shared_clock, public=True)


def tournaments(request: PlayerRequest, over: bool = False) -> HttpResponse:
    context = {"form": SearchForm(request.GET), "over": over, "feed": (RESULTS if over else CURRENT).embed(request)}
    return render(request, "tournaments/list.html", context)


def lobby(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """Once the tournament is over, this is its results page. A change of section renders only that part."""
    context = {
        "tournament": row_or_404(Tournament, tournament_id),
        "form": TournamentLobbyFilter(request.GET),
        "once": OnceForm(),
        "page_size": PAGE_SIZE,
        "overview": partial(OVERVIEW.embed, request, tournament_id),
        "details": partial(DETAILS.embed, request, tournament_id),
        "attendance": partial(ATTENDANCE.embed, request, tournament_id),
        "sections": SECTION.embed(request, tournament_id),
        "own_entry": partial(news.find(f"own_entry:{tournament_id}").of_reader, request),
        "room_time": _milliseconds,
    }
    return render(request, "tournaments/lobby.html", context)


def clock(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    tournament = row_or_404(Tournament, tournament_id)
    context = {"tournament": tournament, "feed": CLOCK.embed(request, tournament_id), "room_time": _milliseconds}
    return render(request, "tournaments/clock.html", context)


@login_not_required
def shared_clock(request: HttpRequest, clock_token: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, clock_token=clock_token)
    feed = SHARED_CLOCK.embed(request, tournament.pk, token=clock_token)
    context = {"tournament": tournament, "feed": feed, "room_time": _milliseconds, "is_shared": True}
    return render(request, "tournaments/clock.html", context)


def leaderboard(request: PlayerRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    board = Leaderboard(**form.span())
    page = page_in_one_pass(request, board.ranking())
    page.object_list = board.in_full(page)
    return render(request, "tournaments/leaderboard.html", {"form": form, "page": page})


def _milliseconds() -> int:
    return round(room_time.now().timestamp() * 1000)
