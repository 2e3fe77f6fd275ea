"""Who is opening a socket. Channels asks one at a time: too slow when a dead server's players all come at once."""

from typing import Any

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from casino.room.threads import Batcher

from .models import Player


def identify(session_keys: list[str]) -> list[Player | None]:
    """As `django.contrib.auth.get_user` would for each, in two queries."""
    keys = [key for key in session_keys if key.isascii() and key.isalnum()]  # a bad one must not fail the rest
    sessions = {
        each.pk: each.get_decoded() for each in Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    }
    ids = {key: int(data[SESSION_KEY]) for key, data in sessions.items() if SESSION_KEY in data}
    players = Player.objects.in_bulk(ids.values())
    signed_in = {
        key: player
        for key, player_id in ids.items()
        if (player := players.get(player_id))
        and player.is_active
        and constant_time_compare(sessions[key].get(HASH_SESSION_KEY, ""), player.get_session_auth_hash())
    }
    return [signed_in.get(key) for key in session_keys]


class Door:
    """ASGI middleware that sets `user`, inside Channels' session middleware."""

    def __init__(self, application: Any) -> None:
        self.application = application
        self._arrivals = Batcher(identify, most=100)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        player = await self._arrivals.submit(scope["session"].session_key or "")
        await self.application(scope | {"user": player or AnonymousUser()}, receive, send)
