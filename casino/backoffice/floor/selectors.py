"""What the live screen shows, in a fixed number of queries. None loads a table's state or reads a past hand."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Case, Count, Prefetch, Q, QuerySet, When
from django.urls import reverse
from django.utils.text import capfirst

from casino.cashier import selectors as cage
from casino.clock import room_time
from casino.ops.audit import background
from casino.ops.audit.models import LedgerCheck
from casino.players.roles import CAPABILITIES, Can
from gameplay.history.selectors import open_disputes
from tables.models import Sitting, Table
from tables.selectors import count_at, tables, with_drained
from tables.tournaments.models import Tournament
from tables.waitlist.models import WaitlistSpot

from . import flags

STALLED_SECONDS = 15  # past a deadline
UNCHECKED = timedelta(minutes=3)
SOON = timedelta(hours=24)
MOST_TOURNAMENTS = 8


class Queue(NamedTuple):
    """Things that wait for a person. `url` is empty for a reader who may not open them."""

    waiting: int
    title: str
    detail: str
    url: str


class Books:
    def __init__(self) -> None:
        self.check = LedgerCheck.objects.first() or LedgerCheck()
        self.audit = background.finished().first()
        self.auditing = background.under_way().exists()

    @property
    def verdict(self) -> str:
        """An embedded room's slow queue does one thing at a time, so its check waits for an audit."""
        if self.check.problems or (self.audit and self.audit.problems):
            return "failed"
        checked_at = self.check.checked_at
        return "balanced" if checked_at and (self.auditing or room_time.now() - checked_at < UNCHECKED) else "unchecked"


def overdue() -> Q:
    """Matches tables or tournaments that are well past a deadline. A `due_at` of 0 is no deadline."""
    return Q(due_at__gt=0, due_at__lt=room_time.time() - STALLED_SECONDS)


def headcount() -> dict[str, int]:
    live = Table.objects.filter(status__in=Table.UNCLOSED).aggregate(
        tables=Count("pk", filter=~Q(kind=Table.Kind.PRACTICE)),
        paused=Count("pk", filter=Q(paused=True)),
        frozen=Count("pk", filter=Q(status=Table.Status.FROZEN)),
        stalled=Count("pk", filter=overdue()),
    )
    sittings = Sitting.objects.current().exclude_practice()
    seated = sittings.aggregate(
        players=Count("player", distinct=True), bots=Count("player", distinct=True, filter=Q(player__is_bot=True))
    )
    return live | seated | WaitlistSpot.objects.waiting().aggregate(waiting=Count("player", distinct=True))


def monitored_tables() -> QuerySet[Table]:
    """Each has `taken`, `drained` and `stalled`: a deadline has passed, and the clock has not acted on it."""
    stalled = Case(When(Q(status__in=Table.DEALING) & overdue(), True), default=False)
    return with_drained(tables()).annotate(stalled=stalled)


def floor_tables(*, q: str = "", show: str = "") -> QuerySet[Table]:
    """Each also has `seated` and `waiting`. Frozen tables come first, and then stalled ones.

    The search also finds a seated player's table, of any kind. Otherwise only cash tables are listed unless in trouble.
    """
    frozen = Q(status=Table.Status.FROZEN)
    found = monitored_tables().annotate(waiting=count_at(WaitlistSpot.objects.waiting(), table="pk"))
    if q:
        named = Sitting.objects.current().filter(player__username__icontains=q)
        found = found.filter(Q(name__icontains=q) | Q(pk__in=named.values("table")))
    if show == "closed":
        found = found.filter(status=Table.Status.CLOSED, kind=Table.Kind.CASH).order_by("-pk")
    else:
        urgency = Case(When(frozen, 0), When(stalled=True, then=1), default=2)
        found = found.filter(status__in=Table.UNCLOSED).order_by(urgency, "name", "pk")
        found = found if q else found.filter(Q(kind=Table.Kind.CASH) | frozen | Q(stalled=True))
    return found.prefetch_related(Prefetch("sittings", sittings(), to_attr="seated"))


def sittings() -> QuerySet[Sitting]:
    return Sitting.objects.current().select_related("player", "player__chat_ban").order_by("seat")


def tournaments() -> list[Tournament]:
    """In order: those that are stopped, `stalled`, under way, and starting soon."""
    unfinished = Tournament.objects.filter(status__in=[Tournament.Status.REGISTERING, *Tournament.UNDER_WAY])
    unpaid = Tournament.objects.filter(status__in=Tournament.OVER).exclude(stop_reason="")
    under_way = Q(status__in=Tournament.UNDER_WAY)
    urgency = Case(When(~Q(stop_reason=""), 0), When(stalled=True, then=1), When(under_way, 2), default=3)
    stalled = Case(When(overdue(), True), default=False)
    shown = (unfinished.exclude(starts_at__gt=room_time.now() + SOON) | unpaid).annotate(stalled=stalled)
    return list(shown.order_by(urgency, "starts_at", "pk")[:MOST_TOURNAMENTS])


def queues(role: str) -> list[Queue]:
    def queue(rows: QuerySet[Any], name: str, detail: str, route: str, *capabilities: Can) -> Queue:
        waiting, url = rows.count(), reverse(route) if CAPABILITIES.get(role, frozenset()) & set(capabilities) else ""
        return Queue(waiting, capfirst(name) + "s" * (waiting != 1), detail, url)

    found = [
        queue(open_disputes(), "open dispute", "For a ruling", "disputes", Can.RULE_ON_DISPUTES),
        queue(cage.pending_approvals(), "approval", "For a second person", "approvals", Can.APPROVE, Can.READ_BOOKS),
        queue(cage.pending_cash_outs(), "cash-out", "For the cashier", "cashier", Can.SELL_AND_REDEEM),
        queue(cage.shifts_being_counted(), "drawer", "For a second count", "shifts", Can.APPROVE, Can.READ_BOOKS),
        queue(flags.open_flags(), "flag", "To be judged", "flags", Can.SEE_FLOOR),
    ]
    return [each for each in found if each.waiting]
