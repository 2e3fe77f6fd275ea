"""A socket is authenticated once, when it opens. This is how it learns that its sign-in has ended."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from casino.room.bus import bus

from .models import Player

GROUP = "sign-ins"


class SignIn(NamedTuple):
    player_id: int
    session_key: str
    password_hash: str


def lapsed(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those whose session has ended, whose password has changed or whose player is no longer active."""
    sessions = Session.objects.filter(pk__in={each.session_key for each in sign_ins}, expire_date__gt=timezone.now())
    players = Player.objects.filter(pk__in={each.player_id for each in sign_ins}, status=Player.Status.ACTIVE)
    keys, hashes = set(sessions.values_list("pk", flat=True)), dict(players.values_list("pk", "password"))
    return {
        each for each in sign_ins if each.session_key not in keys or hashes.get(each.player_id) != each.password_hash
    }


def recheck_sockets(player_id: int) -> None:
    """Has every server close this player's lapsed sockets now, and not at its next round."""
    transaction.on_commit(partial(bus.publish, GROUP, {"type": "recheck", "player": player_id}), robust=True)


def end_all(player_id: int, but: str | None = None) -> None:
    """Signs the player out everywhere. Every session must be read for that, so it waits for the commit."""

    def end() -> None:
        sessions = Session.objects.exclude(pk=but).iterator()
        theirs = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(player_id)]
        Session.objects.filter(pk__in=theirs).delete()

    transaction.on_commit(end, robust=True)
    recheck_sockets(player_id)
