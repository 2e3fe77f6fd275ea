from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from casino.players.access import PlayerRequest
from tables.models import Table

from .play_session import current_session


def table(request: PlayerRequest, table_id: int) -> HttpResponse:
    context = {
        "table": get_object_or_404(Table, pk=table_id),
        "subscribed": request.user.push_subscriptions.exists(),
        "play_session": current_session(request.user.pk),
    }
    return render(request, "gameplay/table.html", context)


def own_play(request: PlayerRequest) -> JsonResponse:
    return JsonResponse({"session": current_session(request.user.pk)})
