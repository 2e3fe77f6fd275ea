"""Plays one tournament over signed-in sockets, from its start to its payouts, and measures what it costs."""

import argparse
import asyncio
import json
import random
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec
import uvloop
from websockets.asyncio.client import ClientConnection

from harness.clients import Json, Seeder, Ticket, apply_patch, choose, open_socket

from .room import Room, throwaway_room

if TYPE_CHECKING:
    from benchmarks.tournament_setup import TournamentSetup

CONNECTING = 32  # at once
PATIENCE_SECONDS = 60  # without a single action


class Players:
    """Every entrant's client. Each follows its player from table to table until they have a place."""

    def __init__(self, ports: list[int]) -> None:
        self.ports, self.connecting = ports, asyncio.Semaphore(CONNECTING)
        self.actions = self.moves = self.placed = self.refusals = 0

    async def follow(self, ticket: Ticket, rng: random.Random) -> None:
        while True:
            async with self.connecting:
                socket = await open_socket(rng.choice(self.ports), ticket)
            async with socket:
                news = await self._play(socket, rng)
            if "place" in news:
                self.placed += 1
                return
            self.moves += 1
            ticket = ticket._replace(table_id=news["moved_to"])

    async def _play(self, socket: ClientConnection, rng: random.Random) -> Json:
        view: Json = {}
        decided, seeder = None, Seeder()
        while True:
            message = msgspec.json.decode(await socket.recv(decode=False))
            if message["type"] == "snapshot":
                view = message["view"]
            elif message["type"] == "update":
                apply_patch(view, message["patch"])
            self.actions += message["type"] == "ok"
            self.refusals += message["type"] == "error"
            you: Json = view.get("you", {})
            if you and "seat" not in you:
                return you
            if "options" in you and decided != (decided := (view["hand"]["number"], view["hand"]["turn"])):
                command = choose(view, rng) | seeder.due(view)
                command["id"] = f"{command['hand']}-{command['turn']}"
                await socket.send(msgspec.json.encode(command), text=True)


async def measure(room: Room, event: "TournamentSetup") -> Json:
    players = Players(room.ports)
    starts_at = await asyncio.to_thread(event.start_soon)
    await asyncio.sleep(starts_at - time.time())
    cpu_before = room.cpu_seconds()

    def cpu_ms() -> dict[str, float]:
        spent = {name: seconds - cpu_before[name] for name, seconds in room.cpu_seconds().items()}
        return {name: round(1000 * seconds / players.actions, 3) for name, seconds in spent.items()}

    async def until(condition: Callable[[], object]) -> None:
        seen, seen_at = players.actions, time.time()
        while not await asyncio.to_thread(condition):
            if players.actions > seen:
                seen, seen_at = players.actions, time.time()
            elif time.time() - seen_at > PATIENCE_SECONDS:
                raise RuntimeError(f"The tournament has stalled, with {players.placed} players placed.")
            await asyncio.sleep(0.1)

    await until(event.tickets)
    async with asyncio.TaskGroup() as tasks:
        for number, ticket in enumerate(await asyncio.to_thread(event.tickets)):
            tasks.create_task(players.follow(ticket, random.Random(number)))
        await until(event.all_dealt)
        dealt_at = time.time()
        await until(lambda: 2 * players.placed >= len(event.cookies))
        first_half = cpu_ms()
        await until(lambda: players.placed == len(event.cookies) and event.all_paid())
    cpu = cpu_ms()
    return {
        "seconds": round(time.time() - starts_at, 1),
        "start_s": round(dealt_at - starts_at, 2),
        "cpu_ms": round(sum(cpu.values()), 3),
        "first_half_cpu_ms": round(sum(first_half.values()), 3),
        "actions": players.actions,
        "moves": players.moves,
        "refusals": players.refusals,
        "cpu_ms_by_server": cpu,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tournament", description=__doc__)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--game", choices=["california", "declare"], default="california")
    parser.add_argument("--web", type=int, default=1, help="web processes")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if not 3 <= options.players <= 10_000 or options.web < 1:
        parser.error("--players must be from 3 to 10,000, and --web positive")
    with throwaway_room() as room:
        if options.web > 1 and not room.full:
            parser.error("an embedded room has one web process: set DATABASE_URL and REDIS_URL")
        from benchmarks.tournament_setup import TournamentSetup
        from casino.ops.audit.room import audit

        event = TournamentSetup(options.players, game=options.game)
        room.open(web=options.web)
        measured = uvloop.run(measure(room, event))
        report = audit()
        figures = {"players": options.players, "hands": report.hands, **measured}
        figures |= {"paid_equals_pool": event.paid_equals_pool(), "audit_ok": report.ok}
    print(json.dumps(figures) if options.json else "\n".join(f"{name:18} {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
