"""Reading and writing a table's state. The row's version decides who was first."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import msgspec
from django.db import connection, transaction
from msgspec.structs import replace

from casino.room import sql
from tables import off_book, settlement
from tables.models import Sitting, Table

from . import deadlines
from .dealer import Dealer
from .engine import Result
from .history.recording import record_hand
from .state import Orders, Place, Seat, Setup, TableState, decode, encode

DUE = "status IN ('open', 'closing') AND due_at <= %s"

# A tournament restores every table at its start and at each level, and building these queries cost most of that.
COLUMNS = ", ".join(str(field.column) for field in Table._meta.fields if field.name != "state")
TABLE = f"SELECT {COLUMNS}, EXISTS (SELECT 1 FROM tables_drain) AS drained FROM tables_table WHERE id = %s"
SITTINGS = (
    "SELECT s.id, player_id, account_id, seat, stack, s.status, sat_out_at, username, is_bot FROM tables_sitting s "
    "JOIN players_player p ON p.id = player_id WHERE table_id = %s AND ended_at IS NULL"
)


class Row(NamedTuple):
    table_id: int
    version: int
    state: bytes


class Seated(NamedTuple):
    """A row of SITTINGS."""

    pk: int
    player_id: int
    account_id: int | None
    seat: int
    stack: int
    status: str
    sat_out_at: float | None
    username: str
    is_bot: bool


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
    [table] = Table.objects.raw(TABLE, [row.table_id])
    table.paused |= bool(vars(table)["drained"]) and table.kind != Table.Kind.TOURNAMENT  # its director stops that
    sittings = [Seated(*each) for each in sql.select(SITTINGS, [table.pk])]
    places = _places(table) if table.kind == Table.Kind.CASH else ()
    if sql.select("SELECT version FROM tables_table WHERE id = %s", [table.pk]) != [(row.version,)]:
        return load(table.pk)  # it changed between those reads
    setup = setup_of(table)
    state = stored or TableState(table.pk, row.version, setup, table.rake_account_id or 0)
    if table.kind == Table.Kind.TOURNAMENT:
        state = _under_orders(state, table)
    seats = {sitting.seat: _seat(sitting, state, setup, table.resumed_at) for sitting in sittings}
    return replace(
        state,
        version=row.version,
        setup=setup,
        seats=seats,
        places=places,
        turn_began=max(state.turn_began, table.resumed_at),
    )


def setup_of(table: Table) -> Setup:
    return msgspec.convert([getattr(table, name) for name in Setup.__struct_fields__], Setup)


def commit(dealer: Dealer, write: Write) -> bool:
    """Writes the dealer's work, unless someone else has written first."""
    state = dealer.state
    if not dealer.has_news:
        return _write(write)
    with transaction.atomic():
        if not _write(write):
            return False
        for sitting_id, amount in dealer.given.items():
            off_book.add_chips(sitting_id=sitting_id, amount=amount)
        if dealer.result:
            _settle_hand(state, dealer.result, dealer.now)
            record_hand(state, dealer.result, dealer.now)
        if dealer.benched:
            settlement.bench(sitting_ids=dealer.benched, now=dealer.now)
        if dealer.departed:
            settlement.stand_up(sitting_ids=dealer.departed, table_name=state.setup.name)
        if dealer.stopped:
            settlement.hand_over(table_id=state.table_id, hand_number=state.hand_number)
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
        settlement.settle_off_book(number=state.hand_number, outcomes=outcomes, now=now)


def _places(table: Table) -> tuple[Place, ...]:
    rows = table.places.values_list("player__username", "seat", "held_until")
    return tuple(Place(name, seat, until.timestamp() if until else None) for name, seat, until in rows)


def _under_orders(state: TableState, table: Table) -> TableState:
    """A table that the director holds has no hand: that is how a cancellation calls one off."""
    orders = Orders(table.stop_after, table.stopped_after is not None, table.notice, dict(table.news))
    return replace(state, orders=orders, hand=None if orders.stopped else state.hand)


def _seat(sitting: Seated, state: TableState, setup: Setup, resumed_at: float) -> Seat:
    seat = Seat(
        sitting.pk,
        sitting.player_id,
        sitting.account_id or 0,
        sitting.username,
        bool(sitting.is_bot),
        sitting.stack,
        sitting.status,
        None if state.orders or setup.paused else sitting.sat_out_at and max(sitting.sat_out_at, resumed_at),
        setup.time_bank_seconds,
    )
    known = state.seats.get(sitting.seat)
    if known is None or known.sitting_id != sitting.pk:
        return seat
    came_back = known.status != seat.status == Sitting.Status.PLAYING
    playing = state.live_hand is not None and sitting.seat in state.live_hand.players
    return replace(
        seat,
        time_bank=known.time_bank,
        timeouts=0 if came_back else known.timeouts,
        adding=known.adding + seat.stack - known.stack if playing else 0,
    )
