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
    """Writes in a reader's time zone and formats, or in the room's where they have none. A zone of None is UTC."""
    room = cast(Room, SimpleLazyObject(Room.current))
    own = Formats.of(locale) if locale else cast(Formats, SimpleLazyObject(lambda: room.formats))
    with timezone.override(room.zone if zone == "" else zone), formats.override(own):
        yield
