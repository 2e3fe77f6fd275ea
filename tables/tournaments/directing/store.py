"""Reading a tournament's field, and writing what the director has decided. The tournament is locked."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet

from casino.clock import room_time
from casino.core.db import sql
from casino.core.errors import FailedCheck
from casino.live.news import changed as news_changed
from tables.models import Sitting, Table
from tables.seats import play_chips
from tables.services import WAKE
from tables.tournaments.books import bounties
from tables.tournaments.models import Tournament, TournamentEntry, TournamentTable
from tables.tournaments.rules.field import Entrant, Field, FieldTable

NEWS_KEPT = 8  # for the players who last left a table
IN_PLAY = (Table.Status.OPEN, Table.Status.FROZEN)


class StoredField(Field):
    """A field as loaded. `before` has whether each table was stopped, and whether it was stopping."""

    before: dict[FieldTable, tuple[bool, bool]]
    chips: int
    late_entries: int


def tables_of(tournament: Tournament) -> QuerySet[Table]:
    return Table.objects.filter(in_tournament__tournament=tournament, status__in=IN_PLAY)


def load(tournament: Tournament) -> StoredField:
    """Loads every table, but only the players who are at a stopped table, have busted or wait for a seat."""
    waiting = tables_of(tournament).exclude(stopped_after=None).select_for_update(no_key=True, of=["self"])
    stopped = set(waiting.values_list("pk", flat=True))
    Table.objects.filter(pk__in=stopped, needs_director=True).update(needs_director=False)
    rows = sql.select(
        "SELECT t.id, n.number, t.status, t.stop_after, SUM(1 << s.seat), SUM(s.stack) "
        "FROM tournaments_tournamenttable n JOIN tables_table t ON t.id = n.table_id "
        "JOIN tables_sitting s ON s.table_id = t.id AND s.ended_at IS NULL "
        "WHERE n.tournament_id = %s GROUP BY t.id, n.number ORDER BY n.number",
        [tournament.pk],
    )
    tables = {
        pk: FieldTable(
            number, pk, _seats(seats), [], pk in stopped, stop_after is not None, status == Table.Status.FROZEN
        )
        for pk, number, status, stop_after, seats, _ in rows
    }
    current = Sitting.objects.current()
    ours = current.filter(table__in_tournament__tournament=tournament)
    for sittings in (current.filter(table__in=stopped), ours.exclude(busted_at=None).exclude(table__in=stopped)):
        for table_id, entrant in _entrants(tournament, sittings):
            tables[table_id].entrants.append(entrant)
    unseated = tournament.entries.filter(status=TournamentEntry.Status.WAITING).values_list("pk", "player")
    newcomers = [Entrant(pk, player_id, tournament.starting_stack) for pk, player_id in unseated]
    field = StoredField(tournament.seats, list(tables.values()), newcomers)
    if newcomers:
        field.last_number = tournament.tables.count()
    field.before = {table: (table.stopped, table.stopping) for table in field.tables}
    field.chips, field.late_entries = sum(int(row[-1]) for row in rows), len(newcomers)
    return field


def save(tournament: Tournament, field: StoredField) -> None:
    _open_tables(tournament, [table for table in field.tables if not table.table_id])
    _instruct_dealers(tournament, field)
    _tell_players(field)
    if field.placed:
        bounties.settle(tournament, field.placed)
    if field.late_entries:
        tournament.entries.exclude(place=None).update(place=F("place") + field.late_entries)
    _update("place", {entrant.entry_id: entrant.place for entrant in field.placed})
    _update("rebuy_by", {entrant.entry_id: entrant.rebuy_by for entrant, _ in field.offered})
    leaving = [entrant for entrant, _ in field.gone] + [entrant for entrant, source, _ in field.seated if source]
    Sitting.objects.filter(pk__in=[entrant.sitting_id for entrant in leaving]).update(ended_at=room_time.now())
    TournamentEntry.objects.filter(pk__in=[entrant.entry_id for entrant, _ in field.gone]).update(
        status=TournamentEntry.Status.OUT
    )
    _seat({entrant: table for entrant, _, table in field.seated})


def _seats(mask: int) -> set[int]:
    return {seat for seat in range(1, 9) if mask >> seat & 1}


def _entrants(tournament: Tournament, sittings: QuerySet[Sitting]) -> Iterator[tuple[int, Entrant]]:
    for row in sittings.order_by("pk").values(
        *("pk", "table", "player", "player__is_bot", "seat", "stack", "status", "busted_at", "busted_with"),
        *("time_bank", "timeouts", "entry", "entry__moves", "entry__rebuys", "entry__rebuy_by", "entry__place"),
        *("busted_in", "busted_by"),
    ):
        if row["entry"] is None:
            raise FailedCheck(f"Seat {row['seat']} at table {row['table']} is held by no entry.")
        there = row["status"] == Sitting.Status.PLAYING and not row["player__is_bot"]
        entrant = Entrant(
            entry_id=row["entry"],
            player_id=row["player"],
            stack=row["stack"],
            seat=row["seat"],
            sitting_id=row["pk"],
            moves=row["entry__moves"],
            time_bank=row["time_bank"],
            timeouts=row["timeouts"],
            absent=row["status"] == Sitting.Status.SITTING_OUT,
            removed=row["status"] == Sitting.Status.LEAVING,
            has_rebuy=there and row["entry__rebuys"] < tournament.rebuys,
            rebuy_by=row["entry__rebuy_by"],
            busted_at=row["busted_at"],
            busted_with=row["busted_with"],
            busted_in=row["busted_in"] or 0,
            busted_by=row["busted_by"] or (),
            place=row["entry__place"],
        )
        yield row["table"], entrant


def _open_tables(tournament: Tournament, new: list[FieldTable]) -> None:
    shared: tuple[str, ...] = ("game", "limit", "seats", "turn_seconds", "time_bank_seconds", "pause_seconds", "notice")
    shared += ("private", "guest_list_id")
    settings = {name: getattr(tournament, name) for name in shared}
    settings |= tournament.table_stakes | {"min_buy_in": 0, "max_buy_in": 0}
    tables = Table.objects.bulk_create(
        Table(
            name=f"{tournament.name[:28]}, table {each.number}", kind=Table.Kind.TOURNAMENT, stopped_after=0, **settings
        )
        for each in new
    )
    for each, table in zip(new, tables, strict=True):
        each.table_id = table.pk
    TournamentTable.objects.bulk_create(
        TournamentTable(table_id=each.table_id, tournament=tournament, number=each.number) for each in new
    )


def _instruct_dealers(tournament: Tournament, field: StoredField) -> None:
    """Tells each dealer to stop, play on or close. This also locks the table and marks it due."""
    orders: dict[str, dict[str, Any]] = {
        "play on": {"stopped_after": None, "stop_after": None},
        "play one hand": {"stopped_after": None, "stop_after": F("stopped_after") + 1},
        "stop": {"stop_after": 0},
        "do not stop": {"stop_after": None},
        "close": {"status": Table.Status.CLOSING, "frozen_reason": ""},
        "look again": {},
    }
    touched = {table for _, table in field.gone + field.offered}
    touched |= {table for _, *ends in field.seated for table in ends if table}
    given = defaultdict(list, close=[table.table_id for table in field.broken])
    for table in field.tables:
        was_stopped, was_stopping = field.before.get(table, (True, False))
        if was_stopped and not table.stopped:
            given["play one hand" if tournament.hand_for_hand else "play on"].append(table.table_id)
        elif not table.stopped and table.stopping != was_stopping:
            given["stop" if table.stopping else "do not stop"].append(table.table_id)
        elif table in touched:
            given["look again"].append(table.table_id)
    for order, ids in given.items():
        Table.objects.filter(pk__in=ids).update(**orders[order], **WAKE)


def _tell_players(field: StoredField) -> None:
    """Stores a message at the table for each player who may rebuy, is out or has moved, for their page to show."""
    news: defaultdict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    for entrant, table in field.offered:
        news[table.table_id][entrant.player_id] = {"rebuy_by": int((entrant.rebuy_by or 0) * 1000)}
    for entrant, table in field.gone:
        news[table.table_id][entrant.player_id] = {"place": entrant.place}
    for entrant, source, table in field.seated:
        if source:
            news[source.table_id][entrant.player_id] = {"moved_to": table.table_id, "moved_to_number": table.number}
    for pk, old in Table.objects.filter(pk__in=news).values_list("pk", "news"):
        kept = [item for item in old if item[0] not in news[pk]] + list(news[pk].items())
        Table.objects.filter(pk=pk).update(news=kept[-NEWS_KEPT:])


def _seat(tables: dict[Entrant, FieldTable]) -> None:
    sittings = Sitting.objects.bulk_create(_sitting(each, table) for each, table in tables.items())
    news_changed([sitting.player_id for sitting in sittings])
    _update("sitting_id", {each.entry_id: sitting.pk for each, sitting in zip(tables, sittings, strict=True)})
    _update("moves", {each.entry_id: each.moves for each in tables if each.moves})
    TournamentEntry.objects.filter(pk__in=[each.entry_id for each in tables if not each.sitting_id]).update(
        status=TournamentEntry.Status.PLAYING
    )


def _sitting(entrant: Entrant, table: FieldTable) -> Sitting:
    sitting = play_chips.sitting(
        table_id=table.table_id, player_id=entrant.player_id, seat=entrant.seat, chips=entrant.stack
    )
    sitting.status = Sitting.Status.SITTING_OUT if entrant.absent else Sitting.Status.PLAYING
    sitting.time_bank, sitting.timeouts = entrant.time_bank, entrant.timeouts
    return sitting


def _update(column: str, values: dict[int, Any]) -> None:
    """Sets a column from values by entry id. `bulk_update` is too slow for seating a whole field."""
    items = list(values.items())
    for start in range(0, len(items), 400):
        batch = items[start : start + 400]
        sql.change(
            f"UPDATE tournaments_tournamententry SET {column} = new.column2 "
            f"FROM (VALUES {', '.join(['(%s, %s)'] * len(batch))}) AS new WHERE id = new.column1",
            [value for item in batch for value in item],
        )
