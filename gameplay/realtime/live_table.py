"""One process's copy of a table, and the sockets that watch it."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from casino.clock import room_time
from casino.core.db.thread_pool import in_thread
from gameplay.dealer.state import TableState
from gameplay.dealer.visibility import merge_patch, milliseconds, private_view, public_view, with_private
from gameplay.runtime import services

from . import protocol
from .viewers import Viewer


class LiveTable:
    def __init__(self, state: TableState, on_change: Callable[[TableState], None] = lambda state: None) -> None:
        self._on_change = on_change
        self.state = state
        self.viewers: set[Viewer] = set()
        self.sent_at = time.monotonic()
        self._public = public_view(state)
        self._dealing = asyncio.Lock()

    async def play(self, work: services.Work) -> None:
        """One at a time, so that this process's own commands never collide."""
        async with self._dealing:
            self.show(await services.play(self.state, work))

    async def call_dealer(self) -> None:
        """After a change to the seats."""
        async with self._dealing:
            self.show(await in_thread(services.call_dealer, self.state.table_id))

    def show(self, state: TableState) -> None:
        """Sends every viewer the difference, however many versions have passed."""
        if state.version <= self.state.version:
            return
        public = public_view(state)
        patch = merge_patch(self._public, public)
        update: dict[str, Any] = {"type": "update", "n": state.version, "prev": self.state.version, "patch": patch}
        for_all = protocol.write(update)
        self.state, self._public, self.sent_at = state, public, time.monotonic()
        for viewer in self.viewers:
            old, new = viewer.private, private_view(state, viewer.sign_in.player_id)
            if new == old:
                viewer.send(for_all)
            else:
                viewer.private = new
                update["patch"] = patch | {"you": merge_patch(old, new) if old and new else new}
                viewer.send(protocol.write(update))
        self._on_change(state)

    def send_snapshot(self, viewer: Viewer) -> None:
        viewer.private = private_view(self.state, viewer.sign_in.player_id)
        viewer.send(protocol.write(self._stamped("snapshot") | {"view": with_private(self._public, viewer.private)}))

    def send_heartbeat(self) -> None:
        frame, self.sent_at = protocol.write(self._stamped("heartbeat")), time.monotonic()
        for viewer in self.viewers:
            viewer.send(frame)

    def _stamped(self, kind: str) -> dict[str, Any]:
        return {"type": kind, "n": self.state.version, "now": milliseconds(room_time.time())}
