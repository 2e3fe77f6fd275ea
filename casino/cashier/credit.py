"""Credit: limits, drawing chips on a marker, and paying it. A write-off is in `services.adjustments`.

A marker is the player's own account in the ledger, with a debit balance. Only the cage changes it, under `cage_lock`.
"""

from collections.abc import Collection

from django.db.models import F

from casino.cashier.services import approval_requests
from casino.core import formats
from casino.core.errors import Refused
from casino.core.shown_terms import Terms
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.ledger.services import MAX_AMOUNT, check_amount
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import selectors
from .models import Approval, Receipt
from .services import markers, purchase_limits, receipts, sales, shifts
from .services.checks import require_cashier

Kind = Entry.Kind


def set_limit(*, player: Player | None, chips: int | None, key: str, actor: Actor) -> bool | Approval:
    """Sets a player's own limit or, with no player, everyone else's. With no chips, it removes that limit.

    Returns whether it changed, or the approval that it waits for. A lower limit calls in no debt.
    """
    player_id = player.pk if player else None
    require_cashier(actor, Can.GRANT_CREDIT, player_id)
    if not 0 <= (chips or 0) <= MAX_AMOUNT:
        raise Refused(f"A credit limit must be from 0 to {formats.number(MAX_AMOUNT)} chips.")
    key = receipts.entry_key(Approval.CREDIT_LIMIT, key)
    with receipts.cage_lock():
        if player and not Player.objects.people().contains(player):
            raise Refused("A bot or a closed account cannot have credit.")
        if approval := Approval.objects.filter(key=key).first():
            if (approval.player_id, approval.chips) != (player_id, chips):
                raise Refused("That request was already used for a different limit.")
            return approval.as_repeat()
        if chips is None and _needs_approval(player_id, everyones := selectors.stored_limit(None) or 0):
            raise Refused(
                f"That would raise it to everyone's {formats.number(everyones)} chips. "
                f"Type that, for a second person to approve."
            )
        if not (chips and _needs_approval(player_id, chips)):
            return markers.store_limit(player=player, chips=chips, actor=actor)
        if selectors.pending_approvals().filter(kind=Approval.CREDIT_LIMIT, player=player_id).exists():
            raise Refused("A change of this limit is already waiting for approval.")
        return approval_requests.ask(Approval(key=key, kind=Approval.CREDIT_LIMIT, player=player, chips=chips), actor)


def _needs_approval(player_id: int | None, chips: int) -> bool:
    """Any rise does for everyone, who include the actor. For one player, a rise to above the room's threshold."""
    if not (room := Room.current()).two_person:
        return False
    if not player_id:
        return chips > (selectors.stored_limit(None) or 0)
    return chips > max(selectors.credit_of(player_id).limit, room.approval_threshold)


def available(player: Player) -> int:
    """The most that this player can draw now."""
    if player.play_restriction() or _is_cashing_out(player):
        return 0
    left, own = selectors.credit_of(player.pk).left, purchase_limits.allowance(player.pk)
    return min(left, own.left) if own else left


def draw(*, player: Player, amount: int, key: str, shown: Terms | None = None) -> Receipt:
    """The player takes chips on a marker, within their credit limit."""
    check_amount(amount)
    draft = Receipt(kind=Kind.MARKER, player=player, chips=amount)
    key = receipts.entry_key(draft.kind, f"own:{player.pk}:{key}")
    with receipts.cage_lock():
        if receipt := receipts.previous_receipt(key, draft):
            return receipt
        sales.require_terms(shown, Room.current())
        if reason := Player.objects.get(pk=player.pk).play_restriction():
            raise Refused(reason)
        if _is_cashing_out(player):
            raise Refused("You have asked to cash out. Withdraw that request to play its chips, before you use credit.")
        if amount > (credit := selectors.credit_of(player.pk)).left:
            past = (
                f"That would pass your credit limit of {formats.number(credit.limit)} chips. "
                f"You can draw {formats.number(credit.left)} more."
            )
            raise Refused(past if credit.limit else "You have no credit in this room.", code="credit-limit")
        purchase_limits.check_own(player.pk, amount)
        return _post(draft, player, key, player, by_staff=False)


def issue(
    *, player: Player, amount: int, key: str, actor: Actor, past_limit: bool = False, shown: Terms | None = None
) -> Receipt:
    """Staff give a player chips on a marker. `past_limit` is honored for whoever could raise the limit alone."""
    require_cashier(actor, Can.SELL_AND_REDEEM, player.pk)
    check_amount(amount)
    draft, key = Receipt(kind=Kind.MARKER, player=player, chips=amount), receipts.entry_key(Kind.MARKER, key)
    with receipts.cage_lock():
        if receipt := receipts.previous_receipt(key, draft):
            return receipt
        sales.require_terms(shown, room := Room.current())
        draft.shift = shifts.shift_for(actor, room)
        if refusal := refusals([player.pk], amount, actor, past_limit=past_limit).get(player.pk):
            raise refusal
        return _post(draft, player, key, actor, by_staff=True)


def refusals(player_ids: Collection[int], amount: int, actor: Actor, *, past_limit: bool) -> dict[int, Refused]:
    """Why staff cannot give each of these players this much on a marker, for those who cannot have it."""
    found = {}
    if not (past_limit and markers.may_pass_limit(actor)):
        players = selectors.with_credit(Player.objects.filter(pk__in=player_ids))
        for pk, limit, owed in players.values_list("pk", F("credit_limit"), F("owed")):
            if amount > (left := max(limit - owed, 0)):
                past = (
                    f"That would pass this player's credit limit of {formats.number(limit)} chips. "
                    f"They have {formats.number(left)} left."
                )
                found[pk] = Refused(past if limit else "This player has no credit limit.", code="credit-limit")
    for pk in selectors.pending_cash_outs().filter(player__in=player_ids).values_list("player", flat=True):
        found[pk] = Refused("This player has asked to cash out. Pay or decline that before you give them credit.")
    return found


def repay(*, player: Player, amount: int, key: str) -> Receipt:
    """The player pays their marker with chips from their wallet."""
    check_amount(amount)
    key = receipts.entry_key(Kind.REPAYMENT, f"{player.pk}:{key}")
    with receipts.cage_lock():
        if receipt := receipts.previous_receipt(key, Receipt(player=player, chips=-amount)):
            return receipt
        return markers.repay(player=player, chips=amount, key=key, actor=player, by_staff=False)


def collect(
    *, player: Player, amount: int, key: str, actor: Actor, tender: str, reference: str = "", shown: Terms | None = None
) -> Receipt:
    """Staff take money for a marker. It is no purchase, so a player who may not play can still pay."""
    check_amount(amount)
    draft = Receipt(kind=Kind.COLLECTION, player=player, chips=amount, tender=tender)
    draft.reference = reference
    return sales.exchange(draft, accounts.marker(player.pk), key=key, actor=actor, shown=shown)


def _is_cashing_out(player: Player) -> bool:
    """Credit would then be a way to be paid while owing."""
    return selectors.pending_cash_outs().filter(player=player).exists()


def _post(draft: Receipt, player: Player, key: str, actor: Actor, *, by_staff: bool) -> Receipt:
    legs = receipts.legs_between(accounts.wallet(player.pk), accounts.marker(player.pk), draft.chips)
    return receipts.issue(draft, key=key, legs=legs, actor=actor, by_staff=by_staff)
