"""Talking at a table, and muting. None of it touches the table's row."""

from datetime import timedelta

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.membership.administration import locked
from casino.notifications.outbox import notify
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from tables.models import Sitting

from . import messages
from .models import ChatBan, Message, Mute

MAX_MESSAGES, WITHIN = 5, timedelta(seconds=15)  # for one player, at all their tables together
KEPT = timedelta(days=7)


@transaction.atomic
def say(*, table_id: int, player_id: int, text: str, key: str) -> None:
    """Only seated players may talk, so that no spectator can advise one."""
    text, key = messages.clean_text(text), f"{player_id}:{table_id}:{key}"
    player = locked(player_id)
    if Message.objects.filter(key=key).exists():
        return
    if ChatBan.objects.filter(player=player).exists():
        raise Refused("The floor has muted you.")
    if not Sitting.objects.current().filter(table_id=table_id, player=player).exists():
        raise Refused("Only players with a seat can chat.")
    if Message.objects.filter(author=player, said_at__gt=room_time.now() - WITHIN).count() >= MAX_MESSAGES:
        raise Refused(f"That is {MAX_MESSAGES} messages in {WITHIN.seconds} seconds. Wait a moment.")
    messages.publish(Message.objects.create(key=key, table_id=table_id, author=player, text=text))


@transaction.atomic
def set_own_mute(*, player_id: int, name: str, muted: bool) -> None:
    """It holds at every table, and on all the listener's devices."""
    listener = locked(player_id)
    if not (speaker := Player.objects.filter(username=name).exclude(pk=player_id).first()):
        raise Refused("No other player has that name.")
    if muted:
        Mute.objects.get_or_create(listener=listener, speaker=speaker)
    else:
        Mute.objects.filter(listener=listener, speaker=speaker).delete()


@transaction.atomic
def set_floor_mute(*, player_id: int, muted: bool, actor: Player, why: str = "") -> bool:
    """`say` takes the same lock, so nothing of theirs gets through once this has returned."""
    require(actor, Can.RUN_TABLES)
    if player_id == actor.pk:
        raise Refused("Somebody else must mute or unmute you.")
    player, bans = locked(player_id), ChatBan.objects.filter(player_id=player_id)
    if bans.exists() == muted:
        return False
    if muted:
        ChatBan.objects.create(player=player)
    else:
        bans.delete()
    action = Action.PLAYER_MUTED if muted else Action.PLAYER_UNMUTED
    change = {"before": {"muted": not muted}, "after": {"muted": muted}}
    entry = log.record(actor=actor, action=action, target=player, player_id=player_id, why=why, **change)
    text = "The floor has muted you in table chat." if muted else "You can use table chat again."
    notify(player_id, text, key=f"muted:{entry.pk}", mail=False)
    return True


def delete_old() -> None:
    now = room_time.now()
    Message.objects.filter(changed_at__lt=now - KEPT).exclude(shown_until__gt=now).delete()
