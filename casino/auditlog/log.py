"""Writing the staff log."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Model

from casino.clock import room_time
from casino.players.actors import Actor
from casino.players.models import Player
from casino.room.models import Room

from .actions import Action
from .models import LogEntry, Remark

PERSONAL = {"username", "email", "password", "address", "phone", "note"}
WITHHELD = "(withheld)"


def record(
    *,
    actor: Actor,
    action: Action,
    target: Model | None = None,
    player_id: int | None = None,
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
    why: str = "",
) -> LogEntry:
    """Call it in the transaction that makes the change. `draft` explains the arguments."""
    entry = draft(actor=actor, action=action, target=target, player_id=player_id, before=before, after=after, why=why)
    record_all([entry])
    return entry


def record_all(drafts: Sequence[LogEntry]) -> None:
    two_person = Room.current().two_person
    for entry in drafts:
        entry.two_person = two_person
        Remark.keep(entry.remark, about_id=entry.player_id)
    LogEntry.objects.bulk_create(drafts)


def draft(
    *,
    actor: Actor,
    action: Action,
    target: Model | None = None,
    player_id: int | None = None,
    before: Mapping[str, Any] | None = None,
    after: Mapping[str, Any] | None = None,
    why: str = "",
) -> LogEntry:
    """An unsaved entry.

    `player_id` is whom it concerns, where that is not the target.
    Of `before` and `after` only what differs is kept. Whatever a person typed belongs in `why`.
    """
    personal = PERSONAL
    if isinstance(target, Player):
        player_id, personal = target.pk, PERSONAL | {"name"}
    old, new = before or {}, after or {}
    same = {name for name in old.keys() & new.keys() if old[name] == new[name]}

    def kept(values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: WITHHELD if name in personal else value for name, value in values.items() if name not in same}

    return LogEntry(
        at=room_time.now(),
        actor_id=actor.person_id,
        action=action,
        target_id=str(target.pk) if target else "",
        player_id=player_id,
        before=kept(old),
        after=kept(new),
        remark=Remark.draft(why),
    )
