"""What the floor's buttons do. Each goes back to the screen that it was pressed on."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from casino.backoffice.floor import clock_jump, drain, flags
from casino.backoffice.floor.forms import ActionForm
from casino.core.errors import Refused
from casino.core.http.form_handling import go_back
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
from tables.tournaments.services import managing as tournaments

# Each action's service, the argument that takes the form's subject if it has one, and what to say afterward.
Order = tuple[Callable[..., None], str, str]

ROOM_ORDERS: dict[str, Order] = {
    "drain": (drain.drain_room, "", "The room is draining."),
    "undrain": (drain.undrain_room, "", "The room is back."),
    "mute": (partial(set_floor_mute, muted=True), "player_id", "The player is muted at every table."),
    "unmute": (partial(set_floor_mute, muted=False), "player_id", "The player can chat again."),
    "take-down": (announcements.take_down, "message_id", "The announcement is down."),
    "dismiss": (flags.dismiss, "flag_id", "The flag is dismissed."),
    "accept-time": (clock_jump.accept, "number", "The room is moving to the server's time."),
}
TABLE_ORDERS: dict[str, Order] = {
    "pause": (services.pause_table, "", "{} is paused. A hand in progress is played out."),
    "resume": (services.resume_table, "", "{} has resumed."),
    "close": (services.close_table, "", "{} is closed to new hands. Every stack goes back to its wallet."),
    "reopen": (services.reopen_table, "", "{} is open."),
    "thaw": (services.thaw_table, "", "{} has resumed. It will freeze again if the check still fails."),
    "void": (void_hand, "number", "The hand at {} is void, and its antes and bets are returned."),
    "remove": (services.remove_player, "sitting_id", "The player leaves {} as soon as they are in no hand."),
}


@requires(Can.RUN_TABLES)
@require_POST
def room_action(request: PlayerRequest, action: str) -> HttpResponse:
    if action not in ROOM_ORDERS:
        raise Http404
    return _run_action(request, *ROOM_ORDERS[action])


@requires(Can.RUN_TABLES)
@require_POST
def table_action(request: PlayerRequest, table_id: int, action: str) -> HttpResponse:
    table = get_object_or_404(tables(), pk=table_id)
    if action not in TABLE_ORDERS:
        raise Http404
    service, subject, outcome = TABLE_ORDERS[action]
    if action == "remove" and table.kind == Table.Kind.TOURNAMENT:
        service, subject = partial(tournaments.remove, tournament_id=table.in_tournament.tournament_id), "player_id"
    else:
        service = partial(service, table_id=table_id)
    return _run_action(request, service, subject, outcome.format(table))


@requires(Can.SEE_FLOOR)
@require_POST
def ask_for_audit(request: PlayerRequest) -> HttpResponse:
    background.ask_for_audit(actor=request.user)
    return redirect("floor_books")


def _run_action(request: PlayerRequest, service: Callable[..., None], subject: str, outcome: str) -> HttpResponse:
    form = ActionForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise Refused(f"Nothing was done. {next(iter(form.errors.values()))[0]}")
        if subject and not form.cleaned_data["subject"]:
            raise Refused("The form was incomplete. Reload the page.")
        named = {subject: form.cleaned_data["subject"]} if subject else {}
        service(actor=request.user, why=form.cleaned_data["why"], **named)
        messages.success(request, outcome)
    return go_back(request, "floor")
