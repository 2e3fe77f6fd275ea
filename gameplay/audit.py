"""Proving the stacks, the pots and the finished hands against the books."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec
from django.db.models import CharField, Value
from django.db.models.functions import Concat

from casino.ledger.models import Account, Entry, Line
from casino.room.errors import FailedCheck
from tables.models import Sitting, Table
from tables.settlement import hand_key

from . import phh, store
from .checks import check_hand
from .models import PlayedHand

BATCH = 500

Posted = Counter[tuple[str, str]]  # chips, by account code and purpose


def problems() -> Iterator[str]:
    yield from _stacks()
    yield from _tables()
    yield from _hands()


def _stacks() -> Iterator[str]:
    seated = Sitting.objects.current()
    for table_id, seat, stack, balance in seated.values_list("table", "seat", "stack", "account__balance"):
        if stack != balance:
            yield f"Table {table_id}, seat {seat} has {stack:,} chips, but the books say {balance:,}."
    stranded = (
        Account.objects.filter(kind=Account.Kind.STACK).exclude(balance=0).exclude(pk__in=seated.values("account"))
    )
    for code, balance in stranded.values_list("code", "balance"):
        yield f"Account {code} holds {balance:,} chips that are in no seat."


def _tables() -> Iterator[str]:
    books: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for table_id, seat, *held in Sitting.objects.current().values_list(
        "table", "seat", "account__player", "account__balance"
    ):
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
    last = 0
    while hands := list(PlayedHand.objects.filter(pk__gt=last).order_by("pk")[:BATCH]):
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
        last = hands[-1].pk
    keys = PlayedHand.objects.annotate(
        key=Concat(Value("hand:"), "table", Value(":"), "number", output_field=CharField())
    )
    entries = Entry.objects.filter(kind=Entry.Kind.HAND).values_list("key", flat=True)
    for key in entries.difference(keys.values_list("key", flat=True)):
        yield f"Entry {key} has no record of its hand."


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
