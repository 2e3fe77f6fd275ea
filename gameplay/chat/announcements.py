"""The floor's word to a table or the room. It joins the chat, and stands as a banner for a while."""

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

from . import lines
from .models import Line

UNTIL_TAKEN_DOWN = 10 * 365 * 24 * 60  # minutes


@transaction.atomic
def announce(*, text: str, key: str, actor: Player, minutes: int, table_id: int | None = None) -> None:
    require(actor, Can.RUN_TABLES)
    table = Table.objects.defer("state").filter(pk=table_id or 0).first()
    if table_id and not table:
        raise Refused("There is no such table.")
    if line := post(text=text, key=f"floor:{key}", minutes=minutes, table_id=table_id):
        action = Action.TABLE_ANNOUNCED if table else Action.ROOM_ANNOUNCED
        log.record(actor=actor, action=action, target=table, after={"until": line.shown_until}, why=line.text)


@transaction.atomic
def take_down(*, line_id: int, actor: Player, why: str = "") -> None:
    require(actor, Can.RUN_TABLES)
    if line := Line.objects.select_for_update().filter(pk=line_id, shown_until__gt=room_time.now()).first():
        end(line)
        change: dict[str, Any] = {"before": {"shown": True}, "after": {"shown": False}}
        log.record(actor=actor, action=Action.ROOM_ANNOUNCEMENT_REMOVED, why=f"{why} “{line.text}”".strip(), **change)


def post(*, text: str, key: str, minutes: int, table_id: int | None = None) -> Line | None:
    """For a service that logs its own deed. A repeat gets None."""
    until = room_time.now() + timedelta(minutes=minutes)
    fields = {"text": lines.tidy(text), "table_id": table_id, "shown_until": until}
    line, is_new = Line.objects.get_or_create(key=key, defaults=fields)
    if not is_new:
        if line.text != fields["text"]:
            raise Refused("That form has already made another announcement. Reload the page.")
        return None
    lines.publish(line)
    return line


def end(line: Line) -> None:
    line.shown_until = line.changed_at = room_time.now()
    line.save(update_fields=["shown_until", "changed_at"])
    lines.publish(line)
