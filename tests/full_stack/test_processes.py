from casino.ops.audit.room import audit
from tests.support.factories import make_table, seat_players
from tests.support.table_client import play_hand


def test_one_table_plays_across_two_web_processes(room, connect):
    urls = [room.url, room.start_web()]
    table = make_table(game="declare", pause_seconds=0)
    clients = [connect(table, player, urls[n % 2]) for n, player in enumerate(seat_players(table, [500] * 4))]
    assert [play_hand(clients)["hand"]["number"] for _ in range(2)] == [1, 2]
    assert audit().problems == []
