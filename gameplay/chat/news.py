from collections.abc import Collection

from casino.live import news

from .selectors import room_banners


@news.source("room_banners", template="parts/banners.html")
def banners(player_ids: Collection[int]) -> dict[int, tuple[str, ...]]:
    return dict.fromkeys(player_ids, tuple(each.text for each in room_banners()))
