from functools import cache

from django.http import HttpRequest

from casino.room.models import Notice

from .models import Player
from .roles import Can


def viewer(request: HttpRequest) -> dict[str, object]:
    """`can.run_tables` and the like, and the bell's count, which is read only by a page that shows it."""
    user = getattr(request, "user", None)  # a bad request is answered before it has one
    return {
        "can": {each.value: isinstance(user, Player) and user.can(each) for each in Can},
        "unread": cache(lambda: Notice.objects.filter(player_id=request.user.pk or 0, read_at=None).count()),
    }
