"""What players do with their seats. `key` names a request that moves chips, so that a repeat does nothing."""

from datetime import datetime, timedelta
from typing import NamedTuple

from casino.clock import room_time
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.core.errors import Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger import accounts, limits
from casino.ledger.models import Entry
from casino.ledger.services import is_posted, transfer
from casino.players.actors import Authorized
from gameplay.dealer.terms import terms_of
from gameplay.engine import wording
from tables import guests
from tables.models import Sitting, Table
from tables.services import lock_for_change, require_cash, require_open, require_undrained, without_state
from tables.waitlist import admission

RETURN_WINDOW = timedelta(hours=1)  # whoever returns within it brings back the stack they left with


class Quote(NamedTuple):
    """What a player may buy in or top up for. `most` is below `least` when they cannot."""

    wallet: int
    least: int
    most: int
    allowance: int | None = None
    removed_until: datetime | None = None


def quote(*, table_id: int, player_id: int) -> Quote:
    table = without_state(table_id)
    require_cash(table)
    least, most, allowance = chip_range(table, player_id)
    wallet = accounts.wallet_balance(player_id)
    until = admission.removed_until(table, player_id)
    return Quote(wallet, least, 0 if until else min(most, wallet), allowance, until)


def chip_range(table: Table, player_id: int) -> tuple[int, int, int | None]:
    """The least and the most that this player may bring now, whatever their wallet, and what their limits leave."""
    sitting = _sitting_of(table, player_id)
    least, most = _top_up_range(table, sitting) if sitting else _buy_in_range(table, player_id)
    own = limits.allowance(player_id)
    return (least, min(most, own.left), own.left) if own else (least, most, None)


def sit(*, table_id: int, player_id: int, seat: int, amount: int, key: str, shown: Terms | None = None) -> None:
    key = f"buy-in:{table_id}:{player_id}:{key}"
    with lock_for_change(table_id) as table:
        if is_posted(key):
            return
        require_cash(table)
        require_open(table)
        require_undrained()
        _require_stakes(table, shown)
        guests.require_guest(table.guest_list_id, player_id)
        admission.require_not_removed(table, player_id)
        waitlist = admission.Waitlist(table)
        if player_id in waitlist.seated:
            raise Refused("You already have a seat at this table.")
        if not 1 <= seat <= table.seats:
            raise Refused(f"This table has seats 1 to {table.seats}.")
        if seat in waitlist.seated.values():
            raise Refused(f"Seat {seat} is taken.")
        admission.admit(waitlist, player_id, seat)
        least, most = _buy_in_range(table, player_id)
        if table.min_buy_in <= amount < least:
            raise Refused(
                f"You left this table with {formats.number(least)} "
                f"chips less than an hour ago, and must bring them back."
            )
        if not least <= amount <= most:
            raise Refused(f"The buy-in is from {formats.number(least)} to {formats.number(most)} chips.")
        account = accounts.stack(table_id, player_id)
        sitting = Sitting.objects.create(table=table, player_id=player_id, seat=seat, account=account, stack=amount)
        _bring_chips(sitting, amount, Entry.Kind.BUY_IN, key)


def top_up(*, table_id: int, player_id: int, amount: int, key: str, shown: Terms | None = None) -> None:
    """The chips leave the wallet now. A hand in progress is played without them."""
    key = f"top-up:{table_id}:{player_id}:{key}"
    with lock_for_change(table_id) as table:
        if is_posted(key):
            return
        require_cash(table)
        require_open(table)
        _require_stakes(table, shown)
        sitting = _sitting(table, player_id)
        least, most = _top_up_range(table, sitting)
        if most < least:
            raise Refused(f"You cannot top up beyond the maximum buy-in of {formats.number(table.max_buy_in)} chips.")
        if not least <= amount <= most:
            raise Refused(f"You can add from {formats.number(least)} to {formats.number(most)} chips.")
        _bring_chips(sitting, amount, Entry.Kind.TOP_UP, key)
        if not sitting.stack:
            sitting.status, sitting.sat_out_at = Sitting.Status.PLAYING, None
        sitting.stack += amount
        sitting.save(update_fields=["stack", "status", "sat_out_at"])


def sit_out(*, table_id: int, player_id: int) -> None:
    with lock_for_change(table_id) as table:
        sitting = _sitting(table, player_id)
        if sitting.status == Sitting.Status.PLAYING:
            sitting.status, sitting.sat_out_at = Sitting.Status.SITTING_OUT, room_time.time()
            sitting.save(update_fields=["status", "sat_out_at"])


def come_back(*, table_id: int, player_id: int, shown: Terms | None = None) -> None:
    """Puts a player who is sitting out, or has asked to leave, back into play. Only `shown` accepts new terms."""
    with lock_for_change(table_id) as table:
        sitting = _sitting(table, player_id)
        limits.admit(player_id=player_id)
        if table.kind == Table.Kind.TOURNAMENT and (sitting.status == Sitting.Status.LEAVING or not sitting.stack):
            raise Refused("You are out of this tournament.")
        if not sitting.stack:
            raise Refused("You have no chips at this table. Top up to play on.")
        _accept_terms(table, sitting, shown)
        if sitting.status != Sitting.Status.PLAYING:
            sitting.status, sitting.sat_out_at, sitting.timeouts = Sitting.Status.PLAYING, None, 0
            sitting.save(update_fields=["status", "sat_out_at", "timeouts"])


def leave(*, table_id: int, player_id: int) -> None:
    """The dealer returns the stack as soon as the player is in no hand. A tournament's player is only absent."""
    with lock_for_change(table_id) as table:
        sittings = table.sittings.current().filter(player_id=player_id)
        if table.kind == Table.Kind.TOURNAMENT:
            sittings.filter(status=Sitting.Status.PLAYING).update(status=Sitting.Status.SITTING_OUT)
        else:
            sittings.update(status=Sitting.Status.LEAVING)


def _accept_terms(table: Table, sitting: Sitting, shown: Terms | None) -> None:
    if shown is not None:
        _require_stakes(table, shown)
        sitting.agreed = None
        sitting.save(update_fields=["agreed"])
    elif sitting.must_accept(table):
        raise Refused(f"The terms have changed. {_in_words(table)} Accept them to play on. You may need to reload.")


def _require_stakes(table: Table, shown: Terms | None) -> None:
    require_unchanged(shown, table.terms, _in_words(table))


def _in_words(table: Table) -> str:
    terms = terms_of(table)
    stakes = (
        f"{wording.limit(terms, formats.number).lower()}, "
        f"with an ante of {formats.number(table.ante)} and a minimum bet of {formats.number(table.min_bet)}"
    )
    return (
        f"It is now {table.get_game_display()}, {stakes}. "
        f"{wording.fee_name(terms)}: {wording.fee(terms, formats.number).lower()}."
    )


def _buy_in_range(table: Table, player_id: int) -> tuple[int, int]:
    recent = admission.ended_sittings(table, player_id, within=RETURN_WINDOW)
    left_with = recent[-1].stack if recent else 0
    return max(table.min_buy_in, left_with), max(table.max_buy_in, left_with)


def _top_up_range(table: Table, sitting: Sitting) -> tuple[int, int]:
    """The least and the most. A player with no chips left must bring the minimum buy-in."""
    return 1 if sitting.stack else table.min_buy_in, max(table.max_buy_in - sitting.stack, 0)


def _bring_chips(sitting: Sitting, amount: int, kind: Entry.Kind, key: str) -> None:
    assert sitting.account
    transfer(
        key=key,
        kind=kind,
        source=accounts.wallet(sitting.player_id),
        target=sitting.account,
        amount=amount,
        actor=Authorized(person_id=sitting.player_id),
    )


def _sitting_of(table: Table, player_id: int) -> Sitting | None:
    return Prepared(
        lambda table_id, player_id: Sitting.objects.current().filter(table=table_id, player=player_id),
        table.pk,
        player_id,
    ).first()


def _sitting(table: Table, player_id: int) -> Sitting:
    if not (sitting := _sitting_of(table, player_id)):
        raise Refused("You have no seat at this table.")
    if sitting.removed:
        raise Refused("The floor has removed you from this table.")
    return sitting
