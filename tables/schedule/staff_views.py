"""The planner: where staff publish games and change them."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.clock import room_time
from casino.core.http.form_handling import posted
from casino.core.http.paging import page_of
from casino.core.http.refusals import refusal_as_form_error, refusal_as_message
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can

from . import dates, selectors, series, tournaments
from .forms import MoveForm, SeriesForms
from .games import sign_ups
from .models import ScheduledGame, Series


@requires(Can.RUN_SCHEDULE)
def planner(request: PlayerRequest) -> HttpResponse:
    return render(request, "schedule/planner.html", {"page": page_of(request, selectors.published())})


@requires(Can.RUN_SCHEDULE)
def series_page(request: PlayerRequest, series_id: int) -> HttpResponse:
    found = get_object_or_404(Series, pk=series_id)
    games = selectors.dates_of(found)
    for_play = [game for game in games if game.status == ScheduledGame.Status.PLANNED]
    context = {"series": found, "games": games, "sign_ups": sum(map(sign_ups, for_play))}
    return render(request, "schedule/series.html", context | {"now": room_time.now()})


@requires(Can.RUN_SCHEDULE)
def publish(request: PlayerRequest, kind: Series.Kind) -> HttpResponse:
    form = SeriesForms(posted(request), kind)
    if form.is_valid():
        with refusal_as_form_error(form.when, form.what):
            published = series.publish(kind=kind, key=form.key, actor=request.user, **form.terms())
            messages.success(request, f"{published} is on the schedule.")
            return redirect(published)
    return render(request, "schedule/edit.html", {"forms": form})


@requires(Can.RUN_SCHEDULE)
def edit(request: PlayerRequest, series_id: int) -> HttpResponse:
    found, question = get_object_or_404(Series, pk=series_id), None
    form = SeriesForms(posted(request), Series.Kind(found.kind), found)
    if form.is_valid():
        consent = "consent" in request.POST
        with refusal_as_form_error(form.when, form.what):
            try:
                series.change(series_id=series_id, actor=request.user, consent=consent, **form.terms())
                messages.success(request, "Saved. Players who signed up have been told of any change to their game.")
                return redirect(found)
            except series.NeedsConsent as refusal:
                question = str(refusal)
    context = {"forms": form, "series": found, "question": question}
    return render(request, "schedule/edit.html", context)


@requires(Can.RUN_SCHEDULE)
@require_POST
def end(request: PlayerRequest, series_id: int) -> HttpResponse:
    found = get_object_or_404(Series, pk=series_id)
    series.end(series_id=series_id, actor=request.user)
    messages.success(request, f"{found} is off the schedule, and its players have been told.")
    return redirect("planner")


@requires(Can.RUN_SCHEDULE)
def move(request: PlayerRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(ScheduledGame, pk=game_id)
    game.follow_tournament()
    start = game.starts_at.astimezone(game.series.zone)
    initial = {"day": start.date(), "starts": start.time()}
    form = MoveForm(posted(request), initial=initial)
    if form.is_valid():
        with refusal_as_form_error(form):
            dates.move(game_id=game_id, actor=request.user, **form.cleaned_data)
            messages.success(request, "That date is moved, and its players have been told.")
            return redirect(game.series)
    return render(request, "schedule/move.html", {"form": form, "game": game})


@requires(Can.RUN_SCHEDULE)
@require_POST
def skip(request: PlayerRequest, game_id: int) -> HttpResponse:
    return _act(request, dates.skip, game_id, "That date is skipped, and its players have been told.")


@requires(Can.RUN_SCHEDULE)
@require_POST
def restore(request: PlayerRequest, game_id: int) -> HttpResponse:
    return _act(request, dates.restore, game_id, "That date is back on. Its players must sign up again.")


@requires(Can.RUN_TOURNAMENTS)
@require_POST
def delete_structure(request: PlayerRequest, structure_id: int) -> HttpResponse:
    with refusal_as_message(request):
        tournaments.delete_structure(actor=request.user, structure_id=structure_id)
        messages.success(request, "The structure is deleted.")
    return redirect("structures")


def _act(request: PlayerRequest, service: Callable[..., None], game_id: int, done: str) -> HttpResponse:
    game = get_object_or_404(ScheduledGame, pk=game_id)
    with refusal_as_message(request):
        service(game_id=game_id, actor=request.user)
        messages.success(request, done)
    return redirect(game.series)
