"""Sums of cash hands by gaming day, for the floor's charts and flags."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import Count, Model, OuterRef, Subquery

from casino.accounting.models import WHOLE_ROOM, Attendance, ChipFlow, DailyStats
from casino.core.db import sql
from casino.ledger.models import Entry, Line

ROWS = 200  # in one statement


@dataclass
class SettledHand:
    """A cash hand's figures, read from its ledger entry."""

    table_id: int
    day: date
    rake: int = 0
    antes: dict[int, int] = field(default_factory=dict)  # by player
    nets: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))

    def flows(self) -> Iterator[tuple[int, int, float]]:
        """Each loser's chips go to the winners in proportion to their gains, less that loser's share of the rake."""
        lost = -sum(net for net in self.nets.values() if net < 0)
        for giver, loss in self.nets.items():
            yield from ((giver, taker, -loss * gain / lost) for taker, gain in self.nets.items() if loss < 0 < gain)


def add(first: int, last: int) -> None:
    """Adds the hands among the entries with these numbers."""
    if hands := _hands(first, last):
        _add_stats(hands)
        _add_flows(hands)


def _hands(first: int, last: int) -> list[SettledHand]:
    lines = Line.objects.filter(entry__position__number__range=(first, last), entry__kind=Entry.Kind.HAND)
    hands: dict[str, SettledHand] = {}
    for key, table_id, day, player_id, purpose, amount in lines.values_list(
        "entry__key", "entry__table_id", "entry__position__day", "account__player", "purpose", "amount"
    ):
        assert table_id is not None
        hand = hands.get(key) or hands.setdefault(key, SettledHand(table_id, day))
        if player_id is None:
            hand.rake += amount
            continue
        hand.nets[player_id] += amount
        if purpose == Line.Purpose.ANTE:
            hand.antes[player_id] = -amount
    return list(hands.values())


def _add_stats(hands: list[SettledHand]) -> None:
    groups = defaultdict(list)
    for hand in hands:
        for table_id in (hand.table_id, WHOLE_ROOM):
            groups[table_id, hand.day].append(hand)
    sums = [
        (*where, len(group), sum(sum(hand.antes.values()) for hand in group), sum(hand.rake for hand in group))
        for where, group in groups.items()
    ]
    _upsert(DailyStats, "table_id, day", ["hands", "antes", "rake"], sums)
    present = {(*where, player_id) for where, group in groups.items() for hand in group for player_id in hand.antes}
    _upsert(Attendance, "table_id, day, player_id", [], list(present))
    there = Attendance.objects.filter(table_id=OuterRef("table_id"), day=OuterRef("day")).values("day")
    touched = DailyStats.objects.filter(table_id__in={pk for pk, _ in groups}, day__in={day for _, day in groups})
    touched.update(players=Subquery(there.annotate(n=Count("*")).values("n")))


def _add_flows(hands: list[SettledHand]) -> None:
    groups = defaultdict(list)
    for hand in hands:
        for giver, taker, chips in hand.flows():
            groups[giver, taker, hand.day].append((chips, chips / max(hand.antes.values())))
    rows = []
    for pair, flows in groups.items():
        in_chips, in_antes = zip(*flows, strict=True)
        rows.append((*pair, len(flows), sum(in_chips), sum(in_antes), max(in_antes)))
    _upsert(ChipFlow, "giver_id, taker_id, day", ["hands", "chips", "antes", "largest"], rows)


def _upsert(model: type[Model], key: str, columns: list[str], rows: list[tuple[Any, ...]]) -> None:
    """Adds to the rows that are there. The ORM can only overwrite them."""
    table = model._meta.db_table
    greatest = "MAX" if connection.vendor == "sqlite" else "GREATEST"
    sums = [
        f"{name} = {greatest}({table}.{name}, excluded.{name})"
        if name == "largest"
        else f"{name} = {table}.{name} + excluded.{name}"
        for name in columns
    ]
    conflict = f"ON CONFLICT ({key}) DO {'UPDATE SET ' + ', '.join(sums) if sums else 'NOTHING'}"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS):
            batch = rows[start : start + ROWS]
            values = ", ".join(map(sql.placeholders, batch))
            statement = f"INSERT INTO {table} ({', '.join([key, *columns])}) VALUES {values} {conflict}"
            cursor.execute(statement, [value for row in batch for value in row])
