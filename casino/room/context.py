from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from .models import Room


def room(request: HttpRequest) -> dict[str, object]:
    return {"room": SimpleLazyObject(Room.current), "demo": settings.DEMO}
