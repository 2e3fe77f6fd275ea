from django.http import HttpRequest

from . import clock_jump


def alerts(request: HttpRequest) -> dict[str, object]:
    """The value is a function, so only a page that shows it reads it."""
    return {"clock_jump": clock_jump.shown}
