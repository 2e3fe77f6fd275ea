"""Chat over real sockets."""

import json

import pytest

from gameplay.chat.announcements import announce
from gameplay.chat.models import Message
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.live_room import cookie_for


def lines_of(client):
    return [message["line"]["text"] for message in map(json.loads, client.heard) if message["type"] == "line"]


def hears(client, text):
    client.until(lambda view: text in lines_of(client))
    return lines_of(client)


def test_lines_reach_those_at_the_table_who_ask_and_have_not_muted(connect):
    table = make_table()
    ann, bob = (connect(table, player) for player in seat_players(table, [100] * 2))
    watcher, deaf, elsewhere = (connect(each, make_player()) for each in (table, table, make_table()))
    for client in (ann, bob, watcher, elsewhere):
        assert client.send("chat")["muted"] == []
    assert bob.send("mute", name=ann.player.username)["muted"] == [ann.player.username]
    assert ann.send("say", text="🂡 One")["type"] == bob.send("say", text="Two")["type"] == "ok"
    assert (hears(watcher, "Two"), hears(bob, "Two")) == (["🂡 One", "Two"], ["Two"])
    for client in (deaf, elsewhere):
        client.send("sync")
        assert lines_of(client) == []
    assert [line["name"] for line in deaf.send("chat")["lines"]] == [ann.player.username, bob.player.username]
    assert watcher.send("say", text="Fold!")["code"] == "refused"
    assert watcher.send("mute", name="\x00")["code"] == "malformed"


def test_a_floor_mute_acts_on_an_open_socket(room, connect):
    table = make_table()
    ann = connect(table, *seat_players(table, [100]))
    assert ann.send("say", text="One")["type"] == "ok"
    room.post("/floor/room/mute/", cookie_for(make_staff("floor")), subject=ann.player.pk)
    assert ann.send("say", text="Two")["message"] == "The floor has muted you."


@pytest.mark.slow(on_both=True)
def test_a_line_whose_publish_was_lost_arrives_once(connect):
    table = make_table()
    watcher = connect(table, make_player())
    watcher.send("chat")
    Message.objects.create(key="lost", table=table, text="Never published")
    hears(watcher, "Never published")
    announce(text="To everyone", key="k", minutes=5, actor=make_staff())
    assert hears(watcher, "To everyone") == ["Never published", "To everyone"]
