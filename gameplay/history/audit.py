"""Audits finished hands: each is replayed from its deck, and must give the chips that were moved."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet, Sum

from casino.core.console.cores import map_across_cores
from casino.core.console.progress import progress
from casino.core.db import sql
from casino.core.errors import FailedCheck
from casino.ledger.lines import of_entries
from casino.ledger.models import Entry, Line
from gameplay import engine, fairness, phh
from gameplay.models import PlayedHand
from tables.models import Sitting, Table
from tables.seats.settlement import hand_key

from .decks import as_dealt

BATCH = 500
WORTH_SPREADING = 10_000  # hands; starting a process takes as long as a few thousand
ANTE, PLAY, RAKE = Line.Purpose.ANTE.value, Line.Purpose.PLAY.value, Line.Purpose.RAKE.value

Moved = dict[tuple[int | None, int | None, str], int]  # chips, by table, player and purpose. The rake is no player's.
Gains = dict[tuple[int | None, int | None], int]  # off the books, by table and player


class Batch(NamedTuple):
    """All that it takes to check some hands without the database."""

    hands: list[sql.Row]  # the table, the number, and then what `_replay` takes
    posted: dict[tuple[int, int], Moved]  # by table and number, for each hand at a cash table


def to_replay(since: datetime | None) -> QuerySet[PlayedHand]:
    """Every hand, or those since then and the rest of any table of theirs that is off the books."""
    hands = PlayedHand.objects.all()
    if not since:
        return hands
    recent = hands.filter(ended_at__gte=since)
    return recent | hands.filter(table__in=recent.exclude(table__kind=Table.Kind.CASH).values("table"))


@contextmanager
def replaying(since: datetime | None, every_core: bool) -> Iterator[Iterator[str]]:
    """Gives the problems. With `every_core`, many hands are replayed in other processes while the block does more."""
    ids = array("q", to_replay(since).order_by("pk").values_list("pk", flat=True).iterator())
    starts = range(0, len(ids), BATCH)
    batches = (_read(ids[start : start + BATCH]) for start in starts)
    spread = every_core and len(ids) >= WORTH_SPREADING
    with map_across_cores(_check, batches) if spread else nullcontext(map(_check, batches)) as checked:
        yield _problems(checked, len(starts), every_table=not since)


def _problems(checked: Iterable[tuple[list[str], Gains]], batches: int, every_table: bool) -> Iterator[str]:
    gains = Counter[tuple[int | None, int | None]]()
    for faults, gained in progress(checked, "Replaying hands", batches):
        yield from faults
        gains.update(gained)
    yield from _unexplained(gains, every_table)
    yield from _unrecorded()


def _read(ids: Collection[int]) -> Batch:
    columns = "table_id, number, game, pot, rake, record, deck"
    hands = sorted(sql.select_among(f"SELECT {columns} FROM gameplay_playedhand", "id", ids))
    kinds = sql.select_among("SELECT id, kind FROM tables_table", "id", {hand[0] for hand in hands})
    cash = {table_id for table_id, kind in kinds if kind == Table.Kind.CASH}
    keys = {hand_key(*hand[:2]): hand[:2] for hand in hands if hand[0] in cash}
    numbers: dict[str, int] = dict(sql.select_among('SELECT "key", hand_number FROM ledger_entry', '"key"', keys))
    posted: dict[tuple[int, int], Moved] = {}
    for key, lines in of_entries(keys).items():
        moved = posted[keys[key]] = {}
        for line in lines if numbers.get(key) == keys[key][1] else ():
            whose = line.table_id, line.player, line.purpose
            moved[whose] = moved.get(whose, 0) + line.amount
    return Batch(hands, posted)


def _check(batch: Batch) -> tuple[list[str], Gains]:
    faults: list[str] = []
    gains: Gains = defaultdict(int)
    for table_id, number, *stored in batch.hands:
        try:
            moved = _replay(table_id, *stored)
            if (posted := batch.posted.get((table_id, number))) is None:
                for (_, player_id, _), chips in moved.items():
                    gains[table_id, player_id] += chips
            elif any(chips for _, chips in moved.items() ^ posted.items()):
                raise FailedCheck("its entry is not what its actions give.")
        except FailedCheck as fault:
            faults.append(f"{PlayedHand(table_id=table_id, number=number)}: {fault}")
    return faults, gains


def _replay(table_id: int, game: str, pot: int, rake: int, text: str, deck: bytes) -> Moved:
    try:
        steps = phh.Steps(text)
        player_ids = dict(zip(steps.seats, map(int, steps.record.players or ()), strict=True))
        hand = as_dealt(steps, fairness.decode(deck) if deck else None)
    except (phh.BadRecord, engine.IllegalMove, LookupError, ValueError):
        raise FailedCheck("Its deal cannot be checked, because its record or its deck cannot be read.") from None
    if not hand.over:
        raise FailedCheck("Its record is unfinished.")
    if hand.stakes.game != game:
        raise FailedCheck(f"Its record is of another game than {game!r}.")
    result, record = engine.settle(hand), steps.record
    stated = record.finishing_stacks, record.rake, pot, rake
    computed = list(result.stacks.values()), result.rake, hand.pot, result.rake
    if stated != computed:
        raise FailedCheck(f"Its record has the stacks, rake and pot {stated[:3]}, but its actions give {computed[:3]}.")
    moved: Moved = defaultdict(int, {(table_id, None, RAKE): result.rake})
    for (seat, player), ante in zip(hand.players.items(), record.antes_paid, strict=True):
        moved[table_id, player_ids[seat], ANTE] -= ante
        moved[table_id, player_ids[seat], PLAY] += result.won[seat] - player.total + ante
    return moved


def _unexplained(gains: Counter[tuple[int | None, int | None]], every_table: bool) -> Iterator[str]:
    """Where chips are not in the ledger, a player's hands at a table must explain all that they gained there."""
    replayed = {table_id for table_id, _ in gains}
    sittings = Sitting.objects.exclude(table__kind=Table.Kind.CASH).values_list("table", "player")
    for table_id, player_id, gain in sittings.annotate(gain=Sum(F("stack") - F("brought"))):
        if every_table or table_id in replayed:
            gains[table_id, player_id] -= gain
    for (table_id, player_id), chips in gains.items():
        if chips:
            yield f"Table {table_id}: the hands of player {player_id} leave {-chips:+,} chips unexplained."


def _unrecorded() -> Iterator[str]:
    recorded = PlayedHand.objects.filter(
        table=OuterRef("table_id"), number=OuterRef("hand_number"), table__kind=Table.Kind.CASH
    )
    for key in Entry.objects.filter(~Exists(recorded), kind=Entry.Kind.HAND).values_list("key", flat=True):
        yield f"Entry {key} has no record of its hand."
