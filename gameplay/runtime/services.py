"""Runs the dealer: load the state, do the work, commit, publish."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import compress

from casino.clock import room_time
from casino.clock.tick import Tick
from casino.clock.timers import rechecked
from casino.core.db.errors import UNAVAILABLE
from casino.core.db.thread_pool import Batcher, in_thread
from casino.core.encryption import MissingKey
from casino.core.errors import DealerRefused, describe
from casino.core.messaging.bus import bus
from gameplay.dealer.cash import Dealer
from gameplay.dealer.practice import PracticeDealer
from gameplay.dealer.state import TableState
from gameplay.dealer.tournament import TournamentDealer
from tables.services import freeze_table

from . import store

logger = logging.getLogger(__name__)

Work = Callable[[Dealer], None]

DEALERS = {"cash": Dealer, "tournament": TournamentDealer, "practice": PracticeDealer}

_writer = Batcher(store.write_many, most=32, spacing=0.012)  # a commit costs as much as ten actions in it


def group(table_id: int) -> str:
    return f"table.{table_id}"


async def play(cached: TableState, work: Work) -> TableState:
    """`call_dealer` for a server's loop. Work that only changes the state shares a statement with other tables'.

    The cached copy may be stale, so it can accept work but never reject it.
    """
    try:
        change = _prepare(cached, work)
    except Exception:  # a fresh copy will say whether it is real
        return await in_thread(call_dealer, cached.table_id, work)
    if await (in_thread(_commit, change) if change.effects else _writer.submit(change.write)):
        _publish(change.write)
        return change.state
    return await in_thread(call_dealer, cached.table_id, work)


def call_dealer(table_id: int, work: Work | None = None) -> TableState:
    """Has the dealer do `work` and whatever follows from it, on a fresh copy of the state."""
    with _freezing_on_failure(table_id):
        while True:
            change = _prepare(store.load(table_id), work)
            if store.commit(change):
                _publish(change.write)
                return change.state


def process_due(table_ids: Sequence[int], tick: Tick) -> None:
    """Runs the clock at those tables that are still due. One that changes meanwhile is left to the next tick."""
    run_clocks(store.due_rows(table_ids, tick.now), rechecked(tick))


def run_clocks(rows: list[store.StateRow], tick: Tick) -> None:
    state_only = []
    for row in rows:
        with suppress(DealerRefused), _freezing_on_failure(row.table_id):
            change = _prepare(store.restore(row), lambda dealer: dealer.run_clock(tick))
            if not change.effects:
                state_only.append(change.write)
            elif store.commit(change):
                _publish(change.write)
    for write in compress(state_only, store.write_many(state_only) if state_only else ()):
        _publish(write)


def _prepare(state: TableState, work: Work | None) -> store.Change:
    dealer = DEALERS[state.setup.kind](state, room_time.time())
    if work:
        work(dealer)
    effects = dealer.finish()
    return store.Change(dealer.state, effects, store.Write.of(dealer.state))


def _commit(change: store.Change) -> bool:
    with _freezing_on_failure(change.state.table_id):
        return store.commit(change)


def _publish(write: store.Write) -> None:
    message = {"type": "state", "table": write.table_id, "n": write.replaces + 1, "state": write.state}
    bus.publish(group(write.table_id), message)


@contextmanager
def _freezing_on_failure(table_id: int) -> Iterator[None]:
    try:
        yield
    except (DealerRefused, *UNAVAILABLE):
        raise
    except MissingKey as error:  # this process lacks the key; the table's state is intact
        logger.error("Table %s cannot be dealt: %s", table_id, error)
        raise DealerRefused("This server cannot read the table. No chips have moved.") from None
    except Exception as error:
        reason = describe(error)
        logger.error("Table %s is frozen: %s", table_id, reason)
        freeze_table(table_id=table_id, reason=reason)
        raise DealerRefused("This table failed a check and is frozen. No chips have moved.") from None
