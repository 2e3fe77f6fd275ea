from collections.abc import Iterable
from typing import Any

from django.db.models import F

from casino.cashier import selectors as cage
from casino.cashier.models import Shift
from casino.cashier.services import sales
from casino.core.db.prepared import Prepared
from casino.players.models import Player
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room

from . import wording
from .models import ChipRequest


def on_shift() -> set[int]:
    return set(Prepared(lambda: Shift.objects.filter(status=Shift.Status.OPEN).values_list("cashier", flat=True)))


def who_is_asked(player_id: int, room: Room) -> list[int]:
    return asked_among(staff_who(Can.SELL_AND_REDEEM), on_shift(), player_id, room)


def asked_among(cashiers: list[int], working: set[int], player_id: int, room: Room) -> list[int]:
    """Whoever may serve this player. In a staffed room, only those on a shift if there are any."""
    allowed = [pk for pk in cashiers if pk != player_id or not room.two_person]
    return allowed if room.is_club else [pk for pk in allowed if pk in working] or allowed


def as_questions(requests: Iterable[ChipRequest], room: Room) -> list[dict[str, Any]]:
    """What staff must know to answer each, as JSON."""
    if not (found := list(requests)):
        return []
    players = cage.with_credit(Player.objects.filter(pk__in=[each.player_id for each in found]))
    credit = {pk: (owed, limit) for pk, owed, limit in players.values_list("pk", F("owed"), F("credit_limit"))}
    questions = []
    for each in found:
        owed, limit = credit[each.player_id]
        questions.append(
            {
                "id": each.pk,
                "player_id": each.player_id,
                "player": each.player.username,
                "chips": each.chips,
                "worth": room.worth(each.chips),
                "purpose": wording.purpose(each),
                "owed": owed,
                "limit": limit,
                "within_limit": owed + each.chips <= limit,
                "terms": sales.terms(room),
            }
        )
    return questions
