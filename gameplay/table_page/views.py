from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from casino.core.db.prepared import Prepared
from casino.core.http.refusals import row_or_404
from casino.notifications.push.models import Subscription
from casino.players.access import PlayerRequest
from tables.models import Table

from .play_session import current_session


def table(request: PlayerRequest, table_id: int) -> HttpResponse:
    context = {
        "table": row_or_404(Table, table_id),
        "subscribed": Prepared(lambda pk: Subscription.objects.filter(player=pk), request.user.pk).exists(),
        "play_session": current_session(request.user.pk),
    }
    return render(request, "gameplay/table.html", context)


def own_play(request: PlayerRequest) -> JsonResponse:
    return JsonResponse({"session": current_session(request.user.pk)})
