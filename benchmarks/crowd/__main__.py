"""Holds signed-in pages open beside tables that play at a human pace, and measures what the pages cost."""

import argparse
import asyncio
import gc
import json
import multiprocessing
import random
import sys
import time
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import uvloop
from django.db import connection

from benchmarks.live import STARTS_A_SECOND, percentile_ms
from benchmarks.room import Room, throwaway_room
from benchmarks.timing import client
from harness.clients import Json, Ticket

from .pages import Seen, hold_open, watch_command
from .players import VISITOR, Play, Seat

if TYPE_CHECKING:
    from .scenes import Lobby

CHANGE_SECONDS = 0.4  # on average, between the changes that are timed
SETTLING = 2  # times as long as a decision takes


class Period(NamedTuple):
    began: float
    ended: float
    cores: dict[str, float]  # by server
    changed_at: list[float]


async def observe(room: Room, scene: "Lobby", seconds: float, timed: bool) -> Period:
    """Makes changes meanwhile. Those that are not timed all have the number 0."""
    before, began, changed_at = await asyncio.to_thread(room.cpu_seconds), time.time(), list[float]()
    while time.time() < began + seconds:
        changed_at.append(time.time())
        await asyncio.to_thread(scene.change, len(changed_at) if timed else 0)
        await asyncio.sleep(random.uniform(0, 2 * CHANGE_SECONDS))
    ended, after = time.time(), await asyncio.to_thread(room.cpu_seconds)
    return Period(began, ended, {name: (after[name] - before[name]) / (ended - began) for name in after}, changed_at)


def seats_for(room: Room, play: Play, tickets: list[Ticket], in_tournament: bool) -> list[Seat]:
    """One table's page says what all of them ask for."""
    if not tickets:
        return []
    with client(room, {"Cookie": tickets[0].cookie}) as browser:
        watch = watch_command(browser.get(f"/tables/{tickets[0].table_id}/").raise_for_status().text)
    del watch["player"]
    return [Seat(play, ticket, watch, in_tournament) for ticket in tickets]


async def measure(room: Room, scene: "Lobby", path: str, entrants: list[Ticket], options: argparse.Namespace) -> Json:
    play, pages = Play(room.ports[0], options.think, options.stay), len(scene.cookies)
    seats = seats_for(room, play, scene.seated, False) + seats_for(room, play, entrants, True)
    pipe, far_end = multiprocessing.Pipe()
    arguments = (play.port, path, scene.cookies, far_end)
    browsers = multiprocessing.get_context("spawn").Process(target=hold_open, args=arguments, daemon=True)
    async with asyncio.TaskGroup() as tasks:
        playing = [tasks.create_task(seat.run()) for seat in seats]
        for seat in seats:
            await seat.opened.wait()
        gc.disable()  # or this process's pauses would be taken for the room's
        for seat in seats:
            if seat.ticket.seat == VISITOR and not seat.in_tournament:
                await seat.come_back()
                await asyncio.sleep(1 / STARTS_A_SECOND)
        await asyncio.sleep(2 * SETTLING * options.think)
        alone = await observe(room, scene, options.seconds, timed=False)

        cpu_before = sum((await asyncio.to_thread(room.cpu_seconds)).values())
        browsers.start()
        far_end.close()
        await asyncio.to_thread(pipe.recv)
        opened_at, cpu = time.time(), sum((await asyncio.to_thread(room.cpu_seconds)).values()) - cpu_before
        await asyncio.sleep(SETTLING * options.think)

        play.seat_changes = 0
        crowded = await observe(room, scene, options.seconds, timed=True)
        seat_changes = play.seat_changes
        await play.until_heard()
        pipe.send(len(crowded.changed_at))
        seen: Seen = await asyncio.to_thread(pipe.recv)
        held_seconds = time.time() - opened_at
        for task in playing:
            task.cancel()
        browsers.kill()

    actions, actions_alone = (play.latencies(each.began, each.ended) for each in (crowded, alone))
    updates = [shown - changed for changed, shown in zip(crowded.changed_at, seen.shown_at, strict=False)]
    cores_alone, errors = (
        sum(alone.cores.values()),
        play.errors + seen.errors + Counter({"table: no play": int(not actions)}),
    )
    return {
        "lobby_cores": round(sum(crowded.cores.values()) - cores_alone, 3),
        "action_p99_ms": percentile_ms(actions, 0.99),
        "update_p99_ms": percentile_ms(updates, 0.99),
        "errors": errors.total(),
        "cores_alone": round(cores_alone, 3),
        "action_p99_alone_ms": percentile_ms(actions_alone, 0.99),
        "action_p50_ms": percentile_ms(actions, 0.5),
        "update_p50_ms": percentile_ms(updates, 0.5),
        "actions": len(actions),
        "seat_changes": seat_changes,
        "opening_cpu_ms": round(1000 * (cpu - cores_alone * (opened_at - alone.ended)) / pages, 1),
        "bytes_per_page_s": round(seen.received / pages / held_seconds),
        "lobby_cores_by_server": {name: round(each - alone.cores[name], 3) for name, each in crowded.cores.items()},
        "errors_by_kind": errors,
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crowd", description=__doc__)
    parser.add_argument("--lobbies", type=int, default=2000, help="open pages; in a tournament, also its entrants")
    parser.add_argument("--tables", type=int, default=100, help="six-seat cash tables")
    parser.add_argument("--page", choices=["lobby", "tournament", "floor"], default="lobby")
    parser.add_argument("--think", type=float, default=3, help="mean seconds a decision")
    parser.add_argument("--stay", type=float, default=1, help="mean hands until a player leaves a table and comes back")
    parser.add_argument("--seconds", type=float, default=40, help="how long to measure without the pages, and with")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    least_pages, least_tables = (3, 0) if options.page == "tournament" else (1, 1)
    if options.lobbies < least_pages or options.tables < least_tables:
        parser.error(f"this page needs --lobbies of at least {least_pages}, and --tables of at least {least_tables}")
    if min(options.seconds, options.stay) <= 0 or not 0 < options.think <= 30:
        parser.error("--seconds, --stay and --think must be positive, and --think at most 30")
    with throwaway_room() as room:
        from .scenes import SCENES

        pace = {"turn_seconds": 120, "pause_seconds": round(options.think)}
        scene = SCENES[options.page](options.lobbies, options.tables, pace)
        if room.full:  # or PostgreSQL would do it while the room is measured alone, and flatter the pages
            connection.cursor().execute("VACUUM ANALYZE")
        room.open()
        figures = uvloop.run(measure(room, scene, scene.path, scene.start(), options))
    print(json.dumps(figures) if options.json else "\n".join(f"{name:22} {value}" for name, value in figures.items()))
    return int(figures["errors"] > 0)


if __name__ == "__main__":
    sys.exit(main())
