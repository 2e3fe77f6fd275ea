"""Making a settlement, reminding those who have yet to pay, and payment notes."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from django.db import connection
from django.db.models import Max, Model, Sum
from django.urls import reverse

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier.models import Receipt
from casino.cashier.services import receipts
from casino.cashier.services.checks import MAX_TEXT
from casino.clock import room_time
from casino.core.db import sql
from casino.core.db.storage import snapshot
from casino.core.errors import Invalid, NotAllowed, Refused
from casino.core.shown_terms import Terms, require_unchanged
from casino.ledger.models import Account, Entry, HeldChips
from casino.ledger.services import Leg, post
from casino.notifications import events, outbox
from casino.players.access import require
from casino.players.actors import Actor, Authorized
from casino.players.models import Player
from casino.players.roles import Can

from . import arithmetic, positions, selectors
from .models import Due, PaymentNote, Position, Settlement

METHODS = {Settlement.Method.ROOM: arithmetic.through_the_room, Settlement.Method.PLAYERS: arithmetic.between_players}
BATCH = 50  # players in one transaction, which is kept short because on SQLite every table waits for it
PAUSE_SECONDS = 0.05  # between batches. SQLite has no queue: a waiting writer only tries again this often
BETWEEN_REMINDERS = timedelta(hours=12)


class Proposal(NamedTuple):
    """A settlement that has not been made. Its rows are unsaved."""

    cut_off: datetime
    method: str
    positions: list[Position]
    dues: list[Due]
    replaces: int  # the id of the latest settlement, or 0
    last_receipt: int  # when it was read

    @property
    def terms(self) -> Terms:
        payments = [(due.payer_id, due.payee_id, due.chips) for due in self.dues]
        return {"replaces": self.replaces, "payments": sha256(repr(payments).encode()).hexdigest()[:16]}


def propose(*, cut_off: datetime, method: str) -> Proposal:
    """Reads one snapshot, and holds up nobody."""
    if cut_off > room_time.now():
        raise Invalid({"cut_off": "The cut-off cannot be in the future."})
    with snapshot():
        if (last := selectors.latest()) and cut_off < last.cut_off:
            raise Invalid({"cut_off": f"The cut-off cannot be before that of settlement {last.pk}."})
        everyone, last_receipt = positions.at(cut_off), _last_receipt()
    transfers = METHODS[Settlement.Method(method)]({each.player_id: each.chips for each in everyone})
    dues = [Due(payer_id=payer or None, payee_id=payee or None, chips=chips) for payer, payee, chips in transfers]
    return Proposal(cut_off, method, everyone, dues, last.pk if last else 0, last_receipt)


def settle(*, cut_off: datetime, method: str, key: str, actor: Actor, shown: Terms | None = None) -> Settlement:
    """Saves the proposal, and then finishes it."""
    require(actor, Can.GRANT_CREDIT)
    if first := _made_before(key, cut_off, method):
        return first
    proposal = propose(cut_off=cut_off, method=method)
    with receipts.cage_lock():
        if first := _made_before(key, cut_off, method):
            return first
        last = selectors.latest()
        if (proposal.replaces, proposal.last_receipt) != (last.pk if last else 0, _last_receipt()):
            proposal = propose(cut_off=cut_off, method=method)
        require_unchanged(shown, proposal.terms, "Somebody has paid or settled up meanwhile. Check the payments again.")
        if not proposal.dues and not (last and selectors.unpaid(last).exists()):
            raise Refused("Nobody owes or is owed anything at that cut-off.")
        settlement = _save(proposal, key, actor)
    finish()
    return settlement


def finish() -> None:
    """Sets wallets against markers and tells the players, a batch at a time, as far as the latest settlement has not.

    The clock calls this too, so a settlement that was cut short goes on from where it stood.
    """
    while _unfinished():
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
        with receipts.cage_lock():
            if settlement := _unfinished():
                _finish_batch(settlement)


def remind(*, settlement_id: int, actor: Actor) -> int:
    """Returns how many players were reminded. That is none if they were reminded lately."""
    require(actor, Can.SELL_AND_REDEEM)
    with receipts.cage_lock():
        settlement, now = require_latest(settlement_id), room_time.now()
        payers = selectors.debtors(settlement) - {actor.person_id}
        if not payers:
            raise Refused("Nobody is left to remind.")
        if was_reminded_lately(settlement):
            return 0
        settlement.reminded_at = now
        settlement.save(update_fields=["reminded_at"])
        text = "A reminder: you have a payment to make from the last settling up."
        outbox.notify_all(payers, text, reverse("own_settlement"), key=f"remind:{settlement.pk}:{now.timestamp():.0f}")
        log.record(actor=actor, action=Action.SETTLEMENT_REMINDED, target=settlement, after={"players": len(payers)})
        return len(payers)


def was_reminded_lately(settlement: Settlement) -> bool:
    return settlement.reminded_at is not None and room_time.now() < settlement.reminded_at + BETWEEN_REMINDERS


def set_note(*, player: Player | None, text: str, actor: Player) -> bool:
    """A player's own note or, with no player, the room's."""
    if not player:
        require(actor, Can.GRANT_CREDIT)
    elif player != actor:
        raise NotAllowed("That is not your note.")
    if len(text := text.strip()) > MAX_TEXT:
        raise Refused(f"A payment note must be {MAX_TEXT} characters at most.")
    with receipts.cage_lock():
        if selectors.note_of(player.pk if player else None) == text:
            return False
        PaymentNote.objects.update_or_create(player=player, defaults={"text": text})
        if not player:
            log.record(actor=actor, action=Action.ROOM_PAYMENT_NOTE_CHANGED, why=text)
        return True


def require_latest(settlement_id: int) -> Settlement:
    """The caller holds `cage_lock`."""
    last = Settlement.objects.latest("pk")
    if last.pk != settlement_id:
        raise Refused(f"What settlement {settlement_id} left unpaid was carried forward. Use settlement {last.pk}.")
    return last


def _made_before(key: str, cut_off: datetime, method: str) -> Settlement | None:
    first = Settlement.objects.filter(key=key).first()
    if first and (first.cut_off, first.method) != (cut_off, method):
        raise Refused("That request was already used for a different settlement.")
    return first.as_repeat() if first else None


def _last_receipt() -> int:
    return int(Receipt.objects.aggregate(last=Max("number", default=0))["last"])


def _save(proposal: Proposal, key: str, actor: Actor) -> Settlement:
    facts = {"cut_off": proposal.cut_off, "method": proposal.method}
    settlement = Settlement.objects.create(key=key, maker_id=actor.person_id, unfinished_from=0, **facts)
    tables: dict[type[Model], Sequence[Model]] = {Position: proposal.positions, Due: proposal.dues}
    for model, rows in tables.items():  # `bulk_create` takes far longer
        columns = [each.attname for each in model._meta.fields if each.name not in ("id", "settlement")]
        values = ([settlement.pk, *(getattr(row, column) for column in columns)] for row in rows)
        sql.load(f"{model._meta.db_table} (settlement_id, {', '.join(columns)})", values)
    facts |= {"payments": len(proposal.dues)}
    log.record(actor=actor, action=Action.SETTLEMENT_MADE, target=settlement, after=facts)
    events.emit(events.Kind.SETTLEMENT, id=settlement.pk, **facts)
    return settlement


def _unfinished() -> Settlement | None:
    """Only the latest, since it takes over what an earlier one left."""
    last = selectors.latest()
    return last if last and last.unfinished_from is not None else None


def _finish_batch(settlement: Settlement) -> None:
    rest = list(settlement.positions.filter(player__gte=settlement.unfinished_from).order_by("player_id")[: BATCH + 1])
    batch = rest[:BATCH]
    _set_off(settlement, [each for each in batch if each.wallet and each.marker])
    told = [each.player_id for each in batch if each.chips and each.player_id != settlement.maker_id]
    text = "The room has settled up. See what you pay, or are paid."
    outbox.notify_all(told, text, reverse("own_settlement"), key=f"settlement:{settlement.pk}")
    settlement.unfinished_from = rest[BATCH].player_id if len(rest) > BATCH else None
    settlement.save(update_fields=["unfinished_from"])


def _set_off(settlement: Settlement, batch: Sequence[Position]) -> None:
    """Pays markers with the chips that were in the wallets at the cut-off, as far as both are still there."""
    theirs = Account.objects.filter(player__in=[each.player_id for each in batch], kind__in=positions.OWN)
    locked = {(each.player_id, each.kind): each for each in theirs.select_for_update(no_key=True).order_by("pk")}
    held = dict(HeldChips.objects.values_list("account").annotate(Sum("chips")))
    legs = []
    for each in batch:
        wallet, marker = (locked[each.player_id, kind] for kind in positions.OWN)
        if (chips := min(each.wallet, each.marker, wallet.balance - held.get(wallet.pk, 0), -marker.balance)) > 0:
            legs += [Leg(wallet.pk, -chips), Leg(marker.pk, chips)]
    if legs:
        key, actor = f"set-off:{settlement.pk}:{batch[0].player_id}", Authorized(person_id=settlement.maker_id)
        post(key=key, kind=Entry.Kind.SET_OFF, legs=legs, actor=actor, memo=str(settlement))
