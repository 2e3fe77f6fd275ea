"""What the floor's buttons do. Each goes back to the screen that it was pressed on."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from casino.backoffice.floor import clock_jump, drain, flags
from casino.backoffice.floor.forms import ActionForm
from casino.core.errors import Refused
from casino.core.http.form_handling import go_back
from casino.core.http.outcomes import UNCHANGED, report
from casino.core.http.refusals import refusal_as_message
from casino.ops.audit import background
from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can
from gameplay.chat import announcements
from gameplay.chat.services import set_floor_mute
from gameplay.runtime.voiding import void_hand
from tables import services
from tables.models import Table
from tables.selectors import tables
from tables.tournaments.services import controlling


class Order(NamedTuple):
    service: Callable[..., bool]
    done: str
    otherwise: str = UNCHANGED
    subject: str = ""  # the service's argument that takes the form's subject, if it has one


ROOM_ORDERS = {
    "drain": Order(drain.drain_room, "Dealing is stopping.", "The room has already been stopped for maintenance."),
    "undrain": Order(drain.undrain_room, "The room is back.", "The room is already running."),
    "mute": Order(
        partial(set_floor_mute, muted=True),
        "The player is muted at every table.",
        "The player is already muted.",
        "player_id",
    ),
    "unmute": Order(
        partial(set_floor_mute, muted=False), "The player can chat again.", "The player is not muted.", "player_id"
    ),
    "take-down": Order(
        announcements.take_down, "The announcement is down.", "That announcement is already down.", "message_id"
    ),
    "dismiss": Order(flags.dismiss, "The flag is dismissed.", "That flag has already been dismissed.", "flag_id"),
    "accept-time": Order(
        clock_jump.accept,
        "The room is moving to the server's time.",
        "The server's time has already been accepted.",
        "number",
    ),
}
TABLE_ORDERS = {
    "pause": Order(services.pause_table, "{} is paused. A hand in progress is played out.", "{} is already paused."),
    "resume": Order(services.resume_table, "{} has resumed.", "{} is not paused."),
    "close": Order(
        services.close_table,
        "{} is closed to new hands. Every stack goes back to its wallet.",
        "{} has already been closed.",
    ),
    "reopen": Order(services.reopen_table, "{} is open.", "{} is already open."),
    "thaw": Order(
        services.thaw_table,
        "{} is no longer frozen. It will freeze again if the check still fails.",
        "{} is not frozen.",
    ),
    "void": Order(void_hand, "The hand at {} is void, and its antes and bets are returned.", subject="number"),
    "remove": Order(
        services.remove_player,
        "The player leaves {} as soon as they are in no hand.",
        "That player has already been removed from {}.",
        "sitting_id",
    ),
}


@requires(Can.RUN_TABLES)
@require_POST
def room_action(request: PlayerRequest, action: str) -> HttpResponse:
    if action not in ROOM_ORDERS:
        raise Http404
    return _run_action(request, ROOM_ORDERS[action])


@requires(Can.RUN_TABLES)
@require_POST
def table_action(request: PlayerRequest, table_id: int, action: str) -> HttpResponse:
    table = get_object_or_404(tables(), pk=table_id)
    if action not in TABLE_ORDERS:
        raise Http404
    service, done, otherwise, subject = TABLE_ORDERS[action]
    if action == "remove" and table.kind == Table.Kind.TOURNAMENT:
        service, subject = partial(controlling.remove, tournament_id=table.in_tournament.tournament_id), "player_id"
    else:
        service = partial(service, table_id=table_id)
    return _run_action(request, Order(service, done.format(table), otherwise.format(table), subject))


@requires(Can.SEE_FLOOR)
@require_POST
def ask_for_audit(request: PlayerRequest) -> HttpResponse:
    asked = background.ask_for_audit(actor=request.user)
    report(request, asked, "The audit is about to start.", "An audit is already under way.")
    return redirect("floor_books")


def _run_action(request: PlayerRequest, order: Order) -> HttpResponse:
    form = ActionForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise Refused(f"Nothing was done. {next(iter(form.errors.values()))[0]}")
        if order.subject and not form.cleaned_data["subject"]:
            raise Refused("The form was incomplete. Reload the page.")
        named = {order.subject: form.cleaned_data["subject"]} if order.subject else {}
        changed = order.service(actor=request.user, why=form.cleaned_data["why"], **named)
        report(request, changed, order.done, order.otherwise)
    return go_back(request, "floor")
