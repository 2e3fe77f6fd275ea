from collections.abc import Callable
from contextlib import nullcontext

from django.contrib.auth.middleware import get_user
from django.http import HttpRequest, HttpResponse

from casino.clock import room_time
from casino.core.db.frozen.fields_v1 import time_zones
from casino.core.formats import locales
from casino.room.models import room_read_once
from casino.room.readers import as_read_by

from .hashed import networks
from .models import Player


def browser_zone(request: HttpRequest) -> str:
    """As forms.js reports it. Empty if it is not known."""
    zone = request.COOKIES.get("time_zone", "")
    return zone if zone in time_zones() else ""


def visits(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Shows each player their own time and formats, and notes the network that they came from."""

    def answer(request: HttpRequest) -> HttpResponse:
        with room_read_once() if request.method == "GET" else nullcontext():
            return visit(request)

    def visit(request: HttpRequest) -> HttpResponse:
        player = request.user = get_user(request)  # a lazy one is slow to look into
        if not isinstance(player, Player):
            with as_read_by(None, locales.of_browser(request)):
                return get_response(request)
        if not player.locale and (locale := locales.of_browser(request)):
            player.locale = locale
            player.save(update_fields=["locale"])
        if not player.time_zone and (zone := browser_zone(request)):
            player.time_zone = zone
            player.save(update_fields=["time_zone"])
        digest = networks.digest(request.META.get("REMOTE_ADDR", ""))
        seen = f"{room_time.now().date()} {digest[:4]}"  # too short to identify the address from a session
        if digest and request.session.get("seen") != seen:
            networks.note(player.pk, digest)
            request.session["seen"] = seen
        with as_read_by(player.time_zone, player.locale):
            return get_response(request)

    return answer
