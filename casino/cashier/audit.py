"""Audits the cage's records against the ledger."""

from collections.abc import Iterator

from django.db.models import Count, F, Max, Q, Sum

from casino.cashier.models import Approval, CashOut, Import, Receipt, Shift
from casino.cashier.selectors import LESSEN_DEBT, holding_chips
from casino.ledger.models import Account, Entry, HeldChips, Line
from casino.room.models import Room

from .services import receipts, shifts

Kind = Entry.Kind


def problems() -> Iterator[str]:
    yield from _receipts()
    yield from _reversals()
    yield from _cash_outs()
    yield from _approvals()
    yield from _held_chips()
    yield from _shifts()
    imported = Import.objects.aggregate(chips=Sum("chips", default=0))["chips"]
    opened = Receipt.objects.filter(kind=Kind.OPENING).aggregate(chips=Sum("chips", default=0))["chips"]
    if imported != opened:
        yield f"Imports brought {imported:,} chips, but opening balances come to {opened:,}."


def _receipts() -> Iterator[str]:
    found = Receipt.objects.aggregate(count=Count("pk"), last=Max("number", default=0))
    if found["count"] != found["last"]:
        yield f"Receipts are numbered up to {found['last']:,}, but there are {found['count']:,}."
    for key in Entry.objects.filter(kind__in=receipts.KINDS, receipt=None).values_list("key", flat=True):
        yield f"Entry {key} has no receipt."
    theirs = Q(entry__lines__account__player=F("player")) & Q(entry__lines__account__kind=Account.Kind.WALLET)
    # These may leave the wallet alone, so any account of the player's counts.
    elsewhere = Q(kind__in=[Kind.REDEMPTION, *LESSEN_DEBT]) | Q(reverses__kind__in=LESSEN_DEBT)
    paid_out = elsewhere & Q(entry__lines__account__player=F("player"))
    nobodys = Q(player=None, entry__lines__account__kind__in=[Account.Kind.WALLET, Account.Kind.OVER_SHORT])
    rows = Receipt.objects.values_list("number", "kind", "chips", "money", "entry__kind").annotate(
        posted=Sum("entry__lines__amount", filter=theirs | paid_out | nobodys)
    )
    room = Room.current()
    for number, kind, chips, money, entry_kind, posted in rows.iterator():
        if (kind, chips) != (entry_kind, posted):
            yield f"Receipt {number} is not what its entry posted."
        if not (chips == int(money / room.chip_value) if kind == Kind.OVER_SHORT else money == room.money(chips)):
            yield f"Receipt {number} shows money that is not the value of its chips."
    own = Q(cashier=F("player")) | Q(approver=F("player")) | Q(approver=F("cashier"))
    for number in Receipt.objects.filter(own, two_person=True).values_list("number", flat=True):
        yield f"Receipt {number} breaks the two-person rules."


def _reversals() -> Iterator[str]:
    mirrors = Q(reverses__chips=-F("chips"), reverses__player=F("player"), reverses__tender=F("tender"))
    sound = Receipt.objects.filter(mirrors, kind=Kind.REVERSAL)
    reversals = Receipt.objects.filter(Q(kind=Kind.REVERSAL) | Q(reverses__isnull=False))
    undone = Receipt.objects.filter(
        kind=Kind.OVER_SHORT, reverses__kind=Kind.OVER_SHORT, reverses__money=-F("money"), shift=None
    )
    wrong = set(reversals.exclude(pk__in=sound).exclude(pk__in=undone).values_list("number", flat=True))
    for number, *keys in sound.values_list("number", "entry__key", "reverses__entry__key"):
        lines = Line.objects.filter(entry__key__in=keys)
        # A payment from a hold goes back to the wallet, so those two cancel only player by player.
        direct = lines.exclude(account__kind__in=[Account.Kind.WALLET, Account.Kind.HOLD])
        groups = direct.values("account"), lines.values("account__player")
        if any(group.annotate(net=Sum("amount")).exclude(net=0).exists() for group in groups):
            wrong.add(number)
    for number in sorted(wrong):
        yield f"Receipt {number} does not mirror the receipt that it reverses."


def _cash_outs() -> Iterator[str]:
    pending = CashOut.objects.filter(status=CashOut.Status.PENDING)
    asked = dict(pending.values_list("player").annotate(total=Sum("chips")))
    held = dict(Account.objects.filter(kind=Account.Kind.HOLD).exclude(balance=0).values_list("player", "balance"))
    for player_id in sorted(asked.keys() | held.keys()):
        if (chips := held.get(player_id, 0)) != (wanted := asked.get(player_id, 0)):
            yield f"Player {player_id} has {chips:,} chips on hold, but open cash-out requests for {wanted:,}."
    stands = Q(status=CashOut.Status.PAID, outcome__reversal=None)
    undone = Q(status=CashOut.Status.REVERSED, outcome__reversal__isnull=False)
    paid = (stands | undone) & Q(outcome__kind=Kind.REDEMPTION, outcome__chips=-F("chips"))
    returned = Q(status__in=["declined", "withdrawn"], outcome__kind=Kind.RELEASE, outcome__chips=F("chips"))
    sound = CashOut.objects.filter(
        Q(status=CashOut.Status.PENDING, outcome=None) | (paid | returned) & Q(outcome__player=F("player")),
        hold__chips=-F("chips"),
        hold__player=F("player"),
    )
    for cash_out in CashOut.objects.exclude(pk__in=sound):
        yield f"{cash_out} is not what its receipts show."


def _approvals() -> Iterator[str]:
    whose = Q(receipt__player=F("player")) | Q(player=None, receipt__money=F("cash"))
    posted = whose & Q(receipt__kind=F("kind"), receipt__chips=F("chips"), receipt__approver=F("decider"))
    filled = Q(fill__kind=F("kind"), fill__shift=F("shift"), fill__amount=F("cash"))
    approved = Q(status=Approval.Status.APPROVED)
    posts_nothing = (~approved | Q(kind=Approval.CREDIT_LIMIT)) & Q(receipt=None, fill=None)
    sound = Approval.objects.filter(approved & (posted | filled) | posts_nothing)
    for approval in Approval.objects.exclude(pk__in=sound):
        yield f"{approval} is not what its receipt shows."
    for receipt in Receipt.objects.filter(approver__isnull=False, approval=None):
        yield f"{receipt} names an approver, but no request."


def _held_chips() -> Iterator[str]:
    due = set(holding_chips().values_list("key", "player", -F("chips")))
    held = set(HeldChips.objects.values_list("key", "account__player", "chips"))
    for player_id in sorted({player_id for _, player_id, _ in due ^ held}):
        yield f"The chips held in player {player_id}'s wallet are not those that waiting requests would take."


def _shifts() -> Iterator[str]:
    for shift in Shift.objects.order_by("pk"):
        posted = list(shift.receipts.filter(kind=Kind.OVER_SHORT).values_list("money", flat=True))
        if posted != ([shift.over_short] if shift.over_short else []):
            yield f"{shift}: its over or short is not what was posted."
        if shift.status != Shift.Status.CLOSED:
            continue
        if shift.expected != shifts.expected_cash(shift):
            yield f"{shift}: its float and receipts do not give the cash that it expected."
        counts = list(shift.counts.filter(round=shift.round).values_list("amount", flat=True))
        if set(counts) != {shift.counted} or len(counts) < 1 + shift.two_person:
            yield f"{shift}: it closed without the counts that it needed."
