"""The password reset link that staff hand out."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from casino.core.http.public_url import site_address
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from .. import services


@requires(Can.MANAGE_PLAYERS)
@require_POST
def reset_link(request: PlayerRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    path = services.password_reset_path(player=player, actor=request.user)
    return render(request, "players/reset_link.html", {"player": player, "site": site_address(request), "path": path})
