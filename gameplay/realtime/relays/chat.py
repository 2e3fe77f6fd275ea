"""Passes chat messages to those of a web process's sockets that have asked for them."""

import time
from collections import defaultdict
from datetime import timedelta
from functools import partial
from typing import Any

from casino.clock import room_time
from casino.core.db.thread_pool import in_thread
from casino.core.messaging.bus import Message
from gameplay.chat import selectors, services
from gameplay.realtime import protocol
from gameplay.realtime.viewers import Viewer

CATCH_UP_SECONDS = 3
LOOK_BACK = timedelta(seconds=60)  # for a message whose publish was lost


class ChatRelay:
    def __init__(self) -> None:
        self._listeners: defaultdict[int, set[Viewer]] = defaultdict(set)  # by table
        self._passed_at: dict[tuple[int, int | None], float] = {}  # by a message's id and its banner's end

    async def handle(self, command: protocol.ChatCommand, table_id: int, viewer: Viewer) -> dict[str, Any]:
        """Returns what the `ok` adds."""
        player_id = viewer.sign_in.player_id
        if isinstance(command, protocol.Say):
            say = partial(services.say, table_id=table_id, player_id=player_id, text=command.text, key=command.id)
            await in_thread(say)
            return {}
        if isinstance(command, protocol.Mute):
            await in_thread(partial(services.set_own_mute, player_id=player_id, name=command.name, muted=command.muted))
        self._listeners[table_id].add(viewer)
        return await in_thread(selectors.history, table_id, player_id)

    def leave(self, table_id: int, viewer: Viewer) -> None:
        self._listeners[table_id].discard(viewer)
        if not self._listeners[table_id]:
            del self._listeners[table_id]

    def receive(self, delivery: Message) -> None:
        line, table_id = delivery["line"], delivery["table"]
        if (edition := (line["id"], line.get("until"))) in self._passed_at:
            return
        self._passed_at[edition] = time.monotonic()
        frame = protocol.write({"type": "line", "line": line})
        for viewers in [self._listeners.get(table_id, set())] if table_id else self._listeners.values():
            for viewer in viewers:
                if viewer.sign_in.player_id not in delivery["except"]:
                    viewer.send(frame)

    async def catch_up(self) -> None:
        oldest = time.monotonic() - 2 * LOOK_BACK.seconds
        self._passed_at = {edition: at for edition, at in self._passed_at.items() if at > oldest}
        if self._listeners:
            for delivery in await in_thread(selectors.deliveries_since, room_time.now() - LOOK_BACK):
                self.receive(delivery)
