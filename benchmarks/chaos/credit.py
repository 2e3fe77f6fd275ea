"""Players who draw chips on a marker and pay them back, by the wallet's forms. Import it once the room exists."""

import asyncio
import json
import random
from collections.abc import Sequence
from contextlib import suppress
from uuid import uuid4

import httpx
from django.conf import settings

from casino.cashier import credit
from casino.cashier.services import sales
from casino.players.actors import SYSTEM
from casino.room.models import Room
from harness.reconciliation import ClientLog

from .client import RESEND_SECONDS, SILENCE_SECONDS

LIMIT = 1_000_000
PAUSE_SECONDS = 3  # on average
CSRF_TOKEN = "t" * 32


class Borrowers:
    def __init__(self, cookies: Sequence[str], client_log: ClientLog) -> None:
        self.cookies, self.client_log, self.rng = cookies, client_log, random.Random(0)
        Room.change(two_person=False)
        credit.set_limit(player=None, chips=LIMIT, key="chaos", actor=SYSTEM)
        self.terms = json.dumps(sales.terms(Room.current()))

    async def play(self, ports: Sequence[int]) -> None:
        self.ports = ports
        async with httpx.AsyncClient(trust_env=False, timeout=SILENCE_SECONDS) as self.web:
            await asyncio.gather(*map(self._borrow, self.cookies))

    async def _borrow(self, cookie: str) -> None:
        while True:
            drawn = self.rng.randint(2, 50)
            for chips in (drawn, -self.rng.randint(1, drawn)):
                await asyncio.sleep(self.rng.uniform(0, 2 * PAUSE_SECONDS))
                self.client_log.credit[key := uuid4().hex] = chips
                taps = self.rng.choice([1, 1, 2])
                await asyncio.gather(*[self._submit(cookie, key, chips) for _ in range(taps)])

    async def _submit(self, cookie: str, key: str, chips: int) -> None:
        """Sends the form again until it is taken. The room has no reason to refuse it."""
        form = {"action": "draw" if chips > 0 else "repay", "amount": abs(chips), "key": key, "shown": self.terms}
        headers = {"Cookie": f"{cookie}; {settings.CSRF_COOKIE_NAME}={CSRF_TOKEN}", "X-CSRFToken": CSRF_TOKEN}
        while True:
            url = f"http://127.0.0.1:{self.rng.choice(self.ports)}/wallet/"
            with suppress(httpx.TransportError):
                page = await self.web.send(httpx.Request("POST", url, headers=headers, data=form))
                if page.headers.get("Location") == "/wallet/":
                    self.client_log.credit_receipts.add(key)
                    return
                if page.status_code == 503:
                    self.client_log.put_off.append(page.text)
                else:
                    self.client_log.broken.append(f"The wallet's form gave {page.status_code}.")
            await asyncio.sleep(RESEND_SECONDS)
