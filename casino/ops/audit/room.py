"""The whole room's audit, at one instant, while play goes on."""

from datetime import datetime
from itertools import chain, islice
from typing import NamedTuple

from casino.accounting.rollup import audit as reports
from casino.cashier import audit as cage
from casino.cashier.settling import audit as settlements
from casino.core.db.storage import gather_statistics, snapshot
from casino.ledger import audit as books
from casino.ledger.models import Entry
from gameplay.history import audit as hands
from gameplay.runtime import audit as play
from tables.seasons import audit as seasons
from tables.tournaments.books import audit as tournaments

from . import triggers

MAX_PROBLEMS = 200


class AuditReport(NamedTuple):
    ok: bool
    hands: int
    entries: int
    problems: list[str]

    def __str__(self) -> str:
        verdict = self.problems or ["Every chip is accounted for."]
        return "\n".join([f"Checked {self.entries:,} entries and {self.hands:,} hands.", *verdict])


def audit(hands_since: datetime | None = None, every_core: bool = False) -> AuditReport:
    """Checks everything, except that hands before `hands_since` are not replayed.

    A command asks for `every_core`. A server's own audit keeps to one, and leaves the rest to the tables.
    """
    gather_statistics()
    with snapshot(), hands.replaying(hands_since, every_core) as replays:
        proofs = [books.problems(), reports.problems(), cage.problems(), play.problems(), tournaments.problems()]
        proofs += [settlements.problems(), seasons.problems()]
        problems = list(islice(chain(triggers.problems(), *proofs, replays), MAX_PROBLEMS))
        return AuditReport(not problems, hands.to_replay(hands_since).count(), Entry.objects.count(), problems)
