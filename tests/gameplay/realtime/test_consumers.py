import json

import pytest
from django.db.models import F
from django.urls import reverse
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed, InvalidStatus

from casino.clock.models import Downtime
from casino.ledger.accounts import wallet_balance
from casino.ops.audit.room import audit
from gameplay.runtime import store
from gameplay.runtime.encoding import encode
from tables.models import Table
from tables.seats import seating
from tables.services import lock_for_change
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import cookie_for, wait_for
from tests.support.table_client import open_socket, play_hand


@pytest.fixture
def game(connect):
    """Three connected players, in a hand that waits for seat 2."""
    table = make_table(pause_seconds=0, turn_seconds=300)
    clients = [connect(table, player) for player in seat_players(table, [1000] * 3, wallet=1000)]
    for client in clients:
        client.until(lambda view: "hand" in view)
    return table, clients


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(5000):
            socket.recv(timeout=30)
    return closed.value.rcvd.code


@pytest.mark.parametrize("game_name", ["california", "declare"])
def test_three_players_buy_in_play_and_cash_out(connect, game_name):
    table = make_table(game=game_name, pause_seconds=1, rake_basis_points=1000, rake_cap=5)
    clients = [connect(table, make_player(chips=600)) for _ in range(3)]
    for seat, client in enumerate(clients, 1):
        assert client.send("quote").items() >= {"wallet": 600, "min": 100, "max": 600}.items()
        assert client.send("sit", seat=seat, amount=500)["type"] == "ok"
    clients[0].until(lambda view: "hand" in view)
    assert clients[0].send("sit_out")["type"] == "ok"
    view = play_hand(clients)
    assert view["hand"]["result"]["rake"] == 3
    assert all(len(seat["cards"]) == 5 for seat in view["seats"].values())
    for client in clients:
        client.send("leave")
    clients[0].until(lambda view: not view["seats"])
    assert sum(wallet_balance(client.player.pk) for client in clients) == 1797
    assert audit().problems == []


def test_a_second_tab_and_a_new_connection_resume_the_hand(game, connect):
    table, (_, first_tab, _) = game
    second_tab = connect(table, first_tab.player)
    assert second_tab.view == first_tab.view
    assert second_tab.answer("raise", to=40)["type"] == "ok"
    first_tab.catch_up(second_tab.n)
    assert first_tab.view == second_tab.view
    first_tab.socket.close()
    second_tab.socket.close()
    assert connect(table, first_tab.player).view == second_tab.view


def test_a_repeated_command_takes_effect_once(game):
    _, (_, client, _) = game
    bet = {"id": "bet", "hand": 1, "turn": 0, "to": 40}
    assert client.send("raise", **bet) == {"type": "ok", "id": "bet"}
    assert client.send("raise", **bet)["code"] == "repeated"
    assert [client.send("top_up", id="more", amount=50)["type"] for _ in range(2)] == ["ok", "ok"]
    assert (client.view["hand"]["pot"], client.view["you"]["adding"]) == (70, 50)
    assert wallet_balance(client.player.pk) == 950


BAD_MESSAGES = [
    ("", "malformed", None),
    ("{", "malformed", None),
    ("[]", "malformed", None),
    ("[" * 1000, "malformed", None),
    (b"\x00", "malformed", None),
    ('{"type": "call"}', "malformed", None),
    ('{"type": "sync", "id": "a\\n"}', "malformed", None),
    ('{"type": "dance", "id": "a"}', "malformed", "a"),
    ('{"type": "\\ud800", "id": "a"}', "malformed", None),
    ('{"type": "raise", "id": "a", "hand": 1, "turn": 0, "to": 10.5}', "malformed", "a"),
    ('{"type": "raise", "id": "a", "hand": 1, "turn": 0, "to": -10}', "malformed", "a"),
    ('{"type": "top_up", "id": "a", "amount": 99999999999999999999}', "malformed", "a"),
    ('{"type": "declare", "id": "a", "hand": 1, "turn": 0, "choice": "up"}', "malformed", "a"),
    (json.dumps({"type": "sync", "id": "a", "pad": "é" * 200}), "too_large", "a"),
    ('{"type": "call", "id": "a", "hand": 9, "turn": 0}', "stale", "a"),
    ('{"type": "raise", "id": "a", "hand": 1, "turn": 0, "to": 5000}', "illegal", "a"),
    ('{"type": "draw", "id": "a", "hand": 1, "turn": 0, "cards": ["??"]}', "illegal", "a"),
    ('{"type": "sit", "id": "a", "seat": 4, "amount": 500}', "refused", "a"),
]


def test_bad_messages_get_a_reason_and_change_nothing(game):
    _, clients = game
    client, n = clients[1], clients[1].n
    for message, code, id in BAD_MESSAGES:
        client.socket.send(message)
        reply = client.reply()
        assert (reply["code"], reply["id"]) == (code, id), message
        assert reply["message"]
    assert clients[0].answer("fold")["message"] == "It is not your turn."
    assert client.n == n
    assert play_hand(clients)["hand"]["result"]


def test_a_watcher_cannot_act(game, connect):
    watcher = connect(game[0], make_player())
    assert "you" not in watcher.view
    assert watcher.answer("fold")["code"] == "illegal"


def test_a_flood_is_refused_then_closed_while_the_table_plays_on(game, connect):
    table, clients = game
    flooder = connect(table, make_player())
    with pytest.raises(ConnectionClosed) as closed:
        for _ in range(50):
            for _ in range(100):
                flooder.socket.send('{"type": "call", "id": "again", "hand": 1, "turn": 0}')
            for _ in range(100):
                flooder.reply()
    assert closed.value.rcvd.code == 4429
    assert any('"too_fast"' in text for text in flooder.heard)
    assert play_hand(clients)["hand"]["result"]


def test_a_huge_frame_closes_its_socket(game):
    socket = game[1][0].socket
    socket.send("x" * 70_000)
    assert close_code(socket) == 1009


def test_another_origin_is_refused(room):
    table, cookie = make_table(), cookie_for(make_player())
    for origin in ["http://example.org", room.url.replace("http", "https"), "http://127.0.0.1:1", "null", ""]:
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(room.url, table.pk, cookie, origin)


def test_a_stranger_and_a_missing_table_are_told_so(room):
    with open_socket(room.url, make_table().pk) as socket:
        assert close_code(socket) == 4401
    with open_socket(room.url, 10**9, cookie_for(make_player())) as socket:
        assert close_code(socket) == 4404


def test_signing_out_closes_only_that_sessions_sockets(room, connect):
    table, player = make_table(), make_player()
    cookie = cookie_for(player)
    leaving, staying = connect(table, player, cookie=cookie), connect(table, player)
    room.post(reverse("account_logout"), cookie)
    assert close_code(leaving.socket) == 4401
    assert staying.send("sync")["type"] == "ok"


def test_the_clock_times_a_turn_out(connect):
    table = make_table(pause_seconds=0, turn_seconds=1, time_bank_seconds=0)
    client = connect(table, seat_players(table, [500] * 3)[0])
    view = client.until(lambda view: view.get("hand", {}).get("log"))
    assert view["hand"]["log"]["0"] == {"seat": 2, "kind": "check", "amount": 0}


def test_a_change_that_was_never_published_still_arrives(game):
    table, clients = game
    seating.sit_out(table_id=table.pk, player_id=clients[2].player.pk)
    assert clients[0].until(lambda view: view["seats"]["3"]["status"] == "sitting_out")


@pytest.mark.slow(on_both=True)
def test_a_quiet_table_has_a_heartbeat(connect):
    client = connect(make_table(), make_player())
    assert client.hear().items() >= {"type": "heartbeat", "n": client.n}.items()


def test_an_outage_is_not_charged_to_the_time_bank(connect):
    table = make_table(pause_seconds=0, turn_seconds=20, time_bank_seconds=600)
    player = seat_players(table, [500] * 3)[1]
    wait_for(lambda: store.load(table.pk).hand)
    with lock_for_change(table.pk):
        state = store.load(table.pk)
        Table.objects.filter(pk=table.pk).update(state=encode(replace(state, turn_began=state.turn_began - 300)))
    wait_for(lambda: Table.objects.get(pk=table.pk).due_at)  # the clock has no more to do here for minutes
    Downtime.objects.update(ticked_at=F("ticked_at") - 300)
    client = connect(table, player)
    assert client.answer("call")["type"] == "ok"
    assert client.view["seats"]["2"]["time_bank"] == 600
