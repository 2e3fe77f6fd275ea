"""Whose time zone and formats are used for what is being written."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from casino.core import formats
from casino.core.formats import Formats

from .models import Room


@contextmanager
def as_read_by(zone: str | None, locale: str) -> Iterator[None]:
    """A reader's own, or the room's where theirs is empty. A zone of None is UTC."""
    room = cast(Room, SimpleLazyObject(Room.current))
    with timezone.override(room.zone if zone == "" else zone), formats.override(_formats(locale, room)):
        yield


@contextmanager
def in_room_formats() -> Iterator[None]:
    """For text that is stored or sent, and so must not depend on who caused it. It also decorates a function."""
    with formats.override(_formats("", cast(Room, SimpleLazyObject(Room.current)))):
        yield


def _formats(locale: str, room: Room) -> Formats:
    """The room is read only if something is written."""
    return Formats.of(locale) if locale else cast(Formats, SimpleLazyObject(lambda: room.formats))
