"""Reading and writing a table's state. The row's version decides who was first."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from django.db import connection, transaction

from casino.core.db import sql
from gameplay.dealer import deadlines
from gameplay.dealer.cash import Dealer
from gameplay.dealer.state import TableState, decode, encode
from gameplay.engine import Result
from tables.models import Table
from tables.seats import play_chips, settlement

from . import refresh
from .recording import record_hand

DUE = "status IN ('open', 'closing') AND due_at <= %s"


class Row(NamedTuple):
    table_id: int
    version: int
    state: bytes


class Write(NamedTuple):
    """A new state, ready to replace the version that it was made from."""

    state: bytes
    due_at: float | None
    table_id: int
    replaces: int

    @classmethod
    def of(cls, state: TableState) -> "Write":
        return cls(encode(state), deadlines.due_at(state), state.table_id, state.version - 1)


def due_ids(now: float) -> list[int]:
    return [pk for (pk,) in sql.select(f"SELECT id FROM tables_table WHERE {DUE} ORDER BY due_at", [now])]


def due_rows(table_ids: Sequence[int], now: float) -> list[Row]:
    where = f"id IN {sql.placeholders(table_ids)} AND {DUE}"
    return [
        Row(*row) for row in sql.select(f"SELECT id, version, state FROM tables_table WHERE {where}", [*table_ids, now])
    ]


def versions(table_ids: Collection[int]) -> dict[int, int]:
    return dict(Table.objects.filter(pk__in=table_ids).values_list("pk", "version"))


def load(table_id: int) -> TableState:
    rows = sql.select("SELECT id, version, state FROM tables_table WHERE id = %s", [table_id])
    if not rows:
        raise Table.DoesNotExist
    return restore(Row(*rows[0]))


def restore(row: Row) -> TableState:
    """The stored state, brought up to date if the house has changed the table or its seats since it was written."""
    stored = decode(row.state) if row.state else None
    if stored and stored.version == row.version:
        return stored
    state = refresh.current_state(row.table_id, stored)
    return state if state.version == row.version else load(row.table_id)


def commit(dealer: Dealer, write: Write) -> bool:
    """Writes the dealer's work, unless someone else has written first."""
    state = dealer.state
    if not dealer.has_news:
        return _write(write)
    with transaction.atomic():
        if not _write(write):
            return False
        for sitting_id, amount in dealer.given.items():
            play_chips.add_chips(sitting_id=sitting_id, amount=amount)
        if dealer.result:
            _settle_hand(state, dealer.result, dealer.now)
            record_hand(state, dealer.result, dealer.now)
        if dealer.benched:
            settlement.bench(sitting_ids=dealer.benched, now=dealer.now)
        if dealer.departed:
            settlement.stand_up(sitting_ids=dealer.departed)
        if dealer.stopped:
            clocks = {seat.sitting_id: (seat.time_bank, seat.timeouts) for seat in state.seats.values()}
            settlement.hand_over(table_id=state.table_id, hand_number=state.hand_number, clocks=clocks)
        if dealer.closed:
            settlement.finish_closing(table_id=state.table_id)
    return True


def write_many(writes: list[Write]) -> list[bool]:
    """Commits the states of different tables together, and says which were first. It waits for no locked row."""
    if connection.vendor == "sqlite":
        with transaction.atomic() if len(writes) > 1 else nullcontext():
            return [_write(write) for write in writes]
    values = ", ".join(["(%s, %s::float8, %s, %s)"] * len(writes))
    ids = [write.table_id for write in writes]
    written = sql.select(
        "UPDATE tables_table t SET state = new.state, due_at = new.due_at, version = t.version + 1 "
        f"FROM (VALUES {values}) new (state, due_at, id, version) WHERE (t.id, t.version) = (new.id, new.version) "
        f"AND t.id = ANY(ARRAY(SELECT id FROM tables_table WHERE id IN {sql.placeholders(ids)} "
        "FOR NO KEY UPDATE SKIP LOCKED)) RETURNING t.id",
        [*(value for write in writes for value in write), *ids],
    )
    return [(table_id,) in written for table_id in ids]


def _write(write: Write) -> bool:
    update = "UPDATE tables_table SET state = %s, due_at = %s, version = version + 1 WHERE id = %s AND version = %s"
    return bool(sql.change(update, write))


def _settle_hand(state: TableState, result: Result, now: float) -> None:
    hand, seats = state.hand, state.seats
    assert hand is not None
    outcomes = [
        settlement.Outcome(
            seats[number].sitting_id,
            seats[number].account_id,
            ante=min(hand.stakes.ante, player.total),
            net=result.won[number] - player.total,
            stack=seats[number].stack,
        )
        for number, player in hand.players.items()
    ]
    if state.setup.kind == Table.Kind.CASH:
        settlement.settle_hand(
            table_id=state.table_id,
            number=state.hand_number,
            outcomes=outcomes,
            rake=result.rake,
            rake_account_id=state.rake_account_id,
        )
    else:
        settlement.settle_play_chips(number=state.hand_number, outcomes=outcomes, now=now)
