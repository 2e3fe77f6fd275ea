"""Closes the sockets of those who are no longer signed in."""

import asyncio
from collections.abc import Mapping

from casino.core.db.thread_pool import in_thread
from casino.players import sessions

from .protocol import Close
from .viewers import Viewer

BATCH = 100
LONGEST_ROUND = 20  # seconds


class SignInChecks:
    def __init__(self, viewers: Mapping[int, set[Viewer]]) -> None:
        self._viewers = viewers  # by player
        self._requested: asyncio.Queue[int] = asyncio.Queue()

    def request(self, player_id: int) -> None:
        self._requested.put_nowait(player_id)

    async def check_requested(self) -> None:
        await self._check([await self._requested.get()])

    async def check_everyone(self) -> None:
        """Finds the ended sign-ins that no message told of, a batch at a time so that no table waits for it."""
        players = [player_id for player_id in self._viewers if player_id]  # a public page has no sign-in
        for start in range(0, len(players), BATCH):
            if start:
                await asyncio.sleep(min(1, LONGEST_ROUND * BATCH / len(players)))
            await self._check(players[start : start + BATCH])

    async def _check(self, player_ids: list[int]) -> None:
        if viewers := [viewer for player_id in player_ids for viewer in self._viewers.get(player_id, ())]:
            lapsed = await in_thread(sessions.lapsed, {viewer.sign_in for viewer in viewers})
            for viewer in viewers:
                if viewer.sign_in in lapsed:
                    viewer.drop(Close.SIGNED_OUT)
