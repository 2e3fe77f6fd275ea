"""Identifies the player behind a WebSocket, and finds the sockets whose sign-in has since ended."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.crypto import constant_time_compare

from casino.core.db.prepared import Prepared
from casino.core.messaging.bus import bus

from .models import Player
from .session_store import SessionStore, stored

GROUP = "sign-ins"


class SignIn(NamedTuple):
    player_id: int
    session_key: str
    stamp: object  # the player's password hash and count of sign-outs, at the time


NOBODY = SignIn(0, "", None)


def identify(session_keys: Sequence[str]) -> list[SignIn]:
    """As `django.contrib.auth.get_user` would for each, in two queries: a dead server's players all come at once."""
    sessions = {key: SessionStore().decode(data) for key, data in stored(session_keys).items()}
    ids = {key: int(data[SESSION_KEY]) for key, data in sessions.items() if SESSION_KEY in data}
    players = {each.pk: each for each in Prepared(active, ids.values())}
    signed_in = {
        key: SignIn(player_id, key, (player.password, player.sign_outs))
        for key, player_id in ids.items()
        if (player := players.get(player_id)) and _still_holds(sessions[key].get(HASH_SESSION_KEY, ""), player)
    }
    return [signed_in.get(key, NOBODY) for key in session_keys]


def lapsed(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """The sign-ins that have ended. Only those whose data has changed get the slower, full check."""
    keys = stored({each.session_key for each in sign_ins})
    players = active({each.player_id for each in sign_ins}).values_list("pk", "password", "sign_outs")
    stamps = {pk: (password, sign_outs) for pk, password, sign_outs in players}
    changed = [each for each in sign_ins if each.session_key not in keys or stamps.get(each.player_id) != each.stamp]
    afresh = identify([each.session_key for each in changed])
    return {old for old, new in zip(changed, afresh, strict=True) if old.player_id != new.player_id}


def recheck_sockets(player_id: int) -> None:
    """Has every server close this player's lapsed sockets now, and not at its next round."""
    bus.publish_on_commit(GROUP, {"type": "recheck", "player": player_id})


@transaction.atomic
def end_all(player_id: int, but: SessionBase | None = None) -> None:
    """Signs the player out everywhere."""
    Player.objects.filter(pk=player_id).update(sign_outs=F("sign_outs") + 1)
    if but is not None:
        but[HASH_SESSION_KEY] = Player.objects.get(pk=player_id).get_session_auth_hash()
        but.save()
    recheck_sockets(player_id)


def _still_holds(auth_hash: str, player: Player) -> bool:
    valid = chain([player.get_session_auth_hash()], player.get_session_auth_fallback_hash())
    return any(constant_time_compare(auth_hash, each) for each in valid)


def active(player_ids: Collection[int]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=player_ids, status=Player.Status.ACTIVE)
