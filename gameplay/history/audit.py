"""Audits finished hands: each is replayed from its deck, and must give the chips that were moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Exists, F, OuterRef, QuerySet, Sum

from casino.core.console.cores import Map
from casino.core.console.progress import progress
from casino.core.errors import FailedCheck
from casino.ledger.models import Entry, Line
from gameplay import engine, phh
from gameplay.models import PlayedHand
from tables.models import Sitting, Table
from tables.seats.settlement import hand_key

from .decks import as_dealt
from .recorded_hand import RecordedHand

BATCH = 500

Moved = Counter[tuple[int | None, str]]  # chips, by player and purpose. The rake is no player's.


def to_replay(since: datetime | None) -> QuerySet[PlayedHand]:
    """Every hand, or those since then and the rest of any table of theirs that is off the books."""
    hands = PlayedHand.objects.all()
    if not since:
        return hands
    recent = hands.filter(ended_at__gte=since)
    return recent | hands.filter(table__in=recent.exclude(table__kind=Table.Kind.CASH).values("table"))


def problems(since: datetime | None = None, spread: Map = map) -> Iterator[str]:
    gains: dict[int, Counter[int | None]] = defaultdict(Counter)  # off the books, by table and player
    ids = list(to_replay(since).order_by("pk").values_list("pk", flat=True))
    for start in progress(range(0, len(ids), BATCH), "Replaying hands"):
        hands = PlayedHand.objects.filter(pk__in=ids[start : start + BATCH]).annotate(kind=F("table__kind"))
        replayed = spread(_moved_or_fault, hands)
        posted = _posted([hand_key(hand.table_id, hand.number) for hand in hands])
        for hand, moved in zip(hands, replayed, strict=True):
            if isinstance(moved, FailedCheck):
                yield f"{hand}: {moved}"
            elif hand.kind != Table.Kind.CASH:
                for (player_id, _), chips in moved.items():
                    gains[hand.table_id][player_id] += chips
            elif moved != posted[hand.table_id, hand.number]:
                yield f"{hand}: its entry is not what its actions give."
    yield from _unexplained(gains, every_table=not since)
    yield from _unrecorded()


def _moved_or_fault(played: PlayedHand) -> Moved | FailedCheck:
    try:
        return _replay(played)
    except FailedCheck as fault:
        return fault


def _replay(played: PlayedHand) -> Moved:
    try:
        recorded = RecordedHand(played)
        hand = as_dealt(recorded)
    except (phh.BadRecord, engine.IllegalMove, LookupError, ValueError):
        raise FailedCheck("Its deal cannot be checked, because its record or its deck cannot be read.") from None
    if not hand.over:
        raise FailedCheck("Its record is unfinished.")
    if hand.stakes.game != played.game:
        raise FailedCheck(f"Its record is of another game than {played.game!r}.")
    result, record = engine.settle(hand), recorded.steps.record
    stacks = [result.stacks[seat] for seat in hand.players]
    stated = record.finishing_stacks, record.rake, played.pot, played.rake
    computed = stacks, result.rake, hand.pot, result.rake
    if stated != computed:
        raise FailedCheck(f"Its record has the stacks, rake and pot {stated[:3]}, but its actions give {computed[:3]}.")
    moved: Moved = Counter({(None, Line.Purpose.RAKE): result.rake})
    for (seat, player), ante in zip(hand.players.items(), record.antes_paid, strict=True):
        moved[recorded.player_ids[seat], Line.Purpose.ANTE] -= ante
        moved[recorded.player_ids[seat], Line.Purpose.PLAY] += result.won[seat] - player.total + ante
    return moved


def _posted(keys: list[str]) -> dict[tuple[int | None, int | None], Moved]:
    """By the table of each line's account, and the number of the hand."""
    posted: dict[tuple[int | None, int | None], Moved] = defaultdict(Counter)
    columns = "account__table_id", "entry__hand_number", "account__player", "purpose", "amount"
    for table_id, number, player_id, purpose, amount in Line.objects.filter(entry__key__in=keys).values_list(*columns):
        posted[table_id, number][player_id, purpose] += amount
    return posted


def _unexplained(gains: dict[int, Counter[int | None]], every_table: bool) -> Iterator[str]:
    """Where chips are not in the ledger, a player's hands at a table must explain all that they gained there."""
    sittings = Sitting.objects.exclude(table__kind=Table.Kind.CASH).values_list("table", "player")
    for table_id, player_id, gain in sittings.annotate(gain=Sum(F("stack") - F("brought"))):
        if every_table or table_id in gains:
            gains[table_id][player_id] -= gain
    for table_id, by_player in gains.items():
        for player_id, chips in by_player.items():
            if chips:
                yield f"Table {table_id}: the hands of player {player_id} leave {-chips:+,} chips unexplained."


def _unrecorded() -> Iterator[str]:
    recorded = PlayedHand.objects.filter(
        table=OuterRef("table_id"), number=OuterRef("hand_number"), table__kind=Table.Kind.CASH
    )
    for key in Entry.objects.filter(~Exists(recorded), kind=Entry.Kind.HAND).values_list("key", flat=True):
        yield f"Entry {key} has no record of its hand."
