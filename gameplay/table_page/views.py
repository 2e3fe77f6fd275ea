from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render

from casino.players.access import PlayerRequest
from tables.models import Table

from .play_session import current_session


def table(request: HttpRequest, table_id: int) -> HttpResponse:
    return render(request, "gameplay/table.html", {"table": get_object_or_404(Table, pk=table_id)})


def own_play(request: PlayerRequest) -> JsonResponse:
    return JsonResponse({"session": current_session(request.user.pk)})
