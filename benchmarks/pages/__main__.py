"""Times every page, search, command and task of the clock, and a live action, in a new room and in an old one."""

import argparse
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any
from unittest.mock import patch

import uvloop
from django.conf import settings
from django.db import connection
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.utils.module_loading import import_string

from .. import live
from ..old_room import YEAR, Size, commands, old_room
from ..room import Room
from ..timing import Json, client, gathered, in_own_process, median_ms

SIZES = {
    "new": Size(players=50, days=3, tournaments=3, hands=400),
    "old": YEAR,
}
SLOW_MS = 100
# A figure is named after its task or route, except these, whose published keys are older than their names.
KEYS = {
    "tick": "sweep",
    "restricted": "kept-out",
    "ledger-check": "watch",
    "tournament_participation": "tournament_standing",
}


def queries(work: Callable[[], object]) -> int:
    with CaptureQueriesContext(connection) as captured:
        work()
    return len(captured)


def pages(room: Room, cookie: str, addresses: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Json]]:
    """Timed over HTTP, as the room's keenest player, who is also a manager. Queries are counted in this process."""
    with client(room, {"Cookie": cookie}) as manager, client(room, {}) as stranger:
        for name, address in addresses:
            for web in (manager, stranger):
                if (answer := web.get(address)).is_server_error:
                    answer.raise_for_status()
                if answer.is_success:
                    inside = Client(SERVER_NAME="localhost", HTTP_COOKIE=web.headers.get("Cookie", ""))
                    yield (
                        name,
                        {"ms": median_ms(partial(web.get, address)), "queries": queries(partial(inside.get, address))},
                    )
                    break


def run(room: Room, options: argparse.Namespace) -> Iterator[tuple[str, str, Any]]:
    from casino.players.models import Player

    from ..seeding import full_table, signed_in_as_staff
    from . import club
    from .routes import addresses

    seated = [full_table(number, sitting_out=True, pause_seconds=0) for number in range(1, options.tables + 1)]
    keenest = Player.objects.get(username="player0")
    cookie, everything = signed_in_as_staff(keenest, "manager"), list(addresses(keenest))
    for name, entry in settings.CELERY_BEAT_SCHEDULE.items():
        task = import_string(entry["task"])
        yield "clock", KEYS.get(name, name), {"ms": median_ms(task), "queries": queries(task)}
    began = time.perf_counter()
    with patch.dict(os.environ, STEELWHEEL_BACKUPS_KEPT=str(club.BACKUPS_KEPT)):  # none is due on a room's first day
        room.open()
    yield "commands", "serve", round(time.perf_counter() - began, 1)
    with override_settings(BACKUPS_KEPT=club.BACKUPS_KEPT):
        for name, figure in pages(room, cookie, chain(everything, club.passing_pages())):
            yield "pages", KEYS.get(name, name), figure
    figures = uvloop.run(live.measure(room, seated[:20], 0, options.live_seconds))
    yield from (("live", name, figures[name]) for name in ("cpu_ms", "sql_per_action", "actions_per_s", "p99_ms"))
    with client(room, {"Cookie": cookie}) as web:
        hands = web.get("/hands/download/", params={"kind": "cash"}).raise_for_status()
    yield "commands", "download of hands", round(hands.elapsed.total_seconds(), 1)
    yield from (("commands", name, cost.seconds) for name, cost in commands.quick(room, hands.content))
    if options.whole_room:
        yield from (("commands", name, cost.seconds) for name, cost in commands.whole_room(room))


def compared(new: Json, old: Json) -> Json:
    timed = [(name, new[group][name], old[group][name]) for group in ("pages", "clock") for name in new[group]]
    return {
        "median_page_ms": statistics.median(figure["ms"] for figure in old["pages"].values()),
        "slow_pages": [name for name, figure in old["pages"].items() if figure["ms"] >= SLOW_MS],
        "more_queries": [name for name, then, now in timed if now["queries"] > then["queries"]],
        "action_cost_ratio": round(old["live"]["cpu_ms"] / new["live"]["cpu_ms"], 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--room", choices=SIZES, help="only this one")
    parser.add_argument("--tables", type=int, default=20, help="that are open and full")
    parser.add_argument("--live-seconds", type=float, default=10, help="of play at up to 20 of them")
    parser.add_argument(
        "--whole-room", action=argparse.BooleanOptionalAction, default=True, help="audit, backup and restore"
    )
    parser.add_argument("--keep", action="store_true", help="keep each room on the PostgreSQL server for the next run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.tables, options.live_seconds) <= 0:
        parser.error("--tables and --live-seconds must be positive")
    if options.room:
        with old_room(SIZES[options.room], options.keep) as room:
            figures = gathered(run(room, options))
    else:
        figures = {name: in_own_process("pages", *sys.argv[1:], "--room", name) for name in SIZES}
        figures |= gathered(("summary", *figure) for figure in compared(**figures).items())
    if options.json:
        print(json.dumps(figures))


main()
