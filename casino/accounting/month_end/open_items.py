"""What was begun by a period's end and is still unfinished. Whatever finishes it is booked on a later day."""

from typing import NamedTuple

from django.urls import reverse

from casino.cashier import selectors as cage
from casino.cashier.models import Shift
from casino.cashier.settling import selectors as settling
from casino.clock import room_time
from casino.players.roles import Can
from gameplay.models import Dispute
from tables.tournaments.models import Tournament

from ..reports.periods import Period


class OpenItem(NamedTuple):
    """It gives no amounts, since an open shift's would spoil its blind count."""

    title: str
    number: int
    effect: str
    link: str = ""
    needs: Can = Can.READ_BOOKS  # to follow the link


def open_items(period: Period) -> list[OpenItem]:
    end, settlement = period.ends_at or room_time.now(), settling.latest()
    unfinished = (Tournament.Status.RUNNING, Tournament.Status.PAUSED)
    items = [
        OpenItem("Gaming day still open", int(not period.closed), "It closes by itself. The pack stops before it."),
        OpenItem(
            "Shifts not closed",
            Shift.objects.filter(closed_at=None, opened_at__lte=end).count(),
            "Their drawers have not been counted, so any over or short is yet to come.",
            reverse("shifts"),
        ),
        OpenItem(
            "Requests waiting for approval",
            cage.pending_approvals().filter(requested_at__lte=end).count(),
            "Nothing is in the books until a second person agrees.",
            reverse("approvals"),
        ),
        OpenItem(
            "Cash-outs not paid",
            cage.pending_cash_outs().filter(requested_at__lte=end).count(),
            "The room still owes these chips.",
            reverse("cashier"),
            Can.SELL_AND_REDEEM,
        ),
        OpenItem(
            "Disputes without a ruling",
            Dispute.objects.filter(ruled_at=None, raised_at__lte=end).count(),
            "A ruling may carry compensation.",
            reverse("disputes"),
            Can.RULE_ON_DISPUTES,
        ),
        OpenItem(
            "Tournaments not finished",
            Tournament.objects.filter(status__in=unfinished, started_at__lte=end).count(),
            "Their prizes are still in the pools.",
            reverse("tournaments"),
        ),
    ]
    if settlement and settlement.cut_off <= end:
        unpaid, effect = settling.unpaid(settlement).count(), "They are still in players' wallets and markers."
        items.append(OpenItem("Settling-up payments not made", unpaid, effect, settlement.get_absolute_url()))
    return [item for item in items if item.number]
