"""Every address that names a private game is not found by those who may not see it."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest
from django.utils.deprecation import MiddlewareMixin

from gameplay.models import HandPlayer
from tables import guests
from tables.guest_lists.selectors import lists_guarding


class PrivateGamesMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, parameters: Mapping[str, Any]) -> None:
        if not (lists := lists_guarding(parameters)):
            return
        player_id = request.user.pk or 0
        if not all(guests.admitted(pk, [player_id]) for pk in lists):
            hand = {"table": parameters.get("table_id"), "hand__number": parameters.get("number", 0)}
            if not HandPlayer.objects.filter(player=player_id, **hand).exists():  # a former guest keeps their own hands
                raise Http404
