"""Putting the dealer to work: load, deal, commit, publish."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import compress

import msgspec
from django.db.models import Max
from msgspec.structs import replace

from casino.room.bus import bus
from casino.room.errors import UNAVAILABLE, Refused, describe
from casino.room.threads import Batcher, in_thread
from tables.models import Table
from tables.services import changing, freeze_table, thaw_table

from . import store
from .deadlines import Sweep
from .dealer import Dealer
from .protocol import Rejected
from .state import TableState, encode

logger = logging.getLogger(__name__)

Work = Callable[[Dealer], None]

_writer = Batcher(store.write_many, most=32)


def group(table_id: int) -> str:
    return f"table.{table_id}"


async def play(cached: TableState, work: Work) -> TableState:
    """`call_dealer` for a server's loop. Work that only changes the state shares a statement with other tables'."""
    try:
        dealer, write = _prepare(cached, work)
    except Exception:  # a fresh copy will say whether it is real
        return await in_thread(call_dealer, cached.table_id, work)
    if dealer.has_news:
        return await in_thread(call_dealer, cached.table_id, work, cached)
    if await _writer.submit(write):
        _publish(write)
        return dealer.state
    return await in_thread(call_dealer, cached.table_id, work)


def call_dealer(table_id: int, work: Work | None = None, cached: TableState | None = None) -> TableState:
    """Has the dealer do `work` and whatever follows from it. Only a fresh copy of the state can reject it."""
    with _freezing_on_failure(table_id):
        state = None
        if cached:
            with suppress(Rejected):
                state = _attempt(cached, work)
        while state is None:
            state = _attempt(store.load(table_id), work)
        return state


def tend(table_ids: Sequence[int], sweep: Sweep) -> None:
    """Runs the clock at those tables that are still due. One that changes meanwhile is left to the next sweep."""
    quiet = []
    for row in store.due_rows(table_ids, sweep.now):
        with suppress(Rejected), _freezing_on_failure(row.table_id):
            dealer, write = _prepare(store.restore(row), lambda dealer: dealer.run_clock(sweep))
            if not dealer.has_news:
                quiet.append(write)
            elif store.commit(dealer, write):
                _publish(write)
    for write in compress(quiet, store.write_many(quiet) if quiet else ()):
        _publish(write)


def void_hand(*, table_id: int, actor_id: int) -> None:
    """Calls off a frozen table's hand and thaws it. No chip has moved yet, so all keep what they brought."""
    with changing(table_id) as table:
        if table.status != Table.Status.FROZEN:
            raise Refused("Only a frozen table's hand can be voided.")
        try:
            state = store.load(table_id)
        except msgspec.DecodeError:
            played = table.hands.aggregate(last=Max("number", default=0))["last"]
            state = replace(store.restore(store.Row(table_id, table.version, b"")), hand_number=played + 1)
        seats = {number: replace(seat, adding=0) for number, seat in state.seats.items()}
        Table.objects.filter(pk=table_id).update(state=encode(replace(state, hand=None, next_deal=None, seats=seats)))
        thaw_table(table_id=table_id)
    logger.warning("Player %s voided hand %s at table %s.", actor_id, state.hand_number, table_id)


def _prepare(state: TableState, work: Work | None) -> tuple[Dealer, store.Write]:
    dealer = Dealer(state, time.time())
    if work:
        work(dealer)
    dealer.finish()
    return dealer, store.Write.of(dealer.state)


def _attempt(state: TableState, work: Work | None) -> TableState | None:
    dealer, write = _prepare(state, work)
    if not store.commit(dealer, write):
        return None
    _publish(write)
    return dealer.state


def _publish(write: store.Write) -> None:
    message = {"type": "state", "table": write.table_id, "n": write.replaces + 1, "state": write.state}
    bus.publish(group(write.table_id), message)


@contextmanager
def _freezing_on_failure(table_id: int) -> Iterator[None]:
    try:
        yield
    except (Rejected, *UNAVAILABLE):
        raise
    except Exception as error:
        reason = describe(error)
        logger.error("Table %s is frozen: %s", table_id, reason)
        freeze_table(table_id=table_id, reason=reason)
        raise Rejected("refused", "This table failed a check and is frozen. No chips have moved.") from None
