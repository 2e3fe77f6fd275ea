"""A whole club signs in at the same instant from one address, while tables play."""

import argparse
import asyncio
import json
import sys
import time

import httpx
import uvloop

from harness.clients import Json, Ticket

from .live import percentile_ms, playing
from .room import Room, throwaway_room

PASSWORD = "one phrase for all"
THINK_SECONDS = 0.5
QUIET_SECONDS = 5


async def sign_in(port: int, name: str) -> bool:
    """As a browser does: the form, its post, and the lobby."""
    async with httpx.AsyncClient(
        base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False, verify=False
    ) as browser:  # plain HTTP, so no certificates are loaded
        await browser.get("/accounts/login/")
        form = {"login": name, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        page = await browser.post("/accounts/login/", data=form, follow_redirects=True)
    return page.status_code == 200 and page.url.path == "/"


async def measure(room: Room, seated: list[list[Ticket]], names: list[str]) -> Json:
    async with playing(room, seated, THINK_SECONDS) as stats:
        quiet: list[float] = []
        stats.latencies = quiet
        await asyncio.sleep(QUIET_SECONDS)
        stats.latencies = []
        began, cpu_before = time.monotonic(), sum(room.cpu_seconds().values())
        got_in = await asyncio.gather(*(sign_in(room.ports[0], name) for name in names))
        seconds, cpu = time.monotonic() - began, sum(room.cpu_seconds().values()) - cpu_before
    return {
        "signed_in": sum(got_in),
        "refused": got_in.count(False),
        "all_in_s": round(seconds, 1),
        "cpu_s": round(cpu, 1),
        "quiet_action_p99_ms": percentile_ms(quiet, 0.99),
        "action_p50_ms": percentile_ms(stats.latencies, 0.5),
        "action_p99_ms": percentile_ms(stats.latencies, 0.99),
        "action_max_ms": percentile_ms(stats.latencies, 1),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sign_ins", description=__doc__)
    parser.add_argument("--players", type=int, default=300)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--old-hashes", action="store_true", help="passwords as 0.1.0 stored them")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with throwaway_room() as room:
        from django.contrib.auth.hashers import make_password

        from casino.players.models import Player

        from .seeding import full_table

        password = make_password(PASSWORD, hasher="pbkdf2_sha256" if options.old_hashes else "default")
        names = [f"member{number}" for number in range(options.players)]
        Player.objects.bulk_create(Player(username=name, password=password) for name in names)
        seated = [full_table(number, sitting_out=True, pause_seconds=1) for number in range(1, options.tables + 1)]
        room.open()
        figures = uvloop.run(measure(room, seated, names))
    print(json.dumps(figures) if options.json else "\n".join(f"{name:20} {value}" for name, value in figures.items()))
    return int(figures["refused"] > 0)


if __name__ == "__main__":
    sys.exit(main())
