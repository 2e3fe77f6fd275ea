"""Opens a table in Chromium again and again, and measures what that costs the servers."""

import argparse
import json
import shutil
import sys
import time
from collections.abc import Callable

from playwright.sync_api import Browser, Page, sync_playwright

from harness.clients import Json, Ticket

from .room import Room, throwaway_room

IDLE_SECONDS = 10


def new_page(browser: Browser, url: str, ticket: Ticket) -> Page:
    """In a browser with an empty cache."""
    context = browser.new_context(base_url=url)
    name, _, value = ticket.cookie.partition("=")
    context.add_cookies([{"name": name, "value": value, "url": url}])
    return context.new_page()


def load(page: Page, ticket: Ticket) -> int:
    """Waits until the socket has filled the table. Returns how many static files were asked of the server."""
    page.goto("about:blank")
    page.goto(f"/tables/{ticket.table_id}/")
    page.locator(".seat").first.wait_for()
    asked = "performance.getEntriesByType('resource').filter(e => e.transferSize && e.name.includes('/static/'))"
    return int(page.evaluate(f"{asked}.length"))


def cost(room: Room, work: Callable[[], object]) -> tuple[float, float]:
    """The servers' CPU seconds, and the seconds that passed."""
    cpu, began = sum(room.cpu_seconds().values()), time.monotonic()
    work()
    return sum(room.cpu_seconds().values()) - cpu, time.monotonic() - began


def measure(room: Room, browser: Browser, ticket: Ticket, loads: int) -> Json:
    url = f"http://127.0.0.1:{room.ports[0]}"
    regular = new_page(browser, url, ticket)

    def first_time() -> int:
        page = new_page(browser, url, ticket)
        with page.context:
            return load(page, ticket)

    def returning() -> int:
        return load(regular, ticket)

    returning()
    regular.goto("about:blank")
    idle_cpu, idle_seconds = cost(room, lambda: time.sleep(IDLE_SECONDS))
    figures: Json = {"loads": loads}
    for visit in (first_time, returning):
        cpu, seconds = cost(room, lambda: [visit() for _ in range(loads)])  # noqa: B023
        figures[f"{visit.__name__}_cpu_s"] = round(cpu - seconds * idle_cpu / idle_seconds, 2)
        figures[f"{visit.__name__}_static_requests"] = visit()
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.table_loads", description=__doc__)
    parser.add_argument("--loads", type=int, default=150, help="with an empty cache, and as many with a full one")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        parser.error("Chromium is not on PATH")
    with throwaway_room() as room:
        from tables.services import freeze_table

        from .seeding import full_table

        ticket = full_table(1)[0]
        freeze_table(table_id=ticket.table_id, reason="Only loading is measured.")
        room.open()
        with sync_playwright() as playwright:
            figures = measure(room, playwright.chromium.launch(executable_path=chromium), ticket, options.loads)
    print(json.dumps(figures) if options.json else "\n".join(f"{name:28} {value}" for name, value in figures.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
