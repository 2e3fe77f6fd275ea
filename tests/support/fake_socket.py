"""Stands in for the transport under a `Viewer`, and reads what is written as a browser would."""

import asyncio
import json

from websockets.protocol import CLIENT, Protocol

from casino.players.sessions import SignIn
from gameplay.realtime.viewers import Viewer, Writer


class FakeSocket:
    def __init__(self, player_id=0):
        self.writes, self.unsent, self.close_code = 0, 0, None
        self._browser = Protocol(CLIENT)
        self.viewer = Viewer(Writer(), self, self._close)
        self.viewer.sign_in = SignIn(player_id, "", None)

    async def heard(self):
        """The messages since it was last asked."""
        await asyncio.sleep(0)
        return [json.loads(frame.data) for frame in self._browser.events_received()]

    def write(self, data):
        assert self.close_code is None
        self.writes += 1
        self._browser.receive_data(data)

    def get_write_buffer_size(self):
        return self.unsent

    def is_closing(self):
        return False

    async def _close(self, code):
        self.close_code = code
