"""A host settles up a large club, every member of which has both chips and a marker, while tables play."""

import argparse
import asyncio
import json
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import uvloop

from harness.clients import Json, Ticket

from .live import percentile_ms, playing
from .room import Room, throwaway_room

THINK_SECONDS = 0.2
QUIET_SECONDS = 4


def fill(members: int) -> Any:
    """Returns the host."""
    from django.db import transaction

    from casino.cashier import credit
    from casino.cashier.services import adjustments
    from casino.players.actors import SYSTEM
    from casino.players.models import Player
    from casino.room.models import Room as Settings

    Settings.change(kind=Settings.Kind.CLUB, two_person=False)
    credit.set_limit(player=None, chips=1000, key="all", actor=SYSTEM)
    results = random.Random(1)
    with transaction.atomic():
        for player in Player.objects.bulk_create(Player(username=f"member{number}") for number in range(members)):
            credit.draw(player=player, amount=1000, key="week")
            result = results.randint(-900, 900) or 1
            adjustments.adjust(player=player, amount=result, reason="Play", key=player.username, actor=SYSTEM)
    return Player.objects.create_user("host", role="manager")


def settle(host: Any) -> Json:
    from django.db import connection

    from casino.cashier.settling import services
    from casino.clock import room_time

    began, cut_off = time.monotonic(), room_time.now()
    proposal = services.propose(cut_off=cut_off, method="players")
    proposed = time.monotonic()
    services.settle(cut_off=cut_off, method="players", key="week", actor=host, shown=proposal.terms)
    seconds = {"proposal_s": round(proposed - began, 2), "settling_s": round(time.monotonic() - proposed, 2)}
    connection.close()
    return {"players": len(proposal.positions), "payments": len(proposal.dues), **seconds}


async def measure(room: Room, seated: list[list[Ticket]], job: Callable[[], Json]) -> Json:
    """The job's own figures, and how long actions took before it and during it."""
    async with playing(room, seated, THINK_SECONDS) as stats:
        stats.latencies = quiet = list[float]()
        await asyncio.sleep(QUIET_SECONDS)
        stats.latencies = []
        figures = await asyncio.to_thread(job)
        await asyncio.sleep(1)  # for any action that it held up
    return figures | {
        "quiet_action_p50_ms": percentile_ms(quiet, 0.5),
        "quiet_action_max_ms": percentile_ms(quiet, 1),
        "action_p50_ms": percentile_ms(stats.latencies, 0.5),
        "action_max_ms": percentile_ms(stats.latencies, 1),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.settling", description=__doc__)
    parser.add_argument("--members", type=int, default=1000)
    parser.add_argument("--tables", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with throwaway_room() as room:
        from casino.ops.audit.room import audit

        from .seeding import full_table

        host = fill(options.members)
        seated = [full_table(number, sitting_out=True, pause_seconds=1) for number in range(1, options.tables + 1)]
        room.open()
        figures = uvloop.run(measure(room, seated, partial(settle, host)))
        figures["audit_problems"] = len(audit().problems)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:20} {value}" for name, value in figures.items()))
    return int(figures["audit_problems"] > 0)


if __name__ == "__main__":
    sys.exit(main())
