"""Who is behind a socket. It is identified once, when it opens, and must then learn that its sign-in has ended."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from casino.room.bus import bus

from .models import Player

GROUP = "sign-ins"


class SignIn(NamedTuple):
    player_id: int
    session_key: str
    stamp: object  # the player's password hash and count of sign-outs, at the time


NOBODY = SignIn(0, "", None)


def identify(session_keys: Sequence[str]) -> list[SignIn]:
    """As `django.contrib.auth.get_user` would for each, in two queries: a dead server's players all come at once."""
    keys = [key for key in session_keys if key.isascii() and key.isalnum()]  # a bad one must not fail the rest
    sessions = {each.pk: each.get_decoded() for each in _unexpired(keys)}
    ids = {key: int(data[SESSION_KEY]) for key, data in sessions.items() if SESSION_KEY in data}
    players = _active(ids.values()).in_bulk()
    signed_in = {
        key: SignIn(player_id, key, (player.password, player.sign_outs))
        for key, player_id in ids.items()
        if (player := players.get(player_id))
        and constant_time_compare(sessions[key].get(HASH_SESSION_KEY, ""), player.get_session_auth_hash())
    }
    return [signed_in.get(key, NOBODY) for key in session_keys]


def lapsed(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those that have ended. Only one about which something has changed is identified afresh, which costs more."""
    keys = set(_unexpired({each.session_key for each in sign_ins}).values_list("pk", flat=True))
    players = _active({each.player_id for each in sign_ins}).values_list("pk", "password", "sign_outs")
    stamps = {pk: (password, sign_outs) for pk, password, sign_outs in players}
    changed = [each for each in sign_ins if each.session_key not in keys or stamps.get(each.player_id) != each.stamp]
    afresh = identify([each.session_key for each in changed])
    return {old for old, new in zip(changed, afresh, strict=True) if old.player_id != new.player_id}


def recheck_sockets(player_id: int) -> None:
    """Has every server close this player's lapsed sockets now, and not at its next round."""
    transaction.on_commit(partial(bus.publish, GROUP, {"type": "recheck", "player": player_id}), robust=True)


@transaction.atomic
def end_all(player_id: int, but: SessionBase | None = None) -> None:
    """Signs the player out everywhere."""
    Player.objects.filter(pk=player_id).update(sign_outs=F("sign_outs") + 1)
    if but is not None:
        but[HASH_SESSION_KEY] = Player.objects.get(pk=player_id).get_session_auth_hash()
        but.save()
    recheck_sockets(player_id)


def _unexpired(keys: Collection[str]) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())


def _active(player_ids: Collection[int]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=player_ids, status=Player.Status.ACTIVE)
