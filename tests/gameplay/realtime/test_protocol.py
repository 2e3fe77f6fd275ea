"""Whatever a socket sends gets one answer, and harms nothing."""

import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest
from asgiref.testing import ApplicationCommunicator
from django.db import OperationalError, connections
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.core.db import thread_pool
from casino.core.messaging.bus import bus
from casino.ops.audit.room import audit
from gameplay import engine
from gameplay.dealer.visibility import merge_patch
from gameplay.realtime import consumers, protocol
from gameplay.realtime.hub import Hub
from gameplay.realtime.protocol import Close
from gameplay.realtime.relays.news import Reader
from tests.support.fake_socket import FakeSocket
from tests.support.table_client import merged

COMMANDS = {each.__struct_config__.tag: each.__struct_fields__ for each in get_args(protocol._commands.type)}
numbers = st.sampled_from([0, 1, 2, 10, 100, 2**31, 2**53]) | st.integers(-1, 3000)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5)
anything = st.recursive(scalars, lambda each: st.lists(each) | st.dictionaries(st.text(), each), max_leaves=4)
FIELDS = {
    "id": st.uuids().map(str),
    "cards": st.lists(st.sampled_from([*engine.DECK, "??", ""]), max_size=6),
    "choice": st.sampled_from(["high", "low", "both"]),
    "text": st.text(max_size=210),
    "name": st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=41),
    "muted": st.booleans(),
    "seeds": st.fixed_dictionaries(
        {"hand": numbers}, optional={"pledge": st.just("A" * 32), "seed": st.just("A" * 24)}
    ),
}


@st.composite
def messages(draw, decision):
    """A command, as often for the open decision as not, with perhaps one field of any type, and perhaps cut up."""
    kind = draw(st.sampled_from(sorted(COMMANDS)))
    command = {"type": kind} | {name: draw(FIELDS.get(name, numbers)) for name in COMMANDS[kind]}
    if "turn" in command and draw(st.integers(0, 3)) < 3:
        command |= decision
    if draw(st.integers(0, 3)) == 3:
        command[draw(st.sampled_from(sorted(command)))] = draw(anything)
    text = json.dumps(command)
    if draw(st.integers(0, 7)) == 7:
        cut = draw(st.integers(0, len(text)))
        text = text[:cut] + draw(st.text(max_size=3)) + text[cut + draw(st.integers(0, 3)) :]
    return text


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(bus, "publish", lambda group, message: None)
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(thread_pool, "_pool", pool)
        yield
        pool.submit(connections.close_all)


def heard_after(text, table, player):
    async def talk():
        consumer, socket = consumers.TableConsumer(Hub()), FakeSocket(player.pk)
        consumer.table_id, consumer.viewer, consumer.reader = table.pk, socket.viewer, Reader(socket.viewer, table.pk)
        consumer.table = await consumer.hub.join(table.pk, consumer.viewer)
        await consumer.receive(text)
        return await socket.heard()

    return asyncio.run(talk())


def test_any_message_gets_one_answer_and_keeps_the_books(transactional_db, felt, in_process, caplog):
    @settings(max_examples=settings().max_examples // 10)
    @given(st.data())
    def session(data):
        table = felt(wallet=500, game=data.draw(st.sampled_from(["california", "declare"])))
        table.deal()
        table.play_out(until=data.draw(st.sampled_from([engine.Street.FIRST_BET, engine.Street.DRAW])))
        for _ in range(10):
            state = table.state
            seat = next(iter(state.hand.to_act if state.hand else ()), 1)
            text = data.draw(messages({"hand": state.hand_number, "turn": state.hand.turn if state.hand else 0}))
            *_, reply = heard = heard_after(text, table.table, table.players[seat])
            assert [each for each in heard if each["type"] in ("ok", "error")] == [reply]
            assert reply["type"] == "ok" or (reply["message"] and table.state == state)
        assert not [each for each in caplog.records if each.levelno >= logging.ERROR]

    session()
    assert audit().problems == []


def test_a_command_that_fails_unexpectedly_is_still_answered(transactional_db, felt, in_process, monkeypatch):
    table = felt()
    monkeypatch.setattr(consumers.seating, "quote", lambda **arguments: 1 / 0)
    reply = heard_after('{"type": "quote", "id": "a"}', table.table, table.players[1])[-1]
    assert (reply["id"], reply["code"]) == ("a", "refused")


def test_a_socket_that_cannot_be_identified_is_told_to_try_later(transactional_db, in_process):
    def unavailable(keys):
        raise OperationalError

    async def connect():
        hub = Hub()
        hub.sign_ins = thread_pool.Batcher(unavailable, most=1)
        scope = {"cookies": {}, "state": {"transport": FakeSocket()}, "url_route": {"kwargs": {"table_id": 1}}}
        socket = ApplicationCommunicator(consumers.TableConsumer.as_asgi(hub=hub), scope)
        await socket.send_input({"type": "websocket.connect"})
        assert await socket.receive_output(20) == {"type": "websocket.accept", "subprotocol": None}
        return await socket.receive_output(20)

    assert asyncio.run(connect())["code"] == Close.TRY_LATER


views = st.recursive(
    st.integers(2, 4) | st.lists(st.none() | st.integers(2, 3), max_size=2),
    lambda each: st.dictionaries(st.sampled_from("abc"), each),
)


@given(st.dictionaries(st.sampled_from("abc"), views), st.dictionaries(st.sampled_from("abc"), views))
def test_a_patch_turns_any_view_into_any_other(old, new):
    assert merged(old, merge_patch(old, new)) == new
