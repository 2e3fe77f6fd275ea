from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Case, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Upper

from casino.core.db.matching import with_words
from casino.core.db.prepared import Prepared
from casino.ledger import accounts
from casino.ledger.models import Account, Entry, Line
from casino.ledger.selectors import with_debts, with_wallets
from casino.players.models import Player
from casino.room.models import Room

from .models import Approval, CashOut, CreditLimit, Receipt, Shift, Tender
from .money import ZERO

MATCHES = 12
# Reversing one of these puts a debt back, so it waits without holding any chips.
LESSEN_DEBT = (Entry.Kind.COLLECTION, Entry.Kind.WRITE_OFF, Entry.Kind.SETTLEMENT)
STATES = {  # of a correction
    "waiting": "is waiting for a second person's approval, and nothing has moved yet",
    "declined": "was not approved, so nothing moved",
    "withdrawn": "was withdrawn, so nothing moved",
    "paid": "has been paid",
    "reversing": "has been paid, but its reversal is waiting for approval",
    "reversed": "was paid, and then reversed",
}


@dataclass
class Takings:
    """`taken` and `paid` are net of reversals."""

    receipts: int = 0
    taken: Decimal = ZERO
    paid: Decimal = ZERO
    taken_reversed: Decimal = ZERO
    paid_reversed: Decimal = ZERO

    def add(self, money: Decimal, *, is_reversal: bool) -> None:
        """Counts a receipt, whose money is positive if it came in."""
        self.receipts += 1
        inward, outward = max(ZERO, money), max(ZERO, -money)
        if is_reversal:
            self.taken, self.taken_reversed = self.taken - outward, self.taken_reversed + outward
            self.paid, self.paid_reversed = self.paid - inward, self.paid_reversed + inward
        else:
            self.taken, self.paid = self.taken + inward, self.paid + outward

    @property
    def net(self) -> Decimal:
        return self.taken - self.paid


class Correction(NamedTuple):
    """Chips for a hand that went wrong: a receipt, or a request that has none."""

    record: Receipt | Approval
    state: str  # one of STATES
    at: datetime

    @property
    def stands(self) -> bool:
        """Whether it is paid, or may yet be."""
        return self.state in ("waiting", "paid", "reversing")

    @property
    def in_words(self) -> str:
        return STATES[self.state]


class Credit(NamedTuple):
    limit: int
    owed: int
    has_marker: bool  # which may have been paid

    @property
    def left(self) -> int:
        return max(self.limit - self.owed, 0)


def credit_of(player_id: int) -> Credit:
    [found] = Prepared(_credit, player_id, accounts.code(Account.Kind.MARKER, player_id))
    return Credit(*found)


def _credit(player_id: int, marker_code: str) -> QuerySet[Player, Any]:
    has_marker = Exists(Line.objects.filter(account__code=marker_code))
    return with_credit(Player.objects.filter(pk=player_id)).values_list("credit_limit", "owed", has_marker)


def stored_limit(player_id: int | None) -> int | None:
    """A player's own credit limit or, for None, everyone's."""
    return CreditLimit.objects.filter(player=player_id).values_list("chips", flat=True).first()


def with_credit(players: QuerySet[Player]) -> QuerySet[Player]:
    """Gives each player `owed`, their `own_limit` or None, and the `credit_limit` in force."""
    own = Subquery(CreditLimit.objects.filter(player=OuterRef("pk")).values("chips"))
    everyones = Subquery(CreditLimit.objects.filter(player=None).values("chips"))
    limit = Coalesce(own, everyones, 0, output_field=BigIntegerField())
    return with_debts(players).annotate(own_limit=own, credit_limit=limit)


def find_players(q: str) -> list[Player]:
    """The best few whose username, name or email has every word, each with their `wallet`."""
    best = list(Prepared(_best_matches, q=q or None)[:MATCHES])
    found = Prepared(lambda ids: with_wallets(Player.objects.filter(pk__in=ids)), best) if best else ()
    return sorted(found, key=lambda player: best.index(player.pk))


def _best_matches(q: str | None) -> QuerySet[Player, int]:
    found = Player.objects.people().filter(with_words(q or "", "username", "name", "email"))
    first = [Case(When(username__istartswith=q, then=0), default=1)] if q else []
    return found.order_by(*first, Upper("username")).values_list("pk", flat=True)


def open_shift_of(cashier_id: int | None) -> Shift | None:
    return Prepared(lambda pk: Shift.objects.filter(cashier=pk, status=Shift.Status.OPEN), cashier_id or 0).first()


def needs_shift(cashier_id: int) -> bool:
    """Whether they must open one before they can sell or redeem."""
    return not Room.current().is_club and not open_shift_of(cashier_id)


def shifts() -> QuerySet[Shift]:
    """Each has `undone_by`: the number of the receipt that undid its over or short, if one has."""
    undoing = Receipt.objects.filter(kind=Entry.Kind.OVER_SHORT, reverses__shift=OuterRef("pk"))
    return Shift.objects.annotate(undone_by=Subquery(undoing.values("number")))


def shifts_being_counted() -> QuerySet[Shift]:
    return Shift.objects.filter(status=Shift.Status.COUNTING).select_related("cashier").order_by("pk")


def pending_approvals() -> QuerySet[Approval]:
    return Approval.objects.filter(status=Approval.Status.PENDING).select_related("player", "requester").order_by("pk")


def corrections(**filters: object) -> list[Correction]:
    """The receipts and requests that match. Those that stand come first, and then the latest."""
    asked = Prepared(_asked_corrections, *filters.values(), by=tuple(filters))
    found = [Correction(each, each.get_status_display().lower(), each.requested_at) for each in asked]
    posted = Prepared(_posted_corrections, *filters.values(), by=tuple(filters))
    found += [Correction(each, each.state, each.at) for each in posted]
    return sorted(found, key=lambda each: (each.stands, each.at), reverse=True)


def _asked_corrections(*values: object, by: tuple[str, ...]) -> QuerySet[Approval]:
    asked = Approval.objects.filter(*zip(by, values, strict=True))
    return asked.exclude(status=Approval.Status.APPROVED).select_related("player", "decider")


def _posted_corrections(*values: object, by: tuple[str, ...]) -> QuerySet[Any]:
    state = Case(
        When(reversal__isnull=False, then=Value("reversed")),
        When(Exists(pending_approvals().filter(reverses=OuterRef("pk"))), then=Value("reversing")),
        default=Value("paid"),
    )
    posted = Receipt.objects.filter(*zip(by, values, strict=True))
    return posted.select_related("player", "approver", "reversal").annotate(state=state)


def holding_chips() -> QuerySet[Approval]:
    """The waiting requests that would take chips from a wallet."""
    return pending_approvals().filter(player__isnull=False, chips__lt=0).exclude(reverses__kind__in=LESSEN_DEBT)


def waiting_on(shift: Shift) -> QuerySet[Approval]:
    """The requests that would change the cash in this drawer."""
    return pending_approvals().filter(Q(shift=shift) | Q(reverses__shift=shift, reverses__tender=Tender.CASH))


def with_cash_outs(lines: QuerySet[Line]) -> QuerySet[Line]:
    """Gives each line a `cash_out`: the status of the request that it made, if it made one."""
    status = CashOut.objects.filter(hold__entry__key=OuterRef("entry")).values("status")
    return lines.annotate(cash_out=Subquery(status))


def pending_cash_outs() -> QuerySet[CashOut]:
    return CashOut.objects.filter(status=CashOut.Status.PENDING).select_related("player").order_by("pk")


def latest_receipts() -> QuerySet[Receipt]:
    return Receipt.objects.select_related("player", "cashier", "reversal", "reference_remark").order_by("-number")


def find_receipts(*, q: str = "", kind: str = "") -> QuerySet[Receipt]:
    """By number, username or reference."""
    found = latest_receipts().filter(kind=kind) if kind else latest_receipts()
    if not q:
        return found
    number = Q(number=q) if q.isascii() and q.isdigit() and len(q) < 15 else Q()
    player = Q(player__in=Player.objects.filter(username__iexact=q))
    return found.filter(number | player | Q(reference_remark__text__icontains=q))


def takings(receipts: QuerySet[Receipt]) -> dict[Tender, Takings]:
    """Money in and out by tender, each less what was reversed."""
    rows = {tender: Takings() for tender in Tender}
    for tender, money, reverses in receipts.exclude(tender="").values_list("tender", "money", "reverses"):
        rows[Tender(tender)].add(money, is_reversal=bool(reverses))
    return {tender: row for tender, row in rows.items() if row.receipts}
