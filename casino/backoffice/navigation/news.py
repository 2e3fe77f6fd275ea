from collections.abc import Collection

from casino.live import news
from casino.players.models import Player

from . import waiting


@news.source("waiting_work", default={})
def waiting_work(player_ids: Collection[int]) -> dict[int, dict[str, int]]:
    """The counts on the staff's tabs, by route."""
    if not (counted := waiting.counts()):
        return {}
    roles = Player.objects.filter(pk__in=player_ids).exclude(role="").values_list("pk", "role")
    return {pk: waiting.for_role(role, counted) for pk, role in roles}
