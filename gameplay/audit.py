"""Proving the stacks, the pots and the finished hands against the books."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec
from django.db.models import BigIntegerField, CharField, F, QuerySet, Sum, Value
from django.db.models.functions import Coalesce, Concat

from casino.ledger.models import Account, Entry, Line
from casino.room.errors import FailedCheck
from tables.models import Sitting, Table
from tables.settlement import hand_key

from . import phh, store
from .checks import check_hand
from .engine import IllegalMove
from .history.decks import fault_in
from .history.past import Past
from .models import PlayedHand

BATCH = 500

Posted = Counter[tuple[str, str]]  # chips, by account code and purpose


def problems() -> Iterator[str]:
    yield from stack_problems()
    yield from _tables()
    yield from _hands()
    yield from _deals()
    yield from _off_book_hands()


def stack_problems() -> Iterator[str]:
    seated = Sitting.objects.current().filter(table__kind=Table.Kind.CASH)
    held = seated.annotate(balance=Coalesce("account__balance", 0))
    for table_id, seat, stack, balance in held.values_list("table", "seat", "stack", "balance"):
        if stack != balance:
            yield f"Table {table_id}, seat {seat} has {stack:,} chips, but the books say {balance:,}."
    stranded = (
        Account.objects.filter(kind=Account.Kind.STACK).exclude(balance=0).exclude(pk__in=seated.values("account"))
    )
    for code, balance in stranded.values_list("code", "balance"):
        yield f"Account {code} holds {balance:,} chips that are in no seat."


def _tables() -> Iterator[str]:
    books: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    owner = Coalesce("account__player", "player", output_field=BigIntegerField())
    chips = Coalesce("account__balance", "stack", output_field=BigIntegerField())
    for table_id, seat, *held in Sitting.objects.current().values_list("table", "seat", owner, chips):
        books[table_id][seat] = (held[0], held[1])
    for table in Table.objects.exclude(status=Table.Status.CLOSED):
        if table.status == Table.Status.FROZEN:
            yield f"Table {table.pk} is frozen: {table.frozen_reason}"
        try:
            state = store.restore(store.Row(table.pk, table.version, bytes(table.state)))
            if {number: (seat.player_id, seat.stack) for number, seat in state.seats.items()} != books[table.pk]:
                raise FailedCheck("The dealer's stacks are not those in the books.")
            if state.live_hand:
                check_hand(state, state.live_hand)
        except FailedCheck as error:
            yield f"Table {table.pk}: {error}"
        except msgspec.DecodeError:
            yield f"Table {table.pk}: its state cannot be read."


def _hands() -> Iterator[str]:
    played = PlayedHand.objects.filter(table__kind=Table.Kind.CASH)
    for hands in _batches(played):
        posted: dict[str, Posted] = {hand_key(hand.table_id, hand.number): Counter() for hand in hands}
        lines = Line.objects.filter(entry__key__in=posted).values_list(
            "entry__key", "account__code", "purpose", "amount"
        )
        for key, code, purpose, amount in lines:
            posted[key][code, purpose] += amount
        for hand in hands:
            try:
                if _owed(hand) != posted[hand_key(hand.table_id, hand.number)]:
                    yield f"{hand}: its entry is not what its actions give."
            except phh.BadRecord as error:
                yield f"{hand}: {error}"
    keys = played.annotate(key=Concat(Value("hand:"), "table", Value(":"), "number", output_field=CharField()))
    entries = Entry.objects.filter(kind=Entry.Kind.HAND).values_list("key", flat=True)
    for key in entries.difference(keys.values_list("key", flat=True)):
        yield f"Entry {key} has no record of its hand."


def _off_book_hands() -> Iterator[str]:
    """Where chips are not in the ledger, a player's hands at a table must explain all that they gained there."""
    sittings = Sitting.objects.exclude(table__kind=Table.Kind.CASH).values_list("table", "player")
    gains = sittings.annotate(gain=Sum(F("stack") - F("brought")))
    unexplained = Counter({(table_id, str(player_id)): gain for table_id, player_id, gain in gains})
    for hands in _batches(PlayedHand.objects.exclude(table__kind=Table.Kind.CASH)):
        for hand in hands:
            try:
                outcome = phh.outcome(hand.record)
            except phh.BadRecord as error:
                yield f"{hand}: {error}"
                continue
            for player, before, after in zip(
                outcome.players, outcome.starting_stacks, outcome.finishing_stacks, strict=True
            ):
                unexplained[hand.table_id, player] -= after - before
    for (table_id, player), chips in unexplained.items():
        if chips:
            yield f"Table {table_id}: the hands of player {player} leave {chips:+,} chips unexplained."


def _batches(hands: QuerySet[PlayedHand]) -> Iterator[list[PlayedHand]]:
    last = 0
    while batch := list(hands.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield batch
        last = batch[-1].pk


def _deals() -> Iterator[str]:
    for hands in _batches(PlayedHand.objects.all()):
        for hand in hands:
            try:
                fault = fault_in(Past(hand))
            except (phh.BadRecord, IllegalMove, LookupError, ValueError):
                fault = "Its deal cannot be checked, because its record or its deck cannot be read."
            if fault:
                yield f"{hand}: {fault}"


def _owed(hand: PlayedHand) -> Posted:
    """Replays the hand through the engine."""
    outcome = phh.outcome(hand.record)
    owed: Posted = Counter({(f"rake:{hand.table_id}", Line.Purpose.RAKE): outcome.rake})
    for player, before, ante, after in zip(
        outcome.players, outcome.starting_stacks, outcome.antes, outcome.finishing_stacks, strict=True
    ):
        code = f"stack:{hand.table_id}:{player}"
        owed[code, Line.Purpose.ANTE], owed[code, Line.Purpose.PLAY] = -ante, after - before + ante
    return owed
