"""Stores what the dealer did to stacks and seats. Each runs in the dealer's transaction, with the table locked."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from casino.clock import room_time
from casino.core.db import sql
from casino.core.db.prepared import Prepared
from casino.core.errors import FailedCheck
from casino.ledger import accounts
from casino.ledger.models import Entry, Line
from casino.ledger.services import Leg, post
from casino.players.actors import SYSTEM
from tables.models import Sitting, Table


class Outcome(NamedTuple):
    """One player's part in a finished hand."""

    sitting_id: int
    account_id: int
    ante: int
    net: int  # won, less everything put in
    stack: int  # afterward


def hand_key(table_id: int, number: int) -> str:
    return f"hand:{table_id}:{number}"


def settle_hand(*, table_id: int, number: int, outcomes: Sequence[Outcome], rake: int, rake_account_id: int) -> None:
    legs = [Leg(each.account_id, -each.ante, Line.Purpose.ANTE) for each in outcomes]
    legs += [Leg(each.account_id, play, Line.Purpose.PLAY) for each in outcomes if (play := each.net + each.ante)]
    if rake:
        legs.append(Leg(rake_account_id, rake, Line.Purpose.RAKE))
    balances = post(key=hand_key(table_id, number), kind=Entry.Kind.HAND, legs=legs, actor=SYSTEM, hand_number=number)
    if balances is None:
        raise FailedCheck(f"Hand {number} is already in the books.")
    if any(balances[each.account_id] != each.stack for each in outcomes):
        raise FailedCheck(f"The stacks after hand {number} do not match the books.")
    ids = [each.sitting_id for each in outcomes]
    sql.change(
        "UPDATE tables_sitting SET stack = (SELECT balance FROM ledger_account WHERE id = account_id) "
        f"WHERE id IN {sql.placeholders(ids)}",
        ids,
    )


def settle_play_chips(*, number: int, outcomes: Sequence[Outcome], now: float) -> None:
    """For chips that are not in the ledger. Each stack must have been what the dealer took it for."""
    rows = [(each.sitting_id, each.stack, each.stack - each.net) for each in outcomes]
    changed = sql.change(
        "UPDATE tables_sitting SET stack = new.column2, busted_at = CASE WHEN new.column2 = 0 THEN %s END, "
        "busted_with = CASE WHEN new.column2 = 0 THEN new.column3 ELSE 0 END "
        f"FROM (VALUES {', '.join(map(sql.placeholders, rows))}) AS new "
        "WHERE id = new.column1 AND stack = new.column3 AND account_id IS NULL",
        [now, *(value for row in rows for value in row)],
    )
    if changed != len(outcomes) or sum(each.net for each in outcomes) != 0:
        raise FailedCheck(f"The stacks after hand {number} do not match the count.")


def note_knockout(*, sitting_id: int, number: int, player_ids: Sequence[int]) -> None:
    """It counts only once the director places the player, who may yet rebuy."""
    Sitting.objects.filter(pk=sitting_id).update(busted_in=number, busted_by=player_ids)


def sit_out(*, sitting_id: int, now: float) -> None:
    Sitting.objects.filter(pk=sitting_id).update(status=Sitting.Status.SITTING_OUT, sat_out_at=now)


def carry_terms_over(*, sitting_id: int) -> None:
    Sitting.objects.filter(pk=sitting_id).update(agreed=None)


def stand_up(*, table_id: int, sitting_ids: Collection[int]) -> None:
    """Returns the stacks. Wallets are locked in the order of their players, the same at every table."""
    for sitting in Prepared(_by_player, sitting_ids):
        if sitting.account is None:
            continue
        if sitting.stack != sitting.account.balance:
            raise FailedCheck(f"The stack in seat {sitting.seat} does not match the books.")
        if sitting.stack:
            legs = [Leg(sitting.account.pk, -sitting.stack), Leg(accounts.wallet(sitting.player_id).pk, sitting.stack)]
            post(key=f"cash-out:{sitting.pk}", kind=Entry.Kind.CASH_OUT, legs=legs, actor=SYSTEM)
    Sitting.objects.filter(pk__in=sitting_ids).update(ended_at=room_time.now())
    Table.objects.filter(pk=table_id, waitlist_due=False).update(waitlist_due=True)


def _by_player(sitting_ids: Collection[int]) -> QuerySet[Sitting]:
    return Sitting.objects.filter(pk__in=sitting_ids).select_related("account").order_by("player_id")


def stop_for_director(*, table_id: int, hand_number: int, clocks: Mapping[int, tuple[float, int]]) -> None:
    """Marks the table as stopped for the tournament's director. `clocks` has each sitting's time bank and timeouts."""
    sittings = [Sitting(pk=pk, time_bank=bank, timeouts=timeouts) for pk, (bank, timeouts) in clocks.items()]
    Sitting.objects.bulk_update(sittings, ["time_bank", "timeouts"])
    sql.change(
        "UPDATE tables_table SET stopped_after = %s, needs_director = TRUE WHERE id = %s", [hand_number, table_id]
    )


def finish_closing(*, table_id: int) -> None:
    Table.objects.filter(pk=table_id).update(status=Table.Status.CLOSED)
