"""The floor's announcements to a table or the room. Each appears in the chat, and as a banner for a while."""

from datetime import timedelta
from typing import Any

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from tables.models import Table

from . import messages
from .models import Message

UNTIL_TAKEN_DOWN = 10 * 365 * 24 * 60  # minutes


@transaction.atomic
def announce(*, text: str, key: str, actor: Player, minutes: int, table_id: int | None = None) -> bool:
    require(actor, Can.RUN_TABLES)
    table = Table.objects.defer("state").filter(pk=table_id or 0).first()
    if table_id and not table:
        raise Refused("There is no such table.")
    if message := post(text=text, key=f"floor:{key}", minutes=minutes, table_id=table_id):
        action = Action.TABLE_ANNOUNCED if table else Action.ROOM_ANNOUNCED
        log.record(actor=actor, action=action, target=table, after={"until": message.shown_until}, why=message.text)
    return message is not None


@transaction.atomic
def take_down(*, message_id: int, actor: Player, why: str = "") -> bool:
    require(actor, Can.RUN_TABLES)
    if message := Message.objects.select_for_update().filter(pk=message_id, shown_until__gt=room_time.now()).first():
        end(message)
        change: dict[str, Any] = {"before": {"shown": True}, "after": {"shown": False}}
        log.record(
            actor=actor, action=Action.ROOM_ANNOUNCEMENT_REMOVED, why=f"{why} “{message.text}”".strip(), **change
        )
    return message is not None


def post(*, text: str, key: str, minutes: int, table_id: int | None = None) -> Message | None:
    """Announces without logging, for a service that logs its own action. Returns None for a repeat."""
    until = room_time.now() + timedelta(minutes=minutes)
    fields = {"text": messages.clean_text(text), "table_id": table_id, "shown_until": until}
    message, is_new = Message.objects.get_or_create(key=key, defaults=fields)
    if not is_new:
        if message.text != fields["text"]:
            raise Refused("That form has already made another announcement. Reload the page.")
        return None
    messages.publish(message)
    return message


def end(message: Message) -> None:
    message.shown_until = message.changed_at = room_time.now()
    message.save(update_fields=["shown_until", "changed_at"])
    messages.publish(message)
