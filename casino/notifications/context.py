from functools import cache

from django.http import HttpRequest

from .models import Notice


def unread(request: HttpRequest) -> dict[str, object]:
    """The bell's count, which is read only by a page that shows it."""
    return {"unread": cache(lambda: Notice.objects.filter(player_id=request.user.pk or 0, read_at=None).count())}
