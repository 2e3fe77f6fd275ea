"""What the cage's other services need to know of credit. `casino.cashier.credit` has the services of credit itself."""

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier import selectors
from casino.cashier.models import CreditLimit, Receipt
from casino.ledger import accounts
from casino.ledger.models import Entry
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room

from . import receipts


def may_pass_limit(actor: Actor) -> bool:
    """Whether this person could raise any limit alone, and so need not."""
    return isinstance(actor, Player) and actor.can(Can.GRANT_CREDIT) and not Room.current().two_person


def store_limit(*, player: Player | None, chips: int | None, actor: Actor) -> bool:
    """The caller holds `cage_lock`."""
    player_id = player.pk if player else None
    if (before := selectors.stored_limit(player_id)) == chips:
        return False
    CreditLimit.objects.filter(player=player_id).delete()
    if chips is not None:
        CreditLimit.objects.create(player=player, chips=chips)
    action = Action.PLAYER_CREDIT_LIMIT_SET if player else Action.ROOM_CREDIT_LIMIT_SET
    log.record(actor=actor, action=action, target=player, before={"chips": before}, after={"chips": chips})
    return True


def repay(*, player: Player, chips: int, key: str, actor: Actor, by_staff: bool) -> Receipt:
    """Pays a marker from the wallet. The caller holds `cage_lock`."""
    legs = receipts.legs_between(accounts.wallet(player.pk), accounts.marker(player.pk), -chips)
    draft = Receipt(kind=Entry.Kind.REPAYMENT, player=player, chips=-chips)
    return receipts.issue(draft, key=key, legs=legs, actor=actor, by_staff=by_staff)


def pay_first(*, player: Player, amount: int, key: str, actor: Actor, by_staff: bool) -> Receipt:
    """Gives a debtor's marker its part of a cash-out, whose entry has this key. The caller holds `cage_lock`."""
    chips = min(amount, accounts.owed(player.pk))
    return repay(player=player, chips=chips, key=f"repaid:{key}", actor=actor, by_staff=by_staff)


def previous_cash_out(key: str, draft: Receipt) -> Receipt | None:
    """`receipts.previous_receipt`, for a cash-out of which a marker may have taken part or all."""
    if not (repaid := Receipt.objects.filter(entry__key=f"repaid:{key}").first()):
        return receipts.previous_receipt(key, draft)
    rest = Receipt(player=draft.player, chips=draft.chips - repaid.chips, tender=draft.tender)
    if paid := receipts.previous_receipt(key, rest):
        return paid
    receipts.require_same(repaid, draft, "player_id", "chips")
    return repaid.as_repeat()
