"""Setting up the room, and changing its settings."""

from typing import Any

from django.forms import model_to_dict

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier.services import receipts
from casino.core.db.errors import validating
from casino.core.errors import Invalid
from casino.ledger.models import Entry
from casino.membership.services import create_first_manager
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room, TwoPersonChange


def fixed_settings() -> list[str]:
    """The settings that can no longer change, since that would revalue every chip ever sold."""
    return ["currency", "chip_value"] if Entry.objects.exists() else []


def set_up_room(*, username: str, password: str, **settings: Any) -> Player:
    """Creates the first manager, and saves the first settings in their name."""
    with receipts.cage_lock():  # a rival waits here
        manager = create_first_manager(username=username, password=password)
        change_room(actor=manager, **settings)
    return manager


def change_room(*, actor: Actor, **settings: Any) -> Room:
    """A club has no two-person rules. One that becomes a staffed room gets them, unless the settings say otherwise."""
    require(actor, Can.MANAGE_SETTINGS)
    with receipts.cage_lock():  # or the first sale could be made while the value of a chip is changing
        room = Room.change()
        before = model_to_dict(room)
        room.two_person |= room.is_club
        for name, value in settings.items():
            setattr(room, name, value)
        room.two_person &= not room.is_club
        with validating():
            room.full_clean()
        after = model_to_dict(room)
        if fixed := [name for name in fixed_settings() if before[name] != after[name]]:
            raise Invalid(dict.fromkeys(fixed, "This is fixed, because the books have entries."))
        if before["two_person"] != room.two_person:
            TwoPersonChange.objects.create(enabled=room.two_person)
        if before != after:
            room.save()
            log.record(
                actor=actor,
                action=Action.ROOM_SETTINGS_CHANGED,
                target=room,
                before=before,
                after=after,
            )
    return room if before != after else room.as_repeat()
