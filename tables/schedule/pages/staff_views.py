"""The planner: where staff publish games and change them."""

from contextlib import nullcontext

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.clock import room_time
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import UNCHANGED, report
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message, row_or_404
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from tables.attendance import views as attendance
from tables.tournaments.directing.notices import in_words
from tables.tournaments.pages.staff_views import settings_page

from .. import selectors
from ..models import ScheduledGame, SeatReservation, Series
from ..services import dates, reservations, series, tournaments
from ..services.edits import Changes, NeedsConsent, days_in_words
from .forms import MoveForm, SeriesForms


@requires(Can.RUN_SCHEDULE)
def planner(request: PlayerRequest) -> HttpResponse:
    return render(request, "schedule/planner.html", {"page": page_of(request, selectors.published())})


@requires(Can.RUN_SCHEDULE)
def series_page(request: PlayerRequest, series_id: int) -> HttpResponse:
    found, its_dates = selectors.with_dates(row_or_404(Series, series_id))
    planned = [game for game in its_dates if game.status == ScheduledGame.Status.PLANNED]
    entries = sum(game.tournament.entry_count for game in planned if game.tournament)
    sign_ups = entries + SeatReservation.objects.filter(game__in=planned).count()
    context = {"series": found, "games": its_dates, "sign_ups": sign_ups, "now": room_time.now()}
    return render(request, "schedule/series.html", context)


@requires(Can.RUN_SCHEDULE)
def publish(request: PlayerRequest, kind: Series.Kind) -> HttpResponse:
    form = SeriesForms(posted(request), kind)
    if form.is_valid():
        with refusal_as_form_error(form.when, form.what):
            published = series.publish(kind=kind, key=form.key, actor=request.user, **form.terms())
            report(
                request,
                not published.is_repeat,
                f"{published} is on the schedule.",
                f"{published} was already published.",
            )
            return redirect(published)
    return render(request, "schedule/edit.html", {"forms": form})


@requires(Can.RUN_SCHEDULE)
def edit(request: PlayerRequest, series_id: int) -> HttpResponse:
    with editing(request, Series, series_id):
        found, _ = selectors.with_dates(row_or_404(Series, series_id))
        form, question = SeriesForms(posted(request), Series.Kind(found.kind), found), None
        if form.is_valid():
            with refusal_as_form_error(form.when, form.what):
                try:
                    changes = series.change(
                        series_id=series_id, actor=request.user, **form.terms(), consent=form.consent
                    )
                    off = f"Called off: {days_in_words(changes.called_off, 3)}." if changes.called_off else ""
                    _report(request, changes, f"Saved. {off}".strip())
                    return redirect(found)
                except NeedsConsent as refusal:
                    question = refusal
    return render(request, "schedule/edit.html", {"forms": form, "series": found, "question": question})


@requires(Can.RUN_SCHEDULE)
@require_POST
def end(request: PlayerRequest, series_id: int) -> HttpResponse:
    found = row_or_404(Series, series_id)
    changes = series.end(series_id=series_id, actor=request.user)
    _report(request, changes, f"{found} is off the schedule.", f"{found} was already off the schedule.")
    return redirect("planner")


@requires(Can.RUN_SCHEDULE)
def move(request: PlayerRequest, game_id: int) -> HttpResponse:
    with editing(request, Series, _game(game_id).series_id):
        game = _game(game_id)
        start = game.starts_at.astimezone(game.series.zone)
        form = MoveForm(posted(request), initial={"day": start.date(), "starts": start.time()})
        if form.is_valid():
            with refusal_as_form_error(form):
                changes = dates.move(game_id=game_id, actor=request.user, **form.cleaned_data)
                when = in_words(_game(game_id).starts_at, game.series.zone)
                _report(request, changes, f"{game} has moved to {when}.", f"{game} is already on {when}. {UNCHANGED}")
                return redirect(game.series)
    return render(request, "schedule/move.html", {"form": form, "game": game})


@requires(Can.RUN_SCHEDULE)
@require_POST
def skip(request: PlayerRequest, game_id: int) -> HttpResponse:
    day = days_in_words([game := _game(game_id)])
    with refusal_as_message(request):
        changes = dates.skip(game_id=game_id, actor=request.user)
        _report(request, changes, f"{day} is skipped.", f"{day} was already off.")
    return redirect(game.series)


@requires(Can.RUN_SCHEDULE)
@require_POST
def restore(request: PlayerRequest, game_id: int) -> HttpResponse:
    day = days_in_words([game := _game(game_id)])
    with refusal_as_message(request):
        changes = dates.restore(game_id=game_id, actor=request.user)
        players = "Its reservations stand." if game.series.is_cash else "Its players must register again."
        done = f"{day} is back on. {players}" if changes.told else f"{day} is back on."
        _report(request, changes, done, f"{day} was already on.")
    return redirect(game.series)


@requires(Can.RUN_SCHEDULE)
@require_POST
def nudge(request: PlayerRequest, game_id: int) -> HttpResponse:
    return attendance.nudge(request, _game(game_id), lambda: reservations.nudge(game_id=game_id, actor=request.user))


@requires(Can.RUN_TOURNAMENTS)
def new_tournament(request: PlayerRequest) -> HttpResponse:
    """This and the next are here since tournaments cannot see series."""
    return settings_page(request, None, dates.create_tournament)


@requires(Can.RUN_TOURNAMENTS)
def edit_tournament(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    with dates.locked_with_series(tournament_id, request.user) if request.method == "POST" else nullcontext():
        return settings_page(request, tournament_id, dates.change_tournament)


@requires(Can.RUN_TOURNAMENTS)
@require_POST
def delete_structure(request: PlayerRequest, structure_id: int) -> HttpResponse:
    with refusal_as_message(request):
        deleted = tournaments.delete_structure(actor=request.user, structure_id=structure_id)
        report(request, deleted, "The structure is deleted.", "That structure was already deleted.")
    return redirect("structures")


def _game(game_id: int) -> ScheduledGame:
    game = row_or_404(ScheduledGame, game_id)
    game.follow_tournament()
    return game


def _report(request: PlayerRequest, changes: Changes, done: str, otherwise: str = UNCHANGED) -> None:
    report(request, changes.changed, " ".join([done, *changes.left_alone, changes.told_in_words]).strip(), otherwise)
