"""Tells a socket when its owner is to act at a table other than the one that it shows."""

from collections.abc import Callable
from typing import Any

from .news import Reader

TURNS, SEATS = "turns", "own_tables"  # the news that this makes, and the news that it is made from


class TurnRelay:
    """It reads the states that the process hears of anyway, so a turn costs no query and no message of its own."""

    def __init__(self, on_followed: Callable[[int], None], on_unfollowed: Callable[[int], None]) -> None:
        self._on_followed, self._on_unfollowed = on_followed, on_unfollowed
        self.followers: dict[int, set[Reader]] = {}  # by table
        self._to_act: dict[int, set[int]] = {}  # players, by table
        self._tables: dict[Reader, dict[int, Any]] = {}

    def place(self, reader: Reader) -> None:
        seats = reader.news.get(SEATS, ()) if TURNS in reader.wanted else ()
        self._move(reader, {table["id"]: table for table in seats if table["id"] != reader.table_id})
        self._tell(reader)

    def leave(self, reader: Reader) -> None:
        self._move(reader, {})

    def show(self, table_id: int, to_act: set[int]) -> None:
        if table_id in self.followers and to_act != self._to_act.get(table_id):
            self._to_act[table_id] = to_act
            for reader in self.followers[table_id]:
                self._tell(reader)

    def _move(self, reader: Reader, tables: dict[int, Any]) -> None:
        before = self._tables.pop(reader, {})
        if tables:
            self._tables[reader] = tables
        for table_id in before.keys() - tables.keys():
            self.followers[table_id].discard(reader)
            if not self.followers[table_id]:
                del self.followers[table_id]
                self._to_act.pop(table_id, None)
                self._on_unfollowed(table_id)
        for table_id in tables.keys() - before.keys():
            self.followers.setdefault(table_id, set()).add(reader)
            self._on_followed(table_id)

    def _tell(self, reader: Reader) -> None:
        tables = self._tables.get(reader, {})
        turns = [table for pk, table in tables.items() if reader.player_id in self._to_act.get(pk, ())]
        if turns != reader.news.get(TURNS):
            reader.news[TURNS] = turns
            reader.tell({TURNS: turns})
