from collections.abc import Collection

from casino.live import news
from casino.players.roles import Can
from casino.players.selectors import staff_who
from tables.selectors import frozen_count

from . import clock_jump


@news.source("alarms", default=None, template="parts/alerts.html")
def alarms(player_ids: Collection[int]) -> dict[int, dict[str, int]]:
    raised = {"frozen": frozen_count(), "clock_jump": bool(clock_jump.shown())}
    return dict.fromkeys(staff_who(Can.SEE_FLOOR), raised) if any(raised.values()) else {}
