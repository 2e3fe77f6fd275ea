"""The one place where the cashier's entries are posted."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, Max, OuterRef
from django.urls import reverse

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry, Remark
from casino.cashier.models import Approval, Receipt
from casino.cashier.selectors import LESSEN_DEBT
from casino.core import formats
from casino.core.db.locks import one_at_a_time
from casino.core.errors import FailedCheck, Refused
from casino.ledger.models import Account, Entry
from casino.ledger.services import Leg, post
from casino.notifications import events, outbox
from casino.notifications.models import Notice
from casino.players.actors import SYSTEM, Actor
from casino.players.models import Limit, Player
from casino.room.models import Room

from . import purchase_limits

MAX_KEY = 100
SUBJECT = ("reverses_id", "corrects_receipt_id", "corrects_table_id", "corrects_hand")  # of a correction
Kind = Entry.Kind

ACTIONS: dict[str, Action] = {
    Kind.SALE: Action.RECEIPT_SALE,
    Kind.REDEMPTION: Action.RECEIPT_REDEMPTION,
    Kind.RELEASE: Action.RECEIPT_CASH_OUT_DECLINED,
    Kind.PROMOTION: Action.RECEIPT_PROMOTION,
    Kind.COMPENSATION: Action.RECEIPT_COMPENSATION,
    Kind.ADJUSTMENT: Action.RECEIPT_ADJUSTMENT,
    Kind.REVERSAL: Action.RECEIPT_REVERSAL,
    Kind.OVER_SHORT: Action.RECEIPT_OVER_SHORT,
    Kind.MARKER: Action.RECEIPT_MARKER,
    Kind.REPAYMENT: Action.RECEIPT_REPAYMENT,
    Kind.COLLECTION: Action.RECEIPT_COLLECTION,
    Kind.WRITE_OFF: Action.RECEIPT_WRITE_OFF,
    Kind.SETTLEMENT: Action.RECEIPT_SETTLEMENT,
}
KINDS = (*ACTIONS, Kind.HOLD, Kind.OPENING)  # the entries that have a receipt
NOTICES: dict[str, str] = {
    Kind.SALE: "You bought {chips}.",
    Kind.REDEMPTION: "You cashed out {chips}.",
    Kind.RELEASE: "Your cash-out was declined, and its {chips} went back to your wallet.",
    Kind.PROMOTION: "A promotion put {chips} into your wallet.",
    Kind.COMPENSATION: "Compensation for a disputed hand put {chips} into your wallet.",
    Kind.ADJUSTMENT: "An adjustment {moved} your wallet.",
    Kind.REVERSAL: "A mistake was reversed, which {moved} your wallet.",
    Kind.MARKER: "You were issued {chips} on a marker.",
    Kind.REPAYMENT: "Your marker was paid down with {chips} from your wallet.",
    Kind.COLLECTION: "Your payment took {chips} off your marker.",
    Kind.WRITE_OFF: "The room wrote {chips} off your marker.",
}
REVERSED: dict[str, str] = {  # by the kind that is reversed, where it has a notice of its own
    **dict.fromkeys(LESSEN_DEBT, "A mistake was reversed: a payment or write-off of {chips} no longer counts."),
    Kind.COMPENSATION: "Compensation for a disputed hand was reversed, which {moved} your wallet.",
}


def cage_lock() -> AbstractContextManager[None]:
    """Every change at the cage takes this first, so they happen one by one. No hand or buy-in ever waits for it."""
    return one_at_a_time("cage")


def entry_key(kind: str, key: str) -> str:
    """The key of a request's entry, and of its approval if it needs one. `previous_receipt` and `issue` take this."""
    if not 0 < len(key) <= MAX_KEY:
        raise Refused(f"A request's key must have from 1 to {MAX_KEY} characters.")
    return f"{kind}:{key}"


def previous_receipt(key: str, draft: Receipt) -> Receipt | None:
    """The receipt that this request got when it was made before."""
    if receipt := Receipt.objects.filter(entry__key=key).first():
        require_same(receipt, draft, "player_id", "chips", "tender", *SUBJECT)
        receipt.as_repeat()
    return receipt


def require_same(first: Receipt | Approval, again: Receipt, *fields: str) -> None:
    if any(getattr(first, name) != getattr(again, name) for name in fields):
        raise Refused("That request was already used for a different amount, tender or player.")


def legs_between(account: Account, other: Account, chips: int) -> list[Leg]:
    return [Leg(other.pk, -chips), Leg(account.pk, chips)]


class Posting(NamedTuple):
    receipt: Receipt
    key: str
    legs: Sequence[Leg]


def issue(receipt: Receipt, *, key: str, legs: Sequence[Leg], actor: Actor, by_staff: bool = True) -> Receipt:
    """Posts the entry, numbers its receipt, logs it and tells the player. The caller holds `cage_lock`."""
    issue_all([Posting(receipt, key, legs)], actor=actor, by_staff=by_staff)
    return receipt


def issue_all(postings: Sequence[Posting], *, actor: Actor, by_staff: bool = True) -> None:
    """`issue`, for different players. A refusal of one is a refusal of all."""
    room, drafts = Room.current(), [each.receipt for each in postings]
    last = Receipt.objects.aggregate(last=Max("number", default=0))["last"]
    for number, (receipt, key, legs) in enumerate(postings, last + 1):
        receipt.number = number
        if post(key=key, kind=Kind(receipt.kind), legs=legs, actor=actor, memo=str(receipt)) is None:
            raise FailedCheck(f"Entry {key} is in the books without a receipt.")
    if actor != SYSTEM:
        check_may_receive(*drafts)
    entries = Entry.objects.in_bulk([each.key for each in postings], field_name="key")
    for receipt, key, legs in postings:
        if receipt.kind in (Kind.REVERSAL, Kind.SETTLEMENT):
            _check_none_closed(legs)
        receipt.entry = entries[key]
        receipt.at, receipt.two_person = receipt.entry.posted_at, room.two_person
        if by_staff:
            receipt.cashier_id, receipt.api_key_id = actor.person_id, actor.api_key_id
        if receipt.kind != Kind.OVER_SHORT:
            receipt.money = room.money(receipt.chips)
        Remark.keep(receipt.reference_remark, receipt.reason_remark, about_id=receipt.player_id)
    Receipt.objects.bulk_create(drafts)
    events.emit_all(events.Kind.RECEIPT, map(_event, drafts))
    if by_staff and actor != SYSTEM and (acts := [each for each in drafts if each.kind in ACTIONS]):
        log.record_all([_log_entry(each, actor) for each in acts])
        with formats.override(room.formats):
            outbox.notify_each([notice for each in acts for notice in _notices(each)])


def check_may_receive(*drafts: Receipt) -> None:
    """The caller holds the wallets' locks, so no account can close meanwhile."""
    for refusal in refusals(drafts).values():
        raise refusal


def refusals(drafts: Sequence[Receipt]) -> dict[int, Refused]:
    """By player. No restricted player is sold or given chips. What is their own always comes back to them."""
    gains = {each.player_id: each for each in drafts if each.player_id and each.chips > 0}
    players = Player.objects.filter(pk__in=gains).annotate(
        has_limits=Exists(Limit.objects.filter(player=OuterRef("pk")))
    )
    found = {}
    for player in players:
        try:
            _check_status(player, receipt := gains[player.pk])
            if player.has_limits and receipt.kind in purchase_limits.PURCHASES:
                purchase_limits.check(player.pk, receipt.chips)
        except Refused as refusal:
            found[player.pk] = refusal
    return found


def _check_status(player: Player, receipt: Receipt) -> None:
    kind = receipt.kind
    if player.status == Player.Status.CLOSED and kind != Kind.RELEASE:
        raise Refused("This account is closed.")
    if player.is_bot and not settings.DEMO:
        raise Refused("A bot cannot be sold or given chips.")
    is_given = kind in (*purchase_limits.PURCHASES, Kind.PROMOTION, Kind.ADJUSTMENT) and not receipt.names_a_mistake
    if is_given and player.play_restriction():
        why = "is on a break or self-excluded" if player.is_active else f"is {player.get_status_display().lower()}"
        hint = " To correct a mistake, name its receipt or hand." if kind == Kind.ADJUSTMENT else ""
        raise Refused(f"This player {why}, and cannot be sold or given chips.{hint}")


def _check_none_closed(legs: Sequence[Leg]) -> None:
    """For the entries that can leave a debt, or touch a second player. The caller holds their accounts' locks."""
    if Account.objects.filter(pk__in=[leg.account_id for leg in legs], player__status=Player.Status.CLOSED).exists():
        raise Refused("An account that this would change is closed.")


def _event(receipt: Receipt) -> dict[str, object]:
    facts = {"number": receipt.number, "kind": receipt.kind, "player": receipt.player_id, "tender": receipt.tender}
    return {**facts, "amount": receipt.chips, "money": receipt.money, "entry_key": receipt.entry.key}


def _log_entry(receipt: Receipt, actor: Actor) -> LogEntry:
    undone = receipt.kind == Kind.OVER_SHORT and receipt.reverses_id
    action = Action.RECEIPT_OVER_SHORT_UNDONE if undone else ACTIONS[receipt.kind]
    facts = {
        "chips": receipt.chips,
        "money": receipt.money,
        "tender": receipt.tender,
        "reverses": receipt.reverses_id,
        "corrects_receipt": receipt.corrects_receipt_id,
        "corrects_table": receipt.corrects_table_id,
        "corrects_hand": receipt.corrects_hand,
        "api_key": receipt.api_key_id,
    }
    after = {name: value for name, value in facts.items() if value}
    return log.draft(
        actor=actor, action=action, target=receipt, player_id=receipt.player_id, after=after, why=receipt.reason
    )


def _notices(receipt: Receipt) -> Iterator[Notice]:
    notice = (receipt.reverses and REVERSED.get(receipt.reverses.kind)) or NOTICES.get(receipt.kind)
    if receipt.player_id and notice:
        chips = in_words(abs(receipt.chips))
        text = notice.format(chips=chips, moved=f"put {chips} into" if receipt.chips > 0 else f"took {chips} from")
        key = notice_key(receipt)
        yield Notice(player_id=receipt.player_id, text=text, link=receipt.get_absolute_url(), key=key)
        if receipt.reverses:  # a payment between players has a second party, who cannot open its receipt
            others = receipt.entry.lines.exclude(account__player=receipt.player_id).values_list("account__player")
            yield from (Notice(player_id=pk, text=text, link=reverse("wallet"), key=key) for (pk,) in others if pk)


def notice_key(receipt: Receipt) -> str:
    return f"receipt:{receipt.number}"


def in_words(chips: int) -> str:
    return f"{formats.number(chips)} chip{'s' * (chips != 1)}"
