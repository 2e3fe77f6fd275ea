from functools import cache

from django.conf import settings
from django.http import HttpRequest

from .models import Room


def room(request: HttpRequest) -> dict[str, object]:
    return {"room": cache(Room.current), "demo": settings.DEMO}
