from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django import template

from casino.clock import room_time
from casino.core import formats
from casino.core.db.prepared import Prepared
from casino.ledger import gaming_days
from casino.ledger.models import Line
from casino.players.models import Player
from casino.room.models import Room

from .. import selectors
from ..models import Approval, CashOut, Receipt, Shift

register = template.Library()


@register.filter
def cash_out_label(status: str) -> str:
    return str(CashOut.Status(status).label)


@register.simple_tag
def held_for(player: Player) -> dict[str, Any]:
    cash_outs = list(Prepared(lambda pk: selectors.pending_cash_outs().filter(player=pk), player.pk))
    corrections = list(Prepared(lambda pk: selectors.holding_chips().filter(player=pk), player.pk))
    chips = sum(each.chips for each in cash_outs) - sum(each.chips for each in corrections)
    return {"cash_outs": cash_outs, "corrections": corrections, "chips": chips}


@register.inclusion_tag("cashier/player_section.html", takes_context=True)
def cashier_section(context: template.Context, player: Player) -> dict[str, Any]:
    return {
        "player": player,
        "can": context["can"],
        "room": context["room"],
        "approvals": selectors.pending_approvals().filter(player=player),
        "receipts": selectors.latest_receipts().filter(player=player)[:5],
    }


@register.filter
def with_gaming_days(rows: Iterable[Receipt | Line], room: Room) -> list[Any]:
    """Gives each row a `gaming_day`."""
    found: list[Any] = list(rows)
    days = gaming_days.of_entries(dict(map(_posting, found)), room)
    for row in found:
        row.gaming_day = days[_posting(row)[0]]
    return found


@register.filter
def gaming_day(receipt: Receipt, room: Room) -> date:
    return gaming_days.of_entries({receipt.entry_id: receipt.at}, room)[receipt.entry_id]


@register.filter
def with_days_decided(approvals: Iterable[Approval], room: Room) -> list[tuple[Approval, date]]:
    moments = {approval: approval.decided_at or approval.requested_at for approval in approvals}
    days = gaming_days.of_moments(moments.values(), room)
    return [(approval, days[at]) for approval, at in moments.items()]


@register.filter
def with_days_worked(shifts: Iterable[Shift], room: Room) -> list[tuple[Shift, str]]:
    """Each shift, and the gaming days that it has run on."""
    spans = {shift: (shift.opened_at, shift.closed_at or room_time.now()) for shift in shifts}
    days = gaming_days.of_moments([at for span in spans.values() for at in span], room)
    return [(shift, _days_in_words(days[opened], days[closed])) for shift, (opened, closed) in spans.items()]


@register.filter
def days_worked(shift: Shift, room: Room) -> str:
    return with_days_worked([shift], room)[0][1]


def _posting(row: Receipt | Line) -> tuple[int, datetime]:
    """Its entry's id and time."""
    return (row.entry_id, row.at) if isinstance(row, Receipt) else (row.entry.pk, row.entry.posted_at)


def _days_in_words(first: date, last: date) -> str:
    if first >= last:
        return f"Gaming day {formats.when(first)}"
    return f"Gaming days {formats.when(first, 'day' if first.year == last.year else 'date')} to {formats.when(last)}"
