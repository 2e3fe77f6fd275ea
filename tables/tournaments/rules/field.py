"""A tournament's tables and players in memory, and how they are kept balanced."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from random import Random

MAX_STOPPING = 8  # tables stopped at once so that the first to end its hand can give up a player


@dataclass(eq=False)
class Entrant:
    entry_id: int
    player_id: int
    stack: int
    seat: int = 0
    sitting_id: int = 0
    moves: int = 0
    time_bank: float | None = None  # a newcomer's is full
    timeouts: int = 0
    absent: bool = False
    removed: bool = False
    has_rebuy: bool = False  # has one left, and is there to take it
    rebuy_by: float | None = None
    busted_at: float | None = None
    busted_with: int = 0  # the stack at the start of that hand
    busted_in: int = 0  # its number
    busted_by: Sequence[int] = ()  # the players who share the knockout
    place: int | None = None


@dataclass(eq=False)
class FieldTable:
    """One table. Players leave it only while it is stopped."""

    number: int
    table_id: int = 0
    taken: set[int] = field(default_factory=set)  # seats
    entrants: list[Entrant] = field(default_factory=list)  # all if it is stopped; otherwise at least the busted
    stopped: bool = True  # its dealer waits for the director
    stopping: bool = False  # its dealer will stop, after one more hand at most
    frozen: bool = False

    @property
    def size(self) -> int:
        return len(self.taken)

    @property
    def settled(self) -> bool:
        """Whether it is stopped and every player has chips."""
        return self.stopped and all(entrant.stack for entrant in self.entrants)

    def unseat(self, entrant: Entrant) -> None:
        self.entrants.remove(entrant)
        self.taken.remove(entrant.seat)


@dataclass
class Field:
    """A tournament's tables and players. The last five lists record the decisions made since it was loaded."""

    seats: int  # at each table
    tables: list[FieldTable]
    newcomers: list[Entrant]
    last_number: int = 0
    offered: list[tuple[Entrant, FieldTable]] = field(default_factory=list)  # a rebuy
    placed: list[Entrant] = field(default_factory=list)
    gone: list[tuple[Entrant, FieldTable]] = field(default_factory=list)
    seated: list[tuple[Entrant, FieldTable | None, FieldTable]] = field(default_factory=list)  # from, and to
    broken: list[FieldTable] = field(default_factory=list)

    @property
    def stopped(self) -> bool:
        return all(table.stopped for table in self.tables)

    def standings(self) -> list[Entrant]:
        """The players by stack, and between equals by entry. Every table must have stopped."""
        entrants = [entrant for table in self.tables for entrant in table.entrants]
        return sorted(entrants, key=lambda entrant: (-entrant.stack, entrant.entry_id))

    def balance(self, rng: Random) -> list[FieldTable]:
        """Seats the newcomers, breaks tables and evens out the rest. Returns those that must stop to go further."""
        players = sum(table.size for table in self.tables) + len(self.newcomers)
        needed = ceil(players / self.seats)
        while len(self.tables) < needed:
            self.last_number += 1
            self.tables.append(FieldTable(self.last_number))
        self._reseat([(entrant, None) for entrant in self.newcomers] + self._break_down_to(needed), rng)
        self.newcomers = []
        fair = players // len(self.tables)
        while (over := self._oversized(fair)) and (source := next((each for each in over if each.settled), None)):
            entrant = min(source.entrants, key=lambda each: (each.moves, rng.random()))
            source.unseat(entrant)
            self._reseat([(entrant, source)], rng)
        if len(self.tables) > needed:
            over = sorted(self.tables, key=lambda table: (not table.stopping, table.size))
        return [table for table in over if not table.frozen][:MAX_STOPPING]

    def _break_down_to(self, needed: int) -> list[tuple[Entrant, FieldTable | None]]:
        settled = sorted((each for each in self.tables if each.settled), key=lambda table: (table.size, -table.number))
        broken = settled[: len(self.tables) - needed]
        self.broken += broken
        self.tables = [table for table in self.tables if table not in broken]
        return [(entrant, table) for table in broken for entrant in table.entrants]

    def _oversized(self, fair: int) -> list[FieldTable]:
        """The tables that must give up a player, largest first. None goes below `fair`, to save later moves."""
        most = max(min(table.size for table in self.tables) + 1, fair)
        return sorted(
            (each for each in self.tables if each.size > most), key=lambda each: (-each.size, not each.stopping)
        )

    def _reseat(self, movers: list[tuple[Entrant, FieldTable | None]], rng: Random) -> None:
        """Draws seats, always at a smallest table."""
        rng.shuffle(movers)
        smallest: list[FieldTable] = []
        for entrant, source in movers:
            if not smallest:
                least = min(table.size for table in self.tables)
                smallest = [table for table in self.tables if table.size == least]
                rng.shuffle(smallest)
            table = smallest.pop()
            entrant.seat = rng.choice([seat for seat in range(1, self.seats + 1) if seat not in table.taken])
            entrant.moves += source is not None
            table.taken.add(entrant.seat)
            table.entrants.append(entrant)
            self.seated.append((entrant, source, table))
