"""A room with a long past, loaded in bulk. It passes the audit."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.utils import timezone

from ..room import Room, throwaway_room


class Size(NamedTuple):
    """Play goes on until the room has at least these entries and these hands."""

    players: int
    days: int
    tournaments: int
    entries: int = 0
    hands: int = 0


YEAR = Size(players=50_000, days=365, tournaments=2000, hands=1_000_000)


@contextmanager
def old_room(size: Size, keep: bool = False) -> Iterator[Room]:
    """With `keep`, it stays on the PostgreSQL server, and later runs of this size start from a copy."""
    kept = "steelwheel_kept_" + "_".join(map(str, size)) if keep else ""
    with throwaway_room(copy_of=kept) as room:
        from casino.core.console.progress import showing_progress
        from casino.ops.audit.models import AuditRun
        from casino.players.models import Player

        from .building import build

        if not Player.objects.exists():
            began = time.perf_counter()
            with showing_progress():
                build(size)
            print(f"Built the room in {time.perf_counter() - began:.0f} s.", file=sys.stderr)
            if kept:
                room.keep_as(kept)
        now = timezone.now()
        AuditRun.objects.create(started_at=now, finished_at=now)  # or the room would start its own
        yield room
