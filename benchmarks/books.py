"""Builds a room with this many entries, and times its API, reports, pages and exports over HTTP."""

import argparse
import json
import statistics
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

import httpx
import psutil
import uvloop
from django.db import connection
from django.utils import timezone

from . import live
from .room import Room, throwaway_room

Json = dict[str, Any]
REPEATS = 5
FEED_ENTRIES = 50_000
LIVE_TABLES, THINK_SECONDS = 10, 0.2


def addresses(web: httpx.Client, entries: int) -> Iterator[tuple[str, str]]:
    """A name and an address for every GET but the exports: at the start, in the middle and at the end of the books."""
    from casino.accounting import periods
    from casino.accounting.reports import REPORTS
    from casino.ledger.models import Account

    books = periods.period()
    middle = books.since + (books.until - books.since) / 2
    moment = f"{books.starts_at + (middle - books.since) + timedelta(hours=12):%Y-%m-%dT%H:%M:%SZ}"
    cage, player = Account.objects.get(code="cage").pk, Account.objects.filter(kind="wallet").earliest("pk").player_id
    samples = {"accounts": cage, "players": player, "entries": entries // 2, "days": middle}
    spans = {"middle day": f"since={middle}&until={middle}", "open day": f"since={books.until}"}
    for path, methods in web.get("/api/v1/schema/").json()["paths"].items():
        if "get" not in methods or "/exports/" in path:
            continue
        head, brace, tail = path.partition("{")
        address = f"{head}{samples.get(head.split('/')[3], 1)}{tail.partition('}')[2]}" if brace else path
        yield path, address
        parameters = {each["name"] for each in methods["get"].get("parameters", [])}
        if "at" in parameters:
            yield f"{path} as of a moment", f"{address}?at={moment}"
        if {"since", "until"} <= parameters and ("/reports/" in path or "trial" in path):
            yield from ((f"{path} {name}", f"{address}?{query}") for name, query in spans.items())
        if path.endswith(("/journal/", "/entries/")) and "after" in parameters:
            yield f"{path} half way", f"{address}?after={entries // 2}"
    pages = ["", "entries/", f"entries/{entries // 2}/", *(f"reports/{slug}/" for slug in REPORTS)]
    yield from ((f"/accounting/{page}".replace(str(entries // 2), "N"), f"/accounting/{page}") for page in pages)
    filters = {"kind": "adjustment", "account_kind": "cage", "account": "rake:1", "player": player}
    yield from ((f"/accounting/entries/ by {name}", f"/accounting/entries/?{name}={filters[name]}") for name in filters)


def cpu_seconds(server: psutil.Process) -> float:
    """Of the web process and the room's PostgreSQL backends. Unlike the time, it means something on a busy machine."""
    pids = [server.pid]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND usename = user")
            pids += [pid for (pid,) in cursor.fetchall()]
    seconds = 0.0
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(psutil.Process(pid).cpu_times()[:2])
    return seconds


def request(web: httpx.Client, address: str, server: psutil.Process) -> Json | None:
    """The median time, after one to warm up. None where this room has no such thing."""
    if web.get(address).status_code == 404:
        return None
    before = cpu_seconds(server)
    times = [web.get(address).raise_for_status().elapsed.total_seconds() for _ in range(REPEATS)]
    cpu = (cpu_seconds(server) - before) / REPEATS
    return {"ms": round(1000 * statistics.median(times), 1), "cpu_ms": round(1000 * cpu)}


def feed_rate(web: httpx.Client, entries: int, server: psutil.Process) -> Json:
    began, cpu, most = time.perf_counter(), cpu_seconds(server), min(entries, FEED_ENTRIES)
    count, cursor = 0, 0
    while count < most:
        page = web.get(f"/api/v1/journal/?limit=1000&after={cursor}").raise_for_status().json()
        count, cursor = count + len(page["results"]), page["cursor"]
    seconds, cpu = time.perf_counter() - began, max(cpu_seconds(server) - cpu, 0.01)
    return {"entries_per_s": round(count / seconds), "entries_per_cpu_s": round(count / cpu)}


def download(web: httpx.Client, address: str, server: psutil.Process) -> Json:
    began, size = time.perf_counter(), 0
    before = peak = server.memory_info().rss
    with web.stream("GET", address) as response:
        for chunk in response.raise_for_status().iter_raw(2**18):
            size, peak = size + len(chunk), max(peak, server.memory_info().rss)
    seconds = round(time.perf_counter() - began, 2)
    return {"seconds": seconds, "mb": round(size / 2**20, 2), "server_grew_mb": round((peak - before) / 2**20, 1)}


def live_tables(room: Room, web: httpx.Client, seconds: float) -> Json:
    """The same play twice: alone, and while the process that deals it exports the whole journal."""
    from .seeding import full_table

    def play(first: int) -> Json:
        numbers = range(first, first + LIVE_TABLES)
        seated = [full_table(number, sitting_out=True, pause_seconds=0, turn_seconds=300) for number in numbers]
        figures = uvloop.run(live.measure(room, seated, THINK_SECONDS, seconds))
        return {name: figures[name] for name in ("actions_per_s", "p50_ms", "p99_ms")}

    def export() -> None:
        while not done.is_set():
            with web.stream("GET", "/accounting/exports/journal/") as response:
                any(done.is_set() for _ in response.raise_for_status().iter_raw())

    alone, done = play(1), threading.Event()
    exporter = threading.Thread(target=export)
    exporter.start()
    try:
        return {"alone": alone, "exporting": play(1 + LIVE_TABLES)}
    finally:
        done.set()
        exporter.join()


def credentials() -> dict[str, str]:
    from allauth.mfa.totp.internal import auth as totp

    from casino.accounting.api import keys

    from .seeding import signed_in_player

    auditor, cookie = signed_in_player("auditor", 1)
    type(auditor).objects.filter(pk=auditor.pk).update(role="auditor")
    totp.TOTP.activate(auditor, totp.generate_totp_secret())
    _, secret = keys.create(name="Benchmark", scopes=["read"], actor=None, per_minute=30_000)
    return {"Cookie": cookie, "Authorization": f"Bearer {secret}"}


def run(room: Room, options: argparse.Namespace) -> Iterator[tuple[str, Any]]:
    from casino.accounting import audit as reports
    from casino.accounting.exports import EXPORTS
    from casino.accounting.reports import REPORTS
    from casino.cashier import audit as cage
    from casino.floor.models import AuditRun
    from casino.ledger import audit as ledger
    from casino.room.storage import snapshot

    from .old_room.building import build

    began, players = time.perf_counter(), options.players or max(options.entries // 20, 50)
    yield from {
        "database": "postgresql" if room.full else "sqlite",
        "entries": options.entries,
        "players": players,
    }.items()
    build(options.entries, players, options.days)
    yield "build_seconds", round(time.perf_counter() - began)
    AuditRun.objects.create(started_at=timezone.now(), finished_at=timezone.now())  # or the room would start its own
    headers = credentials()
    room.open()
    server = psutil.Process(room.servers[0].process.pid)
    with httpx.Client(
        base_url=f"http://127.0.0.1:{room.ports[0]}", headers=headers, timeout=600, trust_env=False
    ) as web:
        yield "requests", {name: request(web, address, server) for name, address in addresses(web, options.entries)}
        yield "feed", feed_rate(web, options.entries, server)
        if options.live_seconds:
            yield "live_tables", live_tables(room, web, options.live_seconds)
        files = {f"{slug}.csv": f"/accounting/reports/{slug}/?csv=1" for slug in REPORTS}
        files |= {slug: f"/api/v1/exports/{slug}/" for slug in EXPORTS}
        yield "downloads", {name: download(web, address, server) for name, address in files.items()}
    if options.audit:
        with snapshot():
            yield "audit_ok", not any(next(each.problems(), None) for each in (ledger, cage, reports))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.books", description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--players", type=int, help="one for every 20 entries by default")
    parser.add_argument("--days", type=int, default=60, help="gaming days, of which the last is open")
    parser.add_argument(
        "--live-seconds", type=float, default=10, help="of play, with and without an export; 0 for none"
    )
    parser.add_argument("--audit", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.days < 3 or options.entries < options.days or (options.players or 50) < 50 or options.live_seconds < 0:
        parser.error("give at least 3 --days, an entry for each, 50 --players, and no negative --live-seconds")
    figures = {}
    with throwaway_room() as room:
        for name, value in run(room, options):
            figures[name] = value
            rows = value.items() if isinstance(value, dict) else [("", value)]
            for key, each in rows:  # with --json this is progress
                print(f"{name:20} {key:60} {each}", file=sys.stderr if options.json else sys.stdout, flush=True)
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
