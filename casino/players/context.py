from collections.abc import Mapping
from functools import cache

from django.http import HttpRequest

from .models import Player
from .roles import CAPABILITIES, Can


def capabilities(request: HttpRequest) -> dict[str, object]:
    """`can.run_tables` and the like."""
    user = getattr(request, "user", None)  # a bad request is answered before it has one
    return {"can": by_name(user.role if isinstance(user, Player) and user.is_active else "")}


@cache
def by_name(role: str) -> Mapping[str, bool]:
    return {each.value: each in CAPABILITIES.get(role, ()) for each in Can}
