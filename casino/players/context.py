from django.http import HttpRequest

from .models import Player
from .roles import Can


def capabilities(request: HttpRequest) -> dict[str, object]:
    """`can.run_tables` and the like."""
    user = getattr(request, "user", None)  # a bad request is answered before it has one
    return {"can": {each.value: isinstance(user, Player) and user.can(each) for each in Can}}
