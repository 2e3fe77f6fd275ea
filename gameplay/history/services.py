"""Disputes, and the only two ways to see the hidden cards of a finished hand. Both are logged."""

from typing import Any, NamedTuple

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.cashier.selectors import Correction
from casino.cashier.services import adjustments, receipts
from casino.clock import room_time
from casino.core.errors import Refused
from casino.ledger import accounts
from casino.ledger.services import lock
from casino.notifications import outbox
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room
from gameplay.models import Dispute, PlayedHand
from gameplay.runtime import store
from tables.models import Table

from .decks import deal_problem, layout_of
from .recorded_hand import RecordedHand
from .selectors import compensation_for, with_tables

MAX_OPEN_DISPUTES = 10  # for one player
MAX_ADDITIONS = 5  # to one dispute


class Opened(NamedTuple):
    replay: dict[str, Any]
    fault: str  # where the hand is not what was committed to
    deck: dict[str, Any] | None = None


def finished(table_id: int, number: int) -> RecordedHand | None:
    played = with_tables(PlayedHand.objects.filter(table=table_id, number=number)).first()
    return RecordedHand(played) if played else None


def playing(table_id: int, number: int) -> list[int]:
    """The players in this hand, while it is being played."""
    state = store.load(table_id)
    hand = state.live_hand if state.hand_number == number else None
    return [state.seats[seat].player_id for seat in hand.players] if hand else []


def raise_dispute(*, player: Player, table_id: int, number: int, complaint: str) -> Dispute:
    """A player has one dispute of a hand, raised during it or afterward. New words are added to it until the ruling."""
    if player.pk not in _dealt_in(table_id, number):
        raise Refused("You can dispute only a hand that you were dealt into.")
    with transaction.atomic():
        dispute, new = Dispute.objects.select_for_update().get_or_create(
            player=player, table_id=table_id, number=number, defaults={"complaint": complaint}
        )
        if not new:
            return _add_to(dispute, complaint)
        if Dispute.objects.filter(player=player, ruled_at=None).count() > MAX_OPEN_DISPUTES:
            raise Refused(f"You have {MAX_OPEN_DISPUTES} disputes open. Wait for the floor to rule on one.")
    return dispute


def why_not_judge(actor: Player, dispute: Dispute) -> str:
    if playing(dispute.table_id, dispute.number):
        return "The hand is still being played. You can look at it and rule once it has ended."
    voided = dispute.table.voided_hands.filter(number=dispute.number)
    seated = [sitting.player_id for hand in voided for sitting in hand.sittings()]
    return why_not_impartial(actor, [dispute.player_id, *_dealt_in(dispute.table_id, dispute.number), *seated])


def why_not_impartial(actor: Player, player_ids: list[int]) -> str:
    if actor.pk in player_ids and Room.current().two_person:
        return "You played in this hand, so someone else must look into it."
    return ""


def look_into(*, actor: Player, dispute: Dispute) -> Opened:
    require(actor, Can.RULE_ON_DISPUTES)
    _refuse(why_not_judge(actor, dispute))
    if dispute.ruled_at:
        raise Refused("This dispute has been ruled on, so its hand is closed again.")
    recorded = _finished(dispute.table_id, dispute.number)
    hand = {"table": dispute.table_id, "hand": dispute.number}
    log.record(actor=actor, action=Action.DISPUTE_VIEWED, target=dispute, player_id=dispute.player_id, after=hand)
    return Opened(recorded.open_replay(), deal_problem(recorded))


def open_deck(*, actor: Player, table_id: int, number: int) -> Opened:
    require(actor, Can.OPEN_DECKS)
    recorded = _finished(table_id, number)
    _refuse(why_not_impartial(actor, list(recorded.player_ids.values())))
    log.record(
        actor=actor, action=Action.HAND_DECK_OPENED, target=recorded.played, after={"table": table_id, "hand": number}
    )
    return Opened(recorded.open_replay(), deal_problem(recorded), layout_of(recorded))


def rule(
    *, actor: Player, dispute: Dispute, verdict: str, ruling: str, chips: int | None = None, read: int | None = None
) -> bool:
    """With `chips` it also compensates the player: both happen, or neither. `read` counts the additions shown."""
    require(actor, Can.RULE_ON_DISPUTES)
    _refuse(why_not_judge(actor, dispute))
    with receipts.cage_lock():
        lock(accounts.wallet(dispute.player_id))  # before the dispute, as closing an account does
        dispute = Dispute.objects.select_for_update().get(pk=dispute.pk)
        if dispute.ruled_at:
            same = (dispute.verdict, dispute.ruling, dispute.ruled_by_id) == (verdict, ruling, actor.pk)
            if same and (not chips or _was_asked(chips, compensation_for(dispute))):
                return False
            raise Refused("This dispute has already been ruled on, so nothing was changed.")
        if read is not None and read != dispute.additions.count():
            raise Refused(f"{dispute.player} has added to the dispute. Read that, and then rule.")
        dispute.verdict, dispute.ruling, dispute.ruled_by, dispute.ruled_at = verdict, ruling, actor, room_time.now()
        dispute.save()
        after = {"table": dispute.table_id, "hand": dispute.number, "verdict": verdict}
        log.record(
            actor=actor,
            action=Action.DISPUTE_RULED,
            target=dispute,
            player_id=dispute.player_id,
            after=after,
            why=ruling,
        )
        number = Room.current().formats.number(dispute.number)
        text = f"Your dispute of hand {number} at {dispute.table.name} was {verdict}: {ruling}"
        outbox.notify(dispute.player_id, text, dispute.hand_url, key=f"dispute:{dispute.pk}")
        if chips:
            compensate(actor=actor, dispute=dispute, chips=chips, earlier=0)
    return True


def why_not_compensate(dispute: Dispute) -> str:
    if dispute.table.kind == Table.Kind.PRACTICE:
        return "Practice chips have no value, so a practice hand carries no compensation."
    if dispute.verdict == Dispute.Verdict.DISMISSED:
        return "Only an upheld dispute carries compensation. Uphold it, or leave the chips empty."
    return ""


def compensate(*, actor: Player, dispute: Dispute, chips: int, earlier: int) -> bool:
    """Has the cashier pay, or ask a second person. One payment stands at most: another may follow if it falls through.

    `earlier` counts the payments and requests that the page showed, so that an old page pays nothing.
    """
    require(actor, Can.RULE_ON_DISPUTES)
    _refuse(why_not_judge(actor, dispute) or why_not_compensate(dispute))
    if not dispute.ruled_at:
        raise Refused("Rule on the dispute first.")
    with receipts.cage_lock():
        asked = compensation_for(dispute)
        if earlier < len(asked) and _was_asked(chips, asked):
            return False
        if any(each.stands for each in asked):
            raise Refused("Compensation for this dispute is already paid or waiting, so nothing more was paid.")
        if earlier != len(asked):
            raise Refused("Its compensation has changed since you opened the page. Check it, and send this again.")
        adjustments.compensate(
            player=dispute.player,
            amount=chips,
            table=dispute.table,
            hand=dispute.number,
            reason=f"{dispute} was upheld.",
            key=f"dispute:{dispute.pk}:{earlier}",
            actor=actor,
        )
    return True


def _was_asked(chips: int, asked: list[Correction]) -> bool:
    return any(each.record.chips == chips for each in asked)


def _add_to(dispute: Dispute, text: str) -> Dispute:
    added = [each.text for each in dispute.additions.all()]
    if text in (dispute.complaint, *added):
        return dispute.as_repeat()
    if dispute.ruled_at:
        raise Refused("This was not sent: the floor has already ruled on your dispute of this hand.")
    if len(added) >= MAX_ADDITIONS:
        raise Refused(f"This was not sent: you can add to a dispute {MAX_ADDITIONS} times.")
    dispute.additions.create(text=text)
    return dispute


def _dealt_in(table_id: int, number: int) -> list[int]:
    """It asks the table first, so that a hand which ends meanwhile is still found."""
    if live := playing(table_id, number):
        return live
    recorded = finished(table_id, number)
    return list(recorded.player_ids.values()) if recorded else []


def _finished(table_id: int, number: int) -> RecordedHand:
    if not (recorded := finished(table_id, number)):
        raise Refused("That hand has not been played to its end, so it has no cards to show.")
    return recorded


def _refuse(reason: str) -> None:
    if reason:
        raise Refused(reason)
