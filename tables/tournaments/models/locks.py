"""Locks are taken in one order: the tournament, its tables, their sittings, the ledger's accounts.

A dealer locks only its own table, so no hand waits for a tournament.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from casino.core.errors import Refused
from tables.services import AT_ONCE

from . import Tournament


@contextmanager
def locked(tournament_id: int) -> Iterator[Tournament]:
    with transaction.atomic():
        if not (tournament := Tournament.objects.select_for_update(no_key=True).filter(pk=tournament_id).first()):
            raise Refused("There is no such tournament.")
        yield tournament


@contextmanager
def lock_for_change(tournament_id: int) -> Iterator[Tournament]:
    """Locks the tournament, and afterward saves it and calls the director."""
    with locked(tournament_id) as tournament:
        yield tournament
        tournament.due_at = AT_ONCE
        tournament.save()
