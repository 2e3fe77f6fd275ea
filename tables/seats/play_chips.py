"""Chips that have no value, and so never touch the ledger: those of tournament and practice tables.

They are counted all the same. A sitting without an account records what it was given (`brought`), only hands change
its stack otherwise, and the audit replays those. Call these with the table locked by `services.lock_for_change`.
"""

from django.db.models import F

from tables.models import Sitting


def sitting(*, table_id: int, player_id: int, seat: int, chips: int) -> Sitting:
    """Returns a sitting that is not yet saved, so that many can be created at once."""
    return Sitting(table_id=table_id, player_id=player_id, seat=seat, stack=chips, brought=chips)


def add_chips(*, sitting_id: int, amount: int) -> None:
    """Adds to a stack. A hand in progress is played without the new chips."""
    unbusted = {"busted_at": None, "busted_with": 0, "busted_in": None, "busted_by": None}
    Sitting.objects.filter(pk=sitting_id).update(stack=F("stack") + amount, brought=F("brought") + amount, **unbusted)
