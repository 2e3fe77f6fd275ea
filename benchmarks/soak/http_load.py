"""The cashier, pages and the API, all over HTTP. Import it once the room exists."""

import asyncio
import random
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from itertools import count
from typing import Any
from uuid import uuid4

import httpx
from allauth.mfa.totp.internal import auth as totp
from django.conf import settings

from benchmarks.seeding import signed_in_player
from casino.accounting.api import keys
from casino.accounting.api.models import Scope
from casino.players.actors import SYSTEM
from casino.players.roles import Role
from casino.room.models import Room

from .cash_load import pause

CUSTOMERS, CUSTOMERS_A_SHIFT = 20, 25
TERMS = '{"chip_value": "1.00", "currency": "USD"}'  # a new room's
FLOAT = 1000
CSRF_TOKEN = "t" * 32
PLAYERS_PAGES = ["/", "/wallet/", "/hands/", "/hands/results/", "/tournaments/", "/tournaments/results/", "/schedule/"]
STAFF_PAGES = ["/floor/", "/floor/charts/", "/floor/books/", "/accounting/", "/receipts/", "/players/", "/log/"]
READS = ["room/", "accounts/", "players/", "receipts/", "hands/", "tournaments/", "payouts/", "trial-balance/"]
READS += ["reports/liability-proof/", "reports/revenue-by-table/?format=csv", "exports/journal/"]


class UnexpectedResponse(Exception):
    """An answer that a healthy room would not give."""


class Office:
    def __init__(self, players: Sequence[str], done: Counter[str], errors: Counter[str]) -> None:
        """`players` are the cookies of those at the tables."""
        self.players, self.done, self.errors = players, done, errors
        self.cashier, self.manager = _staff(Role.CASHIER), _staff(Role.MANAGER)
        customers = [signed_in_player(f"customer{number}", 100) for number in range(CUSTOMERS)]
        self.customers = [(player.pk, cookie) for player, cookie in customers]
        _, self.key = keys.create(name="Soak", scopes=Scope.values, actor=SYSTEM)
        self.large = Room.current().approval_threshold + 1
        self.cursor, self.serial = "0", count(1)

    async def work(self, ports: Sequence[int]) -> None:
        self.ports = ports
        jobs = {self._shift: 1, self._browse: 2, self._read: 2, self._write: 3, self._follow_the_feed: 1}
        async with httpx.AsyncClient(trust_env=False, timeout=60) as self.web, asyncio.TaskGroup() as tasks:
            for job, seconds in jobs.items():
                tasks.create_task(self._repeat(job, seconds))

    async def _repeat(self, job: Callable[[], Awaitable[None]], seconds: float) -> None:
        while True:
            await pause(seconds)
            try:
                await job()
            except (UnexpectedResponse, httpx.TransportError) as error:
                self.errors[repr(error)] += 1

    async def _shift(self) -> None:
        """The drawer ends with its float, since every chip sold for cash is cashed out."""
        await self._submit(self.cashier, "/shifts/", action="open", opening_float=FLOAT)
        shift = f"/shifts/{await self._newest('/shifts/', '/shifts/')}/"
        for _ in range(CUSTOMERS_A_SHIFT):
            await self._serve(*random.choice(self.customers))
            await pause(3)
        for counter in (self.cashier, self.manager):
            await self._submit(counter, shift, action="count", round=1, amount=FLOAT)
        self.done["shifts"] += 1

    async def _serve(self, player_id: int, cookie: str) -> None:
        window, cash = f"/cashier/{player_id}/", {"amount": random.randint(1, 500), "tender": "cash"}
        await self._submit(self.cashier, window, **cash, shown=TERMS)
        await self._submit(cookie, "/wallet/", **cash)
        request = await self._newest("/cashier/", "/cashier/cash-outs/")
        await self._submit(self.cashier, f"/cashier/cash-outs/{request}/", action="pay", tender="cash")
        await self._submit(self.cashier, f"{window}?to=promote", amount=self.large, reason="Loyalty")
        approval = await self._newest("/approvals/", "/approvals/")
        await self._submit(self.manager, f"/approvals/{approval}/", action="approve")
        self.done["customers"] += 1

    async def _browse(self) -> None:
        await self._page(random.choice(self.players), random.choice(PLAYERS_PAGES))
        await self._page(self.manager, random.choice(STAFF_PAGES))

    async def _read(self) -> None:
        await self._api(random.choice(READS))

    async def _write(self) -> None:
        player = (await self._api("players/", username=f"newcomer{next(self.serial)}")).json()["id"]
        await self._api("deposits/", player=player, amount=500, tender="transfer")
        await self._api("withdrawals/", player=player, amount=200, tender="transfer")

    async def _follow_the_feed(self) -> None:
        page = (await self._api(f"journal/?after={self.cursor}")).json()
        self.cursor, seen = page["cursor"], self.done["feed_entries"]
        self.done["feed_entries"] += len(page["results"])
        if any(entry["number"] != number for number, entry in enumerate(page["results"], seen + 1)):
            raise UnexpectedResponse("The feed skipped or repeated an entry.")

    async def _newest(self, page: str, link: str) -> int:
        """The highest id that the manager's page links to."""
        if not (ids := re.findall(rf'"{link}(\d+)/"', await self._page(self.manager, page))):
            raise UnexpectedResponse(f"{page} has no link to {link}")
        return max(map(int, ids))

    async def _page(self, cookie: str, path: str) -> str:
        self.done["pages"] += 1
        return (await self._request("GET", path, 200, headers={"Cookie": cookie})).text

    async def _submit(self, cookie: str, path: str, **fields: Any) -> None:
        self.done["forms"] += 1
        headers = {"Cookie": f"{cookie}; {settings.CSRF_COOKIE_NAME}={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}
        await self._request("POST", path, 302, headers=headers, data=fields | {"key": uuid4()})

    async def _api(self, path: str, **body: Any) -> httpx.Response:
        self.done["api_writes" if body else "api_reads"] += 1
        path, headers = f"/api/v1/{path}", {"Authorization": f"Bearer {self.key}"}
        if not body:
            return await self._request("GET", path, 200, headers=headers)
        return await self._request("POST", path, 201, headers=headers | {"Idempotency-Key": uuid4().hex}, json=body)

    async def _request(self, method: str, path: str, status: int, **options: Any) -> httpx.Response:
        request = httpx.Request(method, f"http://127.0.0.1:{random.choice(self.ports)}{path}", **options)
        answer = await self.web.send(request)
        if answer.status_code != status:
            raise UnexpectedResponse(f"{method} {re.sub('/[0-9]+/', '/N/', path)} gave {answer.status_code}")
        return answer


def _staff(role: Role) -> str:
    person, cookie = signed_in_player(role, 1)
    person.role = role
    person.save()
    totp.TOTP.activate(person, totp.generate_totp_secret())
    return cookie
