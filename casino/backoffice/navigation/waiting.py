"""How much work waits on each page, for the roles that can do it."""

from typing import Any

from django.db.models import Count, QuerySet, Value

from casino.backoffice.floor.flags import open_flags
from casino.cashier import selectors as cage
from casino.cashier.services.shifts import COUNTERS
from casino.core.db.prepared import Prepared
from casino.invitations import selectors as invitations
from casino.players.roles import CAPABILITIES, Can
from gameplay.history.selectors import open_disputes

QUEUES: dict[str, tuple[QuerySet[Any], tuple[Can, ...]]] = {  # by route. Any one of the capabilities will do.
    "disputes": (open_disputes(), (Can.RULE_ON_DISPUTES,)),
    "flags": (open_flags(), (Can.RUN_TABLES,)),
    "cashier": (cage.pending_cash_outs(), (Can.SELL_AND_REDEEM,)),
    "approvals": (cage.pending_approvals(), (Can.APPROVE,)),
    "shifts": (cage.shifts_being_counted(), COUNTERS),
    "invitations": (invitations.waiting(), (Can.MANAGE_PLAYERS,)),
}


def counts() -> dict[str, int]:
    """In one query. It leaves out the pages where nothing waits."""
    return {route: count for route, count in Prepared(_counts) if count}


def for_role(role: str, counted: dict[str, int]) -> dict[str, int]:
    granted = CAPABILITIES.get(role, frozenset())
    return {route: count for route, count in counted.items() if granted.intersection(QUEUES[route][1])}


def _counts() -> Any:
    first, *rest = (
        rows.order_by().values_list(Value(route)).annotate(count=Count("*")) for route, (rows, _) in QUEUES.items()
    )
    return first.union(*rest, all=True)
