"""Time zones, for the room and for each player."""

from functools import cache
from zoneinfo import available_timezones


@cache
def names() -> frozenset[str]:
    return frozenset(name for name in available_timezones() if "/" in name or name == "UTC")


def choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(names())]
