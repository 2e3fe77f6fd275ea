import asyncio

from gameplay.realtime import protocol
from gameplay.realtime.protocol import Close
from gameplay.realtime.viewers import MAX_BEHIND_BYTES
from tests.support.fake_socket import FakeSocket


def test_what_is_sent_at_once_is_written_at_once_and_before_the_close():
    messages = [{"type": "ok"}, {"text": "é" * 200}, {"text": "x" * 70_000}]

    async def talk(socket):
        for message in messages:
            socket.viewer.send(protocol.write(message))
        socket.viewer.drop(Close.SIGNED_OUT)
        socket.viewer.send(protocol.write({"type": "late"}))
        return await socket.heard()

    socket = FakeSocket()
    assert asyncio.run(talk(socket)) == messages
    assert (socket.writes, socket.close_code) == (1, Close.SIGNED_OUT)


def test_a_viewer_who_falls_behind_is_dropped_and_hears_nothing_after_the_gap():
    async def talk(socket):
        heard = []
        for number, unsent in enumerate([MAX_BEHIND_BYTES, MAX_BEHIND_BYTES + 1, 0]):
            socket.unsent = unsent
            socket.viewer.send(protocol.write({"n": number}))
            heard += await socket.heard()
        return heard

    socket = FakeSocket()
    assert asyncio.run(talk(socket)) == [{"n": 0}]
    assert socket.close_code == Close.TOO_SLOW
