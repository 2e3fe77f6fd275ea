"""What the database holds. Import it once the room exists."""

from casino.ledger.models import Entry, Line
from gameplay.models import PlayedHand
from harness.reconciliation import StoredPlay, stored_actions

SEEDED = "first"  # the id of the buy-ins that filled the room


def gather() -> StoredPlay:
    hands = PlayedHand.objects.values_list("table", "number", "record")
    lines = Line.objects.filter(entry__kind__in=[Entry.Kind.BUY_IN, Entry.Kind.TOP_UP], amount__gt=0)
    purchases = [(key.rpartition(":")[2], amount) for key, amount in lines.values_list("entry__key", "amount")]
    return StoredPlay(
        {(table, number): stored_actions(record) for table, number, record in hands},
        [(key, amount) for key, amount in purchases if key != SEEDED],
    )
