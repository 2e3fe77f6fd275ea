"""Kills the web process that holds every socket of a busy room, and times how long its players take to get back in."""

import argparse
import asyncio
import gc
import json
import sys
import time

import uvloop

from casino.players.actors import SYSTEM
from harness.clients import Json, Ticket
from harness.reconciliation import ClientLog, reconcile

from .chaos.client import Client, wait_until
from .room import Room, throwaway_room

THINK_SECONDS = 3
TURN_SECONDS = 10
PATIENCE_SECONDS = 180
OPENING_BATCH = 60


async def measure(room: Room, tickets: list[Ticket], client_log: ClientLog) -> tuple[Json, dict[int, int]]:
    """Also returns the last hand to reconcile at each table: the one it had reached when everyone was back."""
    doomed, *others = [server for server in room.servers if server.port]
    ports = [doomed.port]
    clients = [Client(ticket, ports, client_log, THINK_SECONDS) for ticket in tickets]
    async with asyncio.TaskGroup() as tasks:
        playing = []
        for start in range(0, len(clients), OPENING_BATCH):
            playing += [tasks.create_task(client.play()) for client in clients[start : start + OPENING_BATCH]]
            await _see_connected(clients[start : start + OPENING_BATCH], since=0)
        gc.freeze()
        await asyncio.to_thread(_start_dealing)
        await asyncio.sleep(TURN_SECONDS)

        ports[:] = [server.port for server in others] or ports
        killed_at = time.monotonic()
        doomed.kill()
        if not others:
            doomed.start()
        await _see_connected(clients, since=killed_at)
        waits = sorted(client.connected_at - killed_at for client in clients if client.connected_at > killed_at)

        reached = {client.ticket.table_id: client.view.get("hand", {}).get("number", 1) for client in clients}
        for client in clients:
            client.think = THINK_SECONDS / 3  # only finished hands have a record to reconcile
        await wait_until(
            lambda: all(_is_past(each, reached[each.ticket.table_id]) for each in clients), PATIENCE_SECONDS
        )
        for task in playing:
            task.cancel()
    stuck = {each.ticket.table_id for each in clients if not _is_past(each, reached[each.ticket.table_id])}
    figures: Json = {"clients": len(clients), "left_out": len(clients) - len(waits), "stuck_tables": len(stuck)}
    for name, place in {"half_back_s": len(clients) // 2, "all_back_s": len(clients) - 1}.items():
        figures[name] = round(waits[place], 1) if place < len(waits) else None
    return figures, {table: number - (table in stuck) for table, number in reached.items()}


async def _see_connected(clients: list[Client], since: float) -> None:
    await wait_until(lambda: all(client.connected_at > since for client in clients), PATIENCE_SECONDS)


def _is_past(client: Client, number: int) -> bool:
    return bool(client.view.get("hand", {}).get("number", 0) > number)


def _start_dealing() -> None:
    from tables.models import Table
    from tables.services import thaw_table

    for table_id in Table.objects.values_list("pk", flat=True):
        thaw_table(actor=SYSTEM, table_id=table_id)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reconnect", description=__doc__)
    parser.add_argument("--tables", type=int, default=1000, help="of six players each")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.tables < 1:
        parser.error("--tables must be positive")
    with throwaway_room() as room:
        from benchmarks.chaos.stored_play import gather
        from casino.ops.audit.room import audit
        from tables.services import freeze_table

        from .seeding import full_table

        tickets = []
        for number in range(1, options.tables + 1):
            tickets += full_table(number, turn_seconds=TURN_SECONDS, time_bank_seconds=0, pause_seconds=THINK_SECONDS)
            freeze_table(table_id=tickets[-1].table_id, reason="The players are still arriving.")
        room.open(web=2 if room.full else 1)
        client_log = ClientLog()
        figures, reached = uvloop.run(measure(room, tickets, client_log))
        verdict = reconcile(client_log, gather(), reached)
        failures = {name: verdict[name] for name in ("timeouts", "lost_actions", "doubled_actions", "missing_hands")}
        figures |= {"acknowledged_actions": verdict["acknowledged_actions"], **failures, "audit_ok": audit().ok}
    print(json.dumps(figures) if options.json else "\n".join(f"{name:22} {value}" for name, value in figures.items()))
    return int(not figures["audit_ok"] or any([figures["left_out"], figures["stuck_tables"], *failures.values()]))


if __name__ == "__main__":
    sys.exit(main())
