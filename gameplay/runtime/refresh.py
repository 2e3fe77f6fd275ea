"""Brings the dealer's state up to date with the rows of its table, sittings and waitlist."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from casino.core.db import sql
from casino.core.db.prepared import Prepared
from gameplay.dealer.state import Instructions, Seat, Setup, TableState, WaitlistSpot
from gameplay.dealer.terms import terms_of
from tables.models import Sitting, Table
from tables.selectors import with_drained
from tables.waitlist.models import WaitlistSpot as WaitlistRow

SITTINGS = (
    "SELECT s.id, player_id, account_id, seat, stack, s.status, sat_out_at, time_bank, timeouts, username, is_bot, "
    "CAST(agreed AS text), removed "
    "FROM tables_sitting s JOIN players_player p ON p.id = player_id WHERE table_id = %s AND ended_at IS NULL"
)


class SittingRow(NamedTuple):
    """A row of SITTINGS."""

    pk: int
    player_id: int
    account_id: int | None
    seat: int
    stack: int
    status: str
    sat_out_at: float | None
    time_bank: float | None
    timeouts: int
    username: str
    is_bot: bool
    agreed: str | None  # JSON
    removed: bool


def current_state(table_id: int, stored: TableState | None) -> TableState:
    """Takes no lock. The version is read last, so an unexpected version tells the caller of a concurrent change."""
    [table] = Prepared(lambda pk: with_drained(Table.objects.defer("state").filter(pk=pk)), table_id)
    table.paused = table.dealer_paused
    setup, instructions = setup_of(table), _instructions(table)
    old = stored or TableState(table_id, 0, setup, table.rake_account_id or 0)
    state = replace(
        old,
        setup=setup,
        instructions=instructions,
        waitlist=_waitlist(table),
        hand=None if instructions and instructions.stopped else old.hand,  # which is how a cancellation voids one
        turn_began=max(old.turn_began, table.resumed_at),
    )
    sittings = [SittingRow(*row) for row in sql.select(SITTINGS, [table_id])]
    state.seats = {sitting.seat: _seat(sitting, state, table.resumed_at) for sitting in sittings}
    [(state.version,)] = sql.select("SELECT version FROM tables_table WHERE id = %s", [table_id])
    return state


def setup_of(table: Table) -> Setup:
    return msgspec.convert([getattr(table, name) for name in Setup.__struct_fields__], Setup)


def _instructions(table: Table) -> Instructions | None:
    if table.kind != Table.Kind.TOURNAMENT:
        return None
    return Instructions(table.stop_after, table.stopped_after is not None, table.notice, dict(table.news))


def _waitlist(table: Table) -> tuple[WaitlistSpot, ...]:
    if table.kind != Table.Kind.CASH:
        return ()
    rows = Prepared(
        lambda pk: WaitlistRow.objects.filter(table=pk).values_list("player__username", "seat", "held_until"), table.pk
    )
    return tuple(WaitlistSpot(*row) for row in rows)


def _seat(sitting: SittingRow, state: TableState, resumed_at: float) -> Seat:
    seat = Seat(
        sitting.pk,
        sitting.player_id,
        sitting.account_id or 0,
        sitting.username,
        bool(sitting.is_bot),
        sitting.stack,
        sitting.status,
        None
        if state.instructions or state.setup.paused
        else sitting.sat_out_at and max(sitting.sat_out_at, resumed_at),
        state.setup.time_bank_seconds if sitting.time_bank is None else sitting.time_bank,
        sitting.timeouts,
        agreed=terms_of(msgspec.json.decode(sitting.agreed)) if sitting.agreed else None,
        removed=bool(sitting.removed),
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
        missed=known.missed,
        adding=known.adding + seat.stack - known.stack if playing else 0,
    )
