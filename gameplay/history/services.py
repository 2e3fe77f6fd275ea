"""Disputes, and the only two ways to see the hidden cards of a finished hand. Both are logged."""

from typing import Any, NamedTuple

from django.db import transaction

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.notifications import outbox
from casino.players.access import require
from casino.players.models import Player
from casino.players.roles import Can
from casino.room.models import Room
from gameplay.models import Dispute, PlayedHand
from gameplay.runtime import store

from .decks import deal_problem, layout_of
from .recorded_hand import RecordedHand
from .selectors import with_tables

MAX_OPEN_DISPUTES = 10  # for one player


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
    """A player disputes a hand once, during it or afterward. Asking again changes nothing."""
    if player.pk not in _dealt_in(table_id, number):
        raise Refused("You can dispute only a hand that you were dealt into.")
    with transaction.atomic():
        dispute, new = Dispute.objects.get_or_create(
            player=player, table_id=table_id, number=number, defaults={"complaint": complaint}
        )
        if new and Dispute.objects.filter(player=player, ruled_at=None).count() > MAX_OPEN_DISPUTES:
            raise Refused(f"You have {MAX_OPEN_DISPUTES} disputes open. Wait for the floor to rule on one.")
    return dispute


def why_not_judge(actor: Player, dispute: Dispute) -> str:
    if playing(dispute.table_id, dispute.number):
        return "The hand is still being played. You can look at it and rule once it has ended."
    return why_not_impartial(actor, [dispute.player_id, *_dealt_in(dispute.table_id, dispute.number)])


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


def rule(*, actor: Player, dispute: Dispute, verdict: str, ruling: str) -> bool:
    """Moves no chips: putting a result right is an adjustment at the cashier's."""
    require(actor, Can.RULE_ON_DISPUTES)
    _refuse(why_not_judge(actor, dispute))
    with transaction.atomic():
        same = Dispute.objects.filter(pk=dispute.pk)
        decision = {"verdict": verdict, "ruling": ruling, "ruled_by": actor}
        if not same.filter(ruled_at=None).update(**decision, ruled_at=room_time.now()):
            if same.filter(**decision).exists():
                return False
            raise Refused("This dispute has already been ruled on.")
        after = {"table": dispute.table_id, "hand": dispute.number, "verdict": verdict}
        log.record(
            actor=actor,
            action=Action.DISPUTE_RULED,
            target=dispute,
            player_id=dispute.player_id,
            after=after,
            why=ruling,
        )
        text = f"Your dispute of hand {dispute.number:,} at {dispute.table.name} was {verdict}: {ruling}"
        outbox.notify(dispute.player_id, text, dispute.hand_url, key=f"dispute:{dispute.pk}")
    return True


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
