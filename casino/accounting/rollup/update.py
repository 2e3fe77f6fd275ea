"""Advances the journal, and rolls up each new range of it exactly once."""

from casino.accounting.models import RollupPosition
from casino.clock import room_time
from casino.core.db.locks import one_at_a_time
from casino.core.db.prepared import Prepared
from casino.ledger import journal
from casino.ledger.models import ClosedDay, Entry

from . import closing, hand_stats, subtotals


def update_books() -> None:
    """Brings the journal, the closed days and every sum up to date. Anyone may call it, at any time."""
    certain = room_time.certain(room_time.check())
    ids = Prepared(lambda: Entry.objects.order_by("-pk").values_list("pk", flat=True))
    newest = ids.first() or 0  # or a busy room would never let it end
    while journal.is_behind(newest, certain) or journal.last_number() > _position():
        settled_id = journal.settled_id()
        with one_at_a_time("journal"):
            advanced = journal.advance(settled_id, certain)
            roll_up(journal.last_number())
            if isinstance(advanced, ClosedDay):
                closing.record(advanced)
        if not advanced:
            return


def roll_up(last: int) -> None:
    """Adds the entries after the rollup's position, up to the one numbered `last`."""
    for first in range(_position() + 1, last + 1, journal.BATCH):
        end = min(first + journal.BATCH - 1, last)
        hand_stats.add(first, end)
        RollupPosition.objects.update_or_create(defaults={"number": end})
    subtotals.save_full_pages(last)


def _position() -> int:
    return Prepared(lambda: RollupPosition.objects.values_list("number", flat=True)).first() or 0
