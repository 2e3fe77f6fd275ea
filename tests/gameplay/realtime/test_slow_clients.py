import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as open_socket

from gameplay.realtime.protocol import Close
from tests.support.factories import make_player, make_table, seat_players
from tests.support.live_room import cookie_for
from tests.support.table_client import play_hand

HANDS = 50  # whose updates overfill every buffer on the way


def narrow_socket(url):
    """Like a phone's. Loopback's own buffers would swallow megabytes."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 256)
    narrow.connect((urlsplit(url).hostname, urlsplit(url).port))
    return narrow


@pytest.mark.slow
def test_a_client_that_stops_reading_is_dropped_and_its_table_plays_on(room, connect):
    table = make_table(game="declare", seats=8, pause_seconds=0)
    clients = [connect(table, player) for player in seat_players(table, [2000] * 8)]
    with open_socket(
        f"{room.url.replace('http', 'ws', 1)}/ws/v1/tables/{table.pk}/",
        sock=narrow_socket(room.url),
        origin=room.url,
        additional_headers={"Cookie": "=".join(cookie_for(make_player()))},
        max_queue=1,
        ping_interval=None,
    ) as stalled:
        assert [play_hand(clients)["hand"]["number"] for _ in range(HANDS)] == list(range(1, HANDS + 1))
        heard = []
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                heard.append(stalled.recv(timeout=20))
                assert '"heartbeat"' not in heard[-1], "It was sent everything."
    assert closed.value.rcvd.code == Close.TOO_SLOW
    assert len(heard) < len(clients[0].heard)
