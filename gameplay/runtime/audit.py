"""Checks the seats and the running hands against the ledger."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce

from casino.core.encryption import MissingKey
from casino.core.errors import FailedCheck
from casino.ledger.models import Account
from gameplay.dealer.invariants import check_hand
from tables.models import Sitting, Table

from . import store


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


def problems() -> Iterator[str]:
    yield from stack_problems()
    books: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    owner = Coalesce("account__player", "player", output_field=BigIntegerField())
    chips = Coalesce("account__balance", "stack", output_field=BigIntegerField())
    for table_id, seat, *held in Sitting.objects.current().values_list("table", "seat", owner, chips):
        books[table_id][seat] = (held[0], held[1])
    for table in Table.objects.exclude(status=Table.Status.CLOSED):
        if table.status == Table.Status.FROZEN:
            yield f"Table {table.pk} is frozen: {table.frozen_reason}"
        try:
            state = store.restore(store.StateRow(table.pk, table.version, bytes(table.state)))
            if {number: (seat.player_id, seat.stack) for number, seat in state.seats.items()} != books[table.pk]:
                raise FailedCheck("The dealer's stacks are not those in the books.")
            if state.live_hand:
                check_hand(state, state.live_hand)
        except (FailedCheck, MissingKey) as error:
            yield f"Table {table.pk}: {error}"
        except msgspec.DecodeError:
            yield f"Table {table.pk}: its state cannot be read."
