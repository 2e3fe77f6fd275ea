"""The password reset link that staff hand out."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from casino.core.http.refusals import row_or_404
from casino.core.http.server.public_url import site_address
from casino.players.access import PlayerRequest, requires
from casino.players.models import Player
from casino.players.roles import Can

from .. import services


@requires(Can.MANAGE_PLAYERS)
@require_POST
def reset_link(request: PlayerRequest, player_id: int) -> HttpResponse:
    player = row_or_404(Player, player_id)
    path = services.password_reset_path(player=player, actor=request.user)
    return render(request, "players/reset_link.html", {"player": player, "site": site_address(request), "path": path})
