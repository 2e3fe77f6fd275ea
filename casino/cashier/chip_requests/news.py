from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from casino.clock import room_time
from casino.core.db.prepared import Prepared
from casino.live import news
from casino.players.access import with_second_factor
from casino.players.roles import Can
from casino.players.selectors import staff_who
from casino.room.models import Room

from . import selectors, wording
from .models import LASTS, ChipRequest

OUTCOME_SHOWN = timedelta(minutes=3)


@news.source("own_chip_request", default=None, template="chip_requests/own.html")
def own_request(player_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """Each player's latest, while it waits and for a short time after."""
    since = room_time.now() - OUTCOME_SHOWN
    own = Prepared(_recent, player_ids, since, since - LASTS)
    if not own.exists():  # the full query takes ten times as long to build, and nearly always finds nothing
        return {}
    recent = _recent(player_ids, since, since - LASTS).with_names().with_obstacle()
    latest = {each.player_id: each for each in recent.order_by("pk")}
    return {pk: _standing(each) for pk, each in latest.items() if each.decider_id != pk}


def _recent(player_ids: Collection[int], ended_since: datetime, asked_since: datetime) -> Any:
    recent = ChipRequest.objects.filter(Q(ended_at=None) | Q(ended_at__gt=ended_since), requested_at__gt=asked_since)
    return recent.filter(player__in=player_ids)


def _standing(request: ChipRequest) -> dict[str, Any]:
    heading, text = wording.for_player(request)
    return {
        "id": request.pk,
        "heading": heading,
        "text": text,
        "url": wording.link(request),
        "is_waiting": request.is_waiting,
        "went_through": bool(request.receipt and not request.refusal),
    }


@news.source("chip_requests", default=None, template="chip_requests/prompt.html")
def to_answer(player_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """The oldest request that each member of staff is asked, and how many more there are."""
    if not (waiting := list(ChipRequest.objects.waiting().with_names())):
        return {}
    room, cashiers, working = Room.current(), staff_who(Can.SELL_AND_REDEEM), selectors.on_shift()
    questions, found = selectors.as_questions(waiting, room), {}
    passing = [] if room.two_person else staff_who(Can.GRANT_CREDIT)
    for pk in with_second_factor([each for each in cashiers if each in player_ids]):
        if own := [
            each for each in questions if pk in selectors.asked_among(cashiers, working, each["player_id"], room)
        ]:
            needs_shift = not room.is_club and pk not in working
            found[pk] = {"ask": own[0], "more": len(own) - 1, "needs_shift": needs_shift, "may_pass": pk in passing}
            found[pk]["is_own"] = own[0]["player_id"] == pk
            found[pk]["newest"] = own[-1]["id"]  # so that a prompt which was put off comes back with the next request
    return found
