from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from casino.core.http.outcomes import report
from casino.core.http.refusals import refusal_as_message
from casino.players.access import PlayerRequest

from . import services


@require_POST
def leave(request: PlayerRequest, table_id: int) -> HttpResponse:
    with refusal_as_message(request):
        left = services.leave(table_id=table_id, player_id=request.user.pk)
        report(request, left, "You are no longer waiting for that table.", "You were not waiting for that table.")
    return redirect("lobby")
