from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.core.http.form_handling import refusal_told
from casino.players.access import PlayerRequest

from . import services


def offers(request: PlayerRequest) -> HttpResponse:
    return render(request, "waitlist/offers.html")


@require_POST
def leave(request: PlayerRequest, table_id: int) -> HttpResponse:
    with refusal_told(request):
        services.leave(table_id=table_id, player_id=request.user.pk)
    return redirect("lobby")
