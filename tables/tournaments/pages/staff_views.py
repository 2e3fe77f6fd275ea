from collections.abc import Callable
from typing import Any

from django.forms import Form
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.clock import room_time
from casino.core.http.edit_forms import editing
from casino.core.http.form_handling import posted
from casino.core.http.outcomes import Outcome, report
from casino.core.http.refusals import refusal_as_form_error, row_or_404
from casino.core.http.server.public_url import site_address
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.engine import FIXED_LIMIT, LIMITS, NO_LIMIT
from tables.attendance import views as attendance
from tables.tournaments.books.offers import Offer
from tables.tournaments.models import MAX_ENTRIES, Purchase, Structure, Tournament
from tables.tournaments.rules import levels
from tables.tournaments.services import answering, controlling, managing, registering

from . import selectors
from .forms import (
    CancelForm,
    ClockForm,
    ReasonForm,
    RegistrationForm,
    RemovalForm,
    TournamentForm,
    TournamentSettingsForm,
)
from .structure_forms import StructureForm

CONTROLS: dict[str, type[Form]] = {
    "pause": ReasonForm,
    "resume": ReasonForm,
    "clock": ClockForm,
    "remove": RemovalForm,
    "cancel": CancelForm,
}
CONTROLS |= {"register": RegistrationForm, "unregister": RemovalForm}
SAMPLE_FIELDS = [8, 24, 100]
SAMPLE_STACK = Tournament._meta.get_field("starting_stack").default


def settings_page(request: PlayerRequest, tournament_id: int | None, save: Callable[..., Tournament]) -> HttpResponse:
    with editing(request, Tournament, tournament_id):
        tournament = None if tournament_id is None else row_or_404(Tournament, tournament_id)
        form = TournamentForm(posted(request), tournament)
        if form.is_valid():
            with refusal_as_form_error(form):
                which = {"tournament_id": tournament.pk} if tournament else {}
                saved = save(actor=request.user, **which, **form.cleaned_data)
                report(
                    request, not saved.is_repeat, f"{saved} is {'saved' if tournament else 'open for registration'}."
                )
                return redirect(saved)
    return render(request, "tournaments/settings.html", {"form": form, "tournament": tournament})


@requires(Can.RUN_TOURNAMENTS)
def controls(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    """One page with a form for each control. The button that was pressed names it."""
    with editing(request, Tournament, tournament_id):
        tournament = row_or_404(Tournament, tournament_id)
        action, now = request.POST.get("action", ""), _clock_now(tournament)
        panels = {
            name: form_class(request.POST if name == action else None, initial=now, auto_id=f"{name}_%s")
            for name, form_class in CONTROLS.items()
        }
        if (form := panels.get(action)) and form.is_valid():
            with refusal_as_form_error(form):
                report(request, *_control(request, tournament, action, form.cleaned_data))
                return redirect(request.path if action == "register" else tournament)
    context = {"tournament": tournament, "forms": panels, "tried": form, "names": selectors.entrant_names(tournament)}
    context["canceling_terms"] = managing.canceling_terms(tournament)
    context |= {"offer": Offer.of(tournament, Purchase.Kind.ENTRY), "site": site_address(request)}
    context["members"] = selectors.names_to_register(tournament)
    return render(request, "tournaments/controls.html", context)


@requires(Can.RUN_TOURNAMENTS)
@require_POST
def share_clock(request: PlayerRequest, tournament_id: int, action: str) -> HttpResponse:
    get_object_or_404(Tournament.objects.only("pk"), pk=tournament_id)
    if action not in ("share", "revoke"):
        raise Http404
    changed = managing.share_clock(actor=request.user, tournament_id=tournament_id, wanted=action == "share")
    report(request, changed, "The clock has a link." if action == "share" else "The clock's link is revoked.")
    return redirect(reverse("tournament_controls", args=[tournament_id], fragment="tv"))


@requires(Can.RUN_SCHEDULE)
@require_POST
def nudge(request: PlayerRequest, tournament_id: int) -> HttpResponse:
    tournament = row_or_404(Tournament, tournament_id)
    return attendance.nudge(
        request, tournament, lambda: answering.nudge(tournament_id=tournament_id, actor=request.user)
    )


def _clock_now(tournament: Tournament) -> dict[str, Any]:
    ends = tournament.clock_ends
    left = max(round(ends - room_time.now().timestamp() if ends else tournament.seconds_left), 1)
    return {"level": tournament.level, "seconds_left": f"{left // 60}:{left % 60:02}", "on_break": tournament.on_break}


def _control(request: PlayerRequest, tournament: Tournament, action: str, typed: dict[str, Any]) -> Outcome:
    order: dict[str, Any] = {"actor": request.user, "tournament_id": tournament.pk, "why": typed.pop("why")}
    match action:
        case "pause":
            done = "The clock has stopped. Hands in progress are played out."
            return Outcome(controlling.pause(**order), done, f"{tournament} is already paused.")
        case "resume":
            done = (
                "Play has resumed."
                if tournament.status in Tournament.UNDER_WAY
                else f"{tournament} is no longer stopped."
            )
            return Outcome(controlling.resume(**order), done, f"{tournament} is already running.")
        case "clock":
            return Outcome(
                controlling.adjust_clock(**order, **typed), "The clock is set.", "The clock already shows that."
            )
        case "register":
            done = f"{typed['player']} is registered, and has been told."
            return Outcome(registering.register(**order, **typed), done, f"{typed['player']} is already registered.")
        case "unregister":
            done = f"{typed['player']} is unregistered and refunded, and has been told."
            return Outcome(registering.unregister(**order, **typed), done, f"{typed['player']} is not registered.")
        case "remove":
            player = typed["player"]
            return Outcome(
                controlling.remove(**order, player_id=player.pk),
                f"{player} is removed.",
                f"{player} has already been removed.",
            )
    done = f"{tournament} is canceled. What its players are owed is on its way to their wallets."
    return Outcome(managing.cancel(**order, **typed), done, f"{tournament} has already been canceled.")


@requires(Can.RUN_TOURNAMENTS)
def structures(request: PlayerRequest) -> HttpResponse:
    rows = [(each, _estimates(each.levels, SAMPLE_STACK, SAMPLE_FIELDS)) for each in Structure.objects.order_by("name")]
    return render(request, "tournaments/structures.html", {"rows": rows, "stack": SAMPLE_STACK})


@requires(Can.RUN_TOURNAMENTS)
def structure(request: PlayerRequest, structure_id: int | None = None, copy: bool = False) -> HttpResponse:
    with editing(request, Structure, structure_id):
        source = None if structure_id is None else row_or_404(Structure, structure_id)
        edited = None if copy else source
        saving = edited.pk if edited else None
        typed = posted(request)
        form = StructureForm(typed, edited.name if edited else "", source.levels if source else None)
        if form.is_valid():
            with refusal_as_form_error(form):
                saved = managing.save_structure(actor=request.user, structure_id=saving, **form.cleaned_data)
                report(
                    request,
                    not saved.is_repeat,
                    f"{saved} is saved. Tournaments that are already published keep their levels.",
                )
                return redirect("structures")
    return render(request, "tournaments/structure.html", {"form": form, "structure": edited})


@requires(Can.RUN_TOURNAMENTS, Can.RUN_SCHEDULE)
@require_POST
def estimate(request: PlayerRequest) -> HttpResponse:
    """The length of play under a tournament's or a structure's form, as it has been typed so far."""
    stack, fields = SAMPLE_STACK, SAMPLE_FIELDS
    if "structure" in request.POST:
        form = TournamentSettingsForm(request.POST, {})
        form.is_valid()
        chosen, stack, most = map(form.cleaned_data.get, ["structure", "starting_stack", "max_entries"])
        limit = LIMITS.get(form.cleaned_data.get("limit", ""), NO_LIMIT)
        rows = [each.at(limit) for each in chosen.levels] if chosen and stack and most and most <= MAX_ENTRIES else []
        fields = [*[size for size in SAMPLE_FIELDS if size < (most or 0)][:2], most or 0]
    else:
        rows = StructureForm(request.POST).levels()
    context = {"estimates": _estimates(rows, stack, fields) if rows else {}, "stack": stack}
    return render(request, "tournaments/estimate.html", context)


def _estimates(rows: list[levels.Level], stack: int, fields: list[int]) -> dict[int, int]:
    """Levels that name a big bet are taken to be for fixed limit."""
    rows = [each.at(FIXED_LIMIT) for each in rows] if any(each.big_bet for each in rows) else rows
    return {size: levels.estimate_seconds(rows, starting_stack=stack, entries=size) for size in fields}
