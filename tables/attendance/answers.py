"""What games and tournaments share in taking answers and asking for them. The caller holds the occasion's lock."""

from collections.abc import Callable
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.clock import room_time
from casino.core.errors import Refused
from casino.ledger import limits
from casino.live import news
from casino.notifications.outbox import notify_all
from casino.notifications.push.models import Topic
from casino.players.access import require
from casino.players.actors import Actor
from casino.players.models import Player
from casino.players.roles import Can

from .models import Choice, Occasion
from .selectors import Attendance, answered, unanswered

PUSH_LASTS = timedelta(days=1)


class Answered(NamedTuple):
    changed: bool
    gave_up_place: bool = False


def require_open(occasion: Occasion) -> None:
    if reason := occasion.why_no_answers:
        raise Refused(reason)


def record(occasion: Occasion, player_id: int, choice: Choice) -> bool:
    """Maybe or Out, for a player who is not in. Someone on a break can still say Out."""
    if occasion.answers.filter(player_id=player_id, choice=choice).exists():
        return False
    if choice == Choice.MAYBE:
        limits.admit(player_id=player_id)
    occasion.answers.update_or_create(player_id=player_id, defaults={"choice": choice})
    news.changed([player_id])
    return True


def clear(occasion: Occasion, player_id: int) -> None:
    """For a player who is now in."""
    occasion.answers.filter(player_id=player_id).delete()
    news.changed([player_id])


def nudge(occasion: Occasion, actor: Actor, action: Action) -> int:
    """Asks those who have not answered, once. Returns how many, which is 0 for a repeat."""
    require(actor, Can.RUN_SCHEDULE)
    if occasion.nudged_at:
        return 0
    require_open(occasion)
    if (attendance := Attendance(occasion)).is_full:
        raise Refused(f"{occasion} is full, so nobody was nudged.")
    needs = f" It needs {attendance.needed} more player{pluralize(attendance.needed)}." * bool(attendance.needed)
    others = unanswered(occasion).exclude(pk=actor.person_id or 0)
    asked = _ask(occasion, others, lambda title: f"Can you come to {title}?{needs}", "nudge")
    if not asked:
        raise Refused("There is nobody else to nudge.")
    occasion.nudged_at = room_time.now()
    occasion.save(update_fields=["nudged_at"])
    log.record(actor=actor, action=action, target=occasion, after={"players": len(asked)})
    return len(asked)


def ask_again(occasion: Occasion) -> set[int]:
    """After a move. A Maybe or an Out stands, but was given for another time. Returns the players told."""
    players = answered(occasion, Choice.MAYBE, Choice.OUT)
    return _ask(occasion, players, lambda title: f"New time: {title}. Can you come then?", f"moved:{occasion.revision}")


def _ask(occasion: Occasion, players: QuerySet[Player], text: Callable[[str], str], about: str) -> set[int]:
    """`text` is given the occasion's title, in each reader's time zone."""
    everyone = list(players.only("time_zone").order_by("time_zone"))
    link, key = occasion.get_absolute_url(), f"{occasion.mark}:{about}"
    until = min(occasion.starts_at, room_time.now() + PUSH_LASTS)
    for _, group in groupby(everyone, lambda player: player.time_zone):
        neighbors = list(group)
        words = text(occasion.title_in(neighbors[0].zone))
        notify_all([each.pk for each in neighbors], words, link, key=key, push=Topic.GAME, until=until)
    return {each.pk for each in everyone}
