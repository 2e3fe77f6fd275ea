"""What the database holds. Import it once the room exists."""

from functools import cache

from casino.ledger.models import Account, Entry, Line
from gameplay.models import PlayedHand
from harness.reconciliation import StoredPlay, stored_actions

SEEDED = "first"  # begins the id of a buy-in that no client sent

_actions = cache(stored_actions)  # each restore reads them all again


def gather() -> StoredPlay:
    hands = PlayedHand.objects.values_list("table", "number", "record")
    purchases = _by_id(entry__kind__in=[Entry.Kind.BUY_IN, Entry.Kind.TOP_UP], amount__gt=0)
    return StoredPlay(
        {(table, number): _actions(record) for table, number, record in hands},
        [(key, amount) for key, amount in purchases if not key.startswith(SEEDED)],
        [(key, -amount) for key, amount in _by_id(account__kind=Account.Kind.MARKER)],
    )


def _by_id(**which: object) -> list[tuple[str, int]]:
    lines = Line.objects.filter(**which).values_list("entry__key", "amount")
    return [(key.rpartition(":")[2], amount) for key, amount in lines]
