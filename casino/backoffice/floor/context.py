from functools import cache

from django.http import HttpRequest

from tables.selectors import frozen_count

from . import clock_jump


def alerts(request: HttpRequest) -> dict[str, object]:
    """Each value is a function, so only a page that shows it makes its query."""
    return {"frozen_count": cache(frozen_count), "clock_jump": clock_jump.shown}
