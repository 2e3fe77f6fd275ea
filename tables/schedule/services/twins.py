"""Twins are games or tournaments of one name that start together. Players could not tell them apart."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction

from casino.core.errors import Invalid
from casino.room.models import Room
from tables.tournaments.directing.notices import in_words
from tables.tournaments.models import Tournament

from ..models import ScheduledGame


@contextmanager
def refused(name: str) -> Iterator[None]:
    """Undoes and refuses a change that makes twins of this name. Any that there already were can still be changed."""
    with transaction.atomic():
        before = _shared_starts(name)
        yield
        if new := _shared_starts(name) - before:
            raise Invalid({"name": f"{name} on {in_words(min(new), Room.current().zone)} is already on the schedule."})


def _shared_starts(name: str) -> set[datetime]:
    games = ScheduledGame.objects.filter(
        status=ScheduledGame.Status.PLANNED, tournament=None, series__setup__name__iexact=name
    )
    tournaments = Tournament.objects.filter(status=Tournament.Status.REGISTERING, name__iexact=name)
    starts = Counter([*games.values_list("starts_at", flat=True), *tournaments.values_list("starts_at", flat=True)])
    return {start for start, count in starts.items() if start and count > 1}
