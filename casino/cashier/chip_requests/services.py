"""Getting the chips for a buy-in: by asking the staff, or on one's own credit. The buy-in is made along with it."""

from datetime import timedelta

from django.urls import reverse

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier import credit
from casino.cashier.models import Receipt
from casino.cashier.services import purchase_limits, receipts, sales
from casino.cashier.services.checks import require_cashier
from casino.clock import room_time
from casino.core.errors import NotAllowed, Refused
from casino.core.shown_terms import Terms
from casino.ledger import accounts
from casino.ledger.services import check_amount
from casino.live import news
from casino.notifications import outbox
from casino.notifications.push.models import Topic
from casino.players.mentions import mention
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room
from casino.room.readers import in_room_formats

from . import selectors, wording
from .buy_ins import BuyIn
from .models import LASTS, ChipRequest

MOST_AN_HOUR = 10  # from one player, since each rings the staff's phones
Status = ChipRequest.Status


def draw(*, player: Player, chips: int, buy_in: BuyIn, key: str, shown: Terms | None = None) -> Receipt:
    """Draws what the wallet lacks, and buys in. If that is refused, nothing is drawn."""
    with receipts.cage_lock():
        buy_in.lock(player.pk)
        wallet = accounts.wallet_balance(player.pk)
        receipt = credit.draw(player=player, amount=chips, key=f"buy-in:{key}", shown=shown)
        if not receipt.is_repeat:
            _require_lacking(chips, buy_in, wallet)
            buy_in.make(player.pk, f"receipt:{receipt.number}")
        return receipt


def ask(*, player: Player, chips: int, buy_in: BuyIn, key: str, shown: Terms | None = None) -> ChipRequest:
    """Asks for what the wallet lacks. Nothing moves, and no seat is held."""
    check_amount(chips)
    key = receipts.entry_key("chip-request", f"{player.pk}:{key}")
    with receipts.cage_lock():
        if first := ChipRequest.objects.with_obstacle().filter(key=key).first():
            if (first.chips, _buy_in_of(first)) != (chips, buy_in):
                raise Refused("That request was already used for a different buy-in.")
            return first.as_repeat()
        sales.require_terms(shown, room := Room.current())
        if player.chip_requests.waiting().exists():
            raise Refused("You have already asked for chips. Wait for the answer, or cancel that request.")
        if player.chip_requests.filter(requested_at__gt=room_time.now() - timedelta(hours=1)).count() >= MOST_AN_HOUR:
            raise Refused(f"You have asked {MOST_AN_HOUR} times in an hour. Speak to the staff.")
        buy_in.require_only_chips_lacking(player.pk, key)
        _require_lacking(chips, buy_in, accounts.wallet_balance(player.pk))
        purchase_limits.check_own(player.pk, chips)
        if not (staff := selectors.who_is_asked(player.pk, room)):
            raise Refused("There is nobody who could answer your request.")
        request = ChipRequest.objects.create(key=key, player=player, chips=chips, **buy_in._asdict())
        request.obstacle = ""
        with in_room_formats():
            text = f"{mention(player.pk)} asks for {receipts.in_words(chips)} {wording.purpose(request)}."
        outbox.notify_all(
            [pk for pk in staff if pk != player.pk],
            text,
            reverse("chip_requests"),
            key=_notice_key(request),
            mail=False,
            push=Topic.REQUEST,
            until=request.requested_at + LASTS,
        )
        news.changed([player.pk, *staff])
        return request


def grant(*, request_id: int, tender: str | None, actor: Player, shown: Terms | None = None) -> ChipRequest:
    """Sells the chips or, with no tender, issues them on credit. They stay in the wallet if the buy-in then fails."""
    with receipts.cage_lock():
        request = _find(request_id)
        require_cashier(actor, Can.SELL_AND_REDEEM, request.player_id)
        if request.receipt and (request.decider, request.receipt.tender or None) == (actor, tender):
            return request.as_repeat()
        _require_waiting(request)
        player, chips, key, buy_in = request.player, request.chips, f"chip-request:{request.pk}", _buy_in_of(request)
        buy_in.lock(player.pk)
        if tender:
            receipt = sales.sell_chips(player=player, amount=chips, tender=tender, key=key, actor=actor, shown=shown)
        else:
            receipt = credit.issue(player=player, amount=chips, past_limit=True, key=key, actor=actor, shown=shown)
        if receipt.is_repeat:
            raise Refused("That request's key was already used.")
        request.receipt = receipt
        try:
            with in_room_formats():  # a refusal is stored
                request.seat_given = buy_in.make(player.pk, f"receipt:{receipt.number}")
        except Refused as refusal:
            request.refusal = str(refusal)
        return _end(request, Status.GRANTED, actor)


def decline(*, request_id: int, actor: Player) -> ChipRequest:
    with receipts.cage_lock():
        request = _find(request_id)
        require_cashier(actor, Can.SELL_AND_REDEEM, request.player_id)
        if request.status == Status.DECLINED:
            return request.as_repeat()
        _require_waiting(request)
        facts = {"chips": request.chips}
        log.record(actor=actor, action=Action.PLAYER_CHIPS_DECLINED, target=request.player, after=facts)
        return _end(request, Status.DECLINED, actor)


def withdraw(*, request_id: int, player: Player) -> ChipRequest:
    with receipts.cage_lock():
        request = _find(request_id)
        if request.player != player:
            raise NotAllowed("That is not your request.")
        if request.status == Status.WITHDRAWN:
            return request.as_repeat()
        if request.status != Status.OPEN:
            raise Refused(f"That request has already been {request.status}.")
        return _end(request, Status.WITHDRAWN, player)


def _find(request_id: int) -> ChipRequest:
    if not (request := ChipRequest.objects.with_names().with_obstacle().filter(pk=request_id).first()):
        raise Refused("That request no longer exists.")
    return request


def _buy_in_of(request: ChipRequest) -> BuyIn:
    return BuyIn(*(getattr(request, name) for name in BuyIn._fields))


def _require_lacking(chips: int, buy_in: BuyIn, wallet: int) -> None:
    if wallet + chips != buy_in.amount:
        raise Refused(f"Your wallet now has {receipts.in_words(wallet)}, so nothing was done. Check the amount.")


def _require_waiting(request: ChipRequest) -> None:
    if request.status != Status.OPEN:
        by = f" by {request.decider}" if request.decider else ""
        raise Refused(f"That request has already been {request.status}{by}.")
    if request.obstacle:
        raise Refused(wording.why_closed(request))


@in_room_formats()
def _end(request: ChipRequest, status: Status, actor: Player) -> ChipRequest:
    request.status, request.decider, request.ended_at = status, actor, room_time.now()
    request.save()
    if actor != request.player:
        text, key = ". ".join(wording.for_player(request)), f"chip-request-ended:{request.pk}"
        if receipt := request.receipt:  # two notices would read as two sales
            request.player.notices.filter(key=receipts.notice_key(receipt)).delete()
        outbox.notify(request.player_id, text, wording.link(request), key=key, mail=bool(receipt), push=Topic.SEAT)
    staff = staff_who(Can.SELL_AND_REDEEM)
    outbox.mark_dealt_with(staff, _notice_key(request))
    news.changed([request.player_id, *staff])
    return request


def _notice_key(request: ChipRequest) -> str:
    return f"chip-request:{request.pk}"
