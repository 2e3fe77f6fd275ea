"""Builds a room with this many entries, and times its API, reports, pages and exports over HTTP."""

import argparse
import json
import multiprocessing
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

import httpx
import msgspec
import psutil
import uvloop
from django.urls import reverse

from casino.players.actors import SYSTEM

from . import live
from .old_room import Size, old_room
from .room import Room
from .timing import Json, client, gathered, median_ms

FEED_ENTRIES = 100_000
PACK = "/api/v1/exports/month-end/?journal=beancount&names=true"


def addresses(web: httpx.Client, entries: int) -> Iterator[tuple[str, str]]:
    """A name and an address for every GET but the exports: at the start, in the middle and at the end of the books."""
    from casino.accounting.reports import REPORTS, periods
    from casino.accounting.reports.profit import BREAKDOWNS
    from casino.ledger.models import Account

    books = periods.period()
    middle = books.since + (books.until - books.since) / 2
    moment = f"{books.starts_at + (middle - books.since) + timedelta(hours=12):%Y-%m-%dT%H:%M:%SZ}"
    cage, player = Account.objects.get(code="cage").pk, 1  # who is the keenest
    samples = {"accounts": cage, "players": player, "entries": entries // 2, "days": middle}
    spans = {"middle day": f"since={middle}&until={middle}", "open day": f"since={books.until}"}
    narrowed = {"kind": "sale", "player": player, "day": middle, "username": "PLAYER7", "tournament": 1, "shift": 1}
    for path, methods in web.get("/api/v1/schema/").json()["paths"].items():
        if "get" not in methods or "/exports/" in path:
            continue
        head, brace, tail = path.partition("{")
        address = f"{head}{samples.get(head.split('/')[3], 1)}{tail.partition('}')[2]}" if brace else path
        address = address.replace("{number}", "1")
        yield path, address
        parameters = {each["name"]: each["schema"] for each in methods["get"].get("parameters", [])}
        if "at" in parameters:
            yield f"{path} as of a moment", f"{address}?at={moment}"
        if "/reports/" in path or "trial" in path:
            yield from ((f"{path} {name}", f"{address}?{query}") for name, query in spans.items())
        elif "since" in parameters:
            yield f"{path} since a moment", f"{address}?since={moment}"
        for name, schema in parameters.items():
            if name != "format" and (value := schema.get("enum", [narrowed.get(name)])[-1]):
                yield f"{path} by {name}", f"{address}?{name}={value}"
        if "limit" in parameters:
            yield f"{path} longest page", f"{address}?limit={parameters['limit']['maximum']}"
        if path.endswith(("/journal/", "/entries/", "/v1/hands/")) and not brace:
            yield f"{path} half way", f"{address}?after={entries // 2}"
    pages = ["", "month-end/", "entries/", f"entries/{entries // 2}/", *(f"reports/{slug}/" for slug in REPORTS)]
    yield from ((f"/accounting/{page}".replace(str(entries // 2), "N"), f"/accounting/{page}") for page in pages)
    year = f"since={books.until - timedelta(days=364)}&until={books.until}"
    yield "/overview/", "/overview/"
    yield "/overview/ month", f"/overview/?since={books.until - timedelta(days=29)}&until={books.until}"
    yield "/overview/ year", f"/overview/?{year}"
    yield "/overview/players/", "/overview/players/?group=lapsed"
    yield "/overview/players/ year", f"/overview/players/?{year}"
    yield "/overview/games/ year", f"/overview/games/?{year}"
    for page in ("month-end/", "reports/profit-and-loss/", "reports/receivables/"):
        yield f"/accounting/{page} a month", f"/accounting/{page}?{a_month()}"
    for by in BREAKDOWNS:
        yield f"/accounting/reports/profit-and-loss/ by {by}", f"/accounting/reports/profit-and-loss/?by={by}"
    filters = ["kind=adjustment", "account_kind=cage", "account_kind=rake", "account=rake:1", "player=1", "player=45"]
    for query in filters:
        yield f"/accounting/entries/?{query}", f"/accounting/entries/?{query}"
        yield f"/accounting/entries/?{query} middle day", f"/accounting/entries/?{query}&{spans['middle day']}"


def a_month() -> str:
    """The last 30 closed days."""
    from casino.accounting.reports import periods

    today = periods.period().open_day
    return f"since={today - timedelta(days=30)}&until={today - timedelta(days=1)}"


def longest_workbook() -> str:
    """As many of the latest days as a sheet holds the journal of."""
    from casino.accounting.exports import period_of
    from casino.accounting.reports import periods
    from casino.core.errors import Refused

    books = periods.period()
    for days in range((books.until - books.since).days + 1):
        with suppress(Refused):
            return f"since={period_of('workbook', books.since + timedelta(days=days), None).since}"
    raise SystemExit("Even the open day is too long for a sheet. Give more --days.")


def own_pages(room: Room) -> Iterator[tuple[str, str, float]]:
    """The keenest player's Results."""
    from casino.accounting.reports import periods
    from casino.players.models import Player

    from .seeding import cookie_of

    books = periods.period()
    spans = {"": "", " a month": a_month(), " all time": f"since={books.since}&until={books.until}"}
    with client(room, {"Cookie": cookie_of(Player.objects.get(pk=1))}) as web:
        for name, query in spans.items():
            web.get(address := f"{reverse('results')}?{query}").raise_for_status()
            yield "ms", reverse("results") + name, median_ms(partial(web.get, address))


def feed_rate(web: httpx.Client, entries: int) -> int:
    """From the middle of the journal, with the time that the client takes to read the JSON."""
    began, first = time.perf_counter(), max(entries - FEED_ENTRIES, 0) // 2
    cursor, count = first, 0
    while count < min(entries, FEED_ENTRIES):
        page = msgspec.json.decode(web.get(f"/api/v1/journal/?limit=1000&after={cursor}").raise_for_status().content)
        cursor, count = page["cursor"], count + len(page["results"])
    return round(count / (time.perf_counter() - began))


def download(web: httpx.Client, address: str, server: psutil.Process) -> Json:
    began, size = time.perf_counter(), 0
    before = peak = server.memory_info().rss
    workers = [0]
    with web.stream("GET", address) as response:
        is_text = response.headers["Content-Type"].startswith("text/")  # the others are compressed, and come slowly
        for chunk in response.raise_for_status().iter_raw(2**20 if is_text else 2**16):
            size, peak = size + len(chunk), max(peak, server.memory_info().rss)
            with suppress(psutil.NoSuchProcess):
                workers += [child.memory_info().rss for child in server.children()]
    sizes = {"mb": size, "server_grew_mb": peak - before, "scribe_mb": max(workers)}
    return {"seconds": round(time.perf_counter() - began, 2)} | {name: round(n / 2**20, 2) for name, n in sizes.items()}


def keep_exporting(url: str, headers: dict[str, str]) -> None:
    """In a process of its own, or its reading would delay the players' stopwatches."""
    while True:
        with httpx.stream("GET", url, headers=headers, timeout=None, trust_env=False) as response:
            deque(response.raise_for_status().iter_raw(), maxlen=0)


def live_tables(room: Room, web: httpx.Client, options: argparse.Namespace) -> Iterator[tuple[str, Json]]:
    """The same tables alone, while their server exports the whole journal, and while it builds a month's pack."""
    from .seeding import full_table

    pace = {"pause_seconds": min(round(options.think), 30), "turn_seconds": 300}
    seated = [full_table(number, sitting_out=True, **pace) for number in range(1, options.tables + 1)]

    def play() -> Json:
        figures = uvloop.run(live.measure(room, seated, options.think, options.live_seconds))
        return {name: figures[name] for name in ("actions_per_s", "p50_ms", "p99_ms")}

    yield "alone", play()
    for name, address in {"exporting": "/api/v1/exports/journal/", "packing": f"{PACK}&{a_month()}"}.items():
        url = str(web.base_url.join(address))
        exporter = multiprocessing.get_context("spawn").Process(target=keep_exporting, args=(url, dict(web.headers)))
        exporter.start()
        try:
            yield name, play()
            if not exporter.is_alive():
                raise SystemExit("The export failed.")
        finally:
            exporter.kill()
            exporter.join()


def run(room: Room, options: argparse.Namespace) -> Iterator[tuple[str, str, Any]]:
    from casino.accounting.api import keys
    from casino.accounting.exports import EXPORTS
    from casino.accounting.reports import REPORTS
    from casino.ledger.models import Entry
    from casino.players.models import Player

    from .seeding import signed_in_as_staff

    yield "room", "database", "postgresql" if room.full else "sqlite"
    yield "room", "entries", Entry.objects.count()
    cookie = signed_in_as_staff(Player.objects.create_user("auditor"), "auditor")
    _, secret = keys.create(name="Benchmark", scopes=["read"], actor=SYSTEM, per_minute=30_000)
    room.open()
    server = psutil.Process(room.servers[0].process.pid)
    with client(room, {"Cookie": cookie, "Authorization": f"Bearer {secret}"}) as web:
        for name, address in addresses(web, options.entries):
            if (answer := web.get(address)).status_code != 404:  # this room has no such thing
                answer.raise_for_status()
                yield "ms", name, median_ms(partial(web.get, address))
        yield from own_pages(room)
        yield "feed", "entries_per_s", feed_rate(web, options.entries)
        if options.live_seconds:
            yield from (("live", *figure) for figure in live_tables(room, web, options))
        files = {f"{slug}.csv": f"/accounting/reports/{slug}/?csv=1" for slug in REPORTS}
        files |= {slug: f"/api/v1/exports/{slug}/" for slug in EXPORTS}
        files |= {f"{slug}.xlsx": f"/accounting/reports/{slug}/?format=xlsx" for slug in REPORTS}
        files["workbook"] += f"?{longest_workbook()}"
        files["pack"] = f"{PACK}&{a_month()}"
        if options.downloads:
            yield from (("downloads", name, download(web, address, server)) for name, address in files.items())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.books", description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000, help="with a player for 20, and a tournament for 500")
    parser.add_argument("--days", type=int, default=60, help="gaming days, of which the last is open")
    parser.add_argument("--live-seconds", type=float, default=20, help="of play, alone, with an export and with a pack")
    parser.add_argument("--tables", type=int, default=20, help="for that play")
    parser.add_argument("--think", type=float, default=0.2, help="mean seconds a decision at those")
    parser.add_argument("--downloads", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--keep", action="store_true", help="keep the room on the PostgreSQL server for the next run")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.days < 3 or options.entries < 1000 or options.tables < 1 or min(options.live_seconds, options.think) < 0:
        parser.error("give at least 3 --days, 1000 --entries and 1 of --tables, and no negative time")
    size = Size(options.entries // 20, options.days, options.entries // 500, entries=options.entries)
    with old_room(size, options.keep) as room:
        figures = gathered(run(room, options))
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
