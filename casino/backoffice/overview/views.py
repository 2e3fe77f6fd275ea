from django.http import HttpResponse
from django.shortcuts import render

from casino.players.access import PlayerRequest, requires
from casino.players.roles import Can


@requires(Can.READ_BOOKS)
def overview(request: PlayerRequest) -> HttpResponse:
    return render(request, "overview/overview.html")
