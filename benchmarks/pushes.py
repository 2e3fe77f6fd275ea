"""Measures live tables and their clock twice: left alone, and while the room sends pushes to a stand-in on loopback."""

import argparse
import asyncio
import json
import multiprocessing
import os
import threading
import time
from email.message import Message

import uvloop

from harness.clients import Json, Ticket
from harness.push_service import Browser, PushService

from .live import WARM_UP_SECONDS, measure
from .room import Room, throwaway_room

THINK_SECONDS = 0.3
SILENT = 5  # browsers whose service never answers
LONGEST_SECONDS = 300
SHOWN = ("hands", "p50_ms", "p99_ms", "clock_late_max_ms", "refusals")


class CountingService(PushService):
    """It is served by another process, so that its decrypting does not slow the clients that are timed."""

    received = multiprocessing.Value("i", 0)

    def take(self, browser: Browser, headers: Message, body: bytes) -> int:
        status = super().take(browser, headers, body)
        with self.received.get_lock():
            self.received.value += status == 201
        return status


def subscribe(service: PushService, count: int) -> list[int]:
    from django.db import transaction

    from casino.notifications.push import services, web_push
    from casino.notifications.push.models import Address
    from casino.players.models import Player

    with transaction.atomic():
        key, players = web_push.public_key(), [Player.objects.create_user(f"member{n}") for n in range(count + SILENT)]
        for number, player in enumerate(players):
            browser = service.subscribe(key)
            browser.hangs = number < SILENT
            services.subscribe(player=player, address=Address(**browser.address), device="A phone")
    return [player.pk for player in players]


def flood(service: CountingService, player_ids: list[int], rounds: int, figures: Json) -> None:
    """Queues a push for everyone, so many times, and waits for them all to be decrypted."""
    from django.db import connection

    from casino.notifications.push.models import Topic
    from casino.notifications.push.queue import push_to

    began, wanted = time.monotonic(), rounds * (len(player_ids) - SILENT)
    for number in range(rounds):
        push_to(player_ids, Topic.GAME, "Night Game starts soon.", "/schedule/", key=str(number))
    connection.close()
    while (received := service.received.value) < wanted:
        if time.monotonic() - began > LONGEST_SECONDS:
            break
        time.sleep(0.25)
    figures |= {"received": received, "sending_s": round(time.monotonic() - began, 1)}


async def measure_during(sending: threading.Thread, room: Room, seated: list[list[Ticket]], seconds: float) -> Json:
    asyncio.get_running_loop().call_later(WARM_UP_SECONDS + 3 * THINK_SECONDS, sending.start)
    return await measure(room, seated, THINK_SECONDS, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pushes", description=__doc__)
    parser.add_argument("--browsers", type=int, default=1000)
    parser.add_argument("--each", type=int, default=10, help="pushes for each browser")
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=30, help="how long to measure, each time")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if min(options.browsers, options.each, options.tables, options.seconds) <= 0:
        parser.error("every number must be positive")
    os.environ["STEELWHEEL_PUSH_NETWORKS"] = "127.0.0.1"
    with throwaway_room() as room, CountingService() as service:
        from .seeding import full_table

        pace: Json = {"sitting_out": True, "time_bank_seconds": 0, "pause_seconds": 1, "turn_seconds": 5}
        seated = [full_table(number, **pace) for number in range(1, 2 * options.tables + 1)]
        figures: Json = {}
        player_ids = subscribe(service, options.browsers)
        sending = threading.Thread(target=flood, args=[service, player_ids, options.each, figures])
        multiprocessing.get_context("fork").Process(target=service.serve_forever, daemon=True).start()
        room.open()
        alone = uvloop.run(measure(room, seated[: options.tables], THINK_SECONDS, options.seconds))
        beside = uvloop.run(measure_during(sending, room, seated[options.tables :], options.seconds))
        sending.join()
    for name, measured in [("alone", alone), ("sending", beside)]:
        figures[name] = {each: measured[each] for each in SHOWN}
    print(json.dumps(figures) if options.json else "\n".join(f"{name:10} {value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
