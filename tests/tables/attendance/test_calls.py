from datetime import timedelta

import pytest

from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from tables import services as tables
from tables.attendance.calls import MOST_A_DAY, call_for_players
from tables.attendance.models import Call
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.pushes import make_group_chat, posted, pushed, subscribed
from tests.support.schedules import told

pytestmark = pytest.mark.usefixtures("time")


def refusal(table, caller):
    with pytest.raises(Refused) as refused:
        call_for_players(table_id=table.pk, caller=caller)
    return str(refused.value)


def test_a_call_reaches_the_members_who_are_free_to_play(time, client):
    table, chat, later = make_table(name="Corner"), make_group_chat(), time.now + timedelta(days=1)
    idle, seated = make_player(), seat_players(table, [100, 100])
    spared = [*seated, *seat_players(make_table(), [100]), make_staff("cashier")]
    spared += [make_player(break_until=later), make_player(excluded_until=later), make_player(status="barred")]
    for player in (idle, *spared):
        subscribed(player)
    client.force_login(seated[0])
    replies = [
        client.post(f"/tables/{table.pk}/call/", headers={"Accept": "application/json"}).json() for _ in range(2)
    ]
    assert replies == [
        {"refused": False, "message": "1 player has been called."},
        {"refused": True, "message": "This table has already called. You can call again in 60 minutes."},
    ]
    text = f"Corner needs 1 more player to deal. {table.get_game_display()}, no limit, ante 10, buy-in 100 to 2,000."
    assert told(idle) == pushed(idle) == posted(chat) == [text]
    assert not any(text in told(each) + pushed(each) for each in spared)


def test_calls_are_bounded_for_a_table_and_for_the_room(time):
    floor, first, second, began = make_staff("floor"), make_table(), make_table(), time.now
    idle = make_player()
    call_for_players(table_id=first.pk, caller=floor)
    time.now += timedelta(minutes=14)
    assert refusal(second, floor) == "Another table has just called for players. You can call again in 1 minute."
    time.now += timedelta(minutes=1)
    call_for_players(table_id=second.pk, caller=floor)
    for _ in range(MOST_A_DAY - 2):
        time.now += timedelta(hours=1)
        call_for_players(table_id=first.pk, caller=floor)
    time.now += timedelta(hours=1)
    assert refusal(second, floor) == "The room sends at most 6 calls a day. You can call again in 19 hours."
    time.now = began + timedelta(days=1)
    call_for_players(table_id=second.pk, caller=floor)
    assert len(told(idle)) == MOST_A_DAY + 1


def test_only_a_short_open_table_calls_and_only_by_its_players_or_the_floor():
    floor, short, playing = make_staff("floor"), make_table(), make_table()
    seat_players(playing, [100] * 3)
    assert refusal(short, floor) == "There is nobody to call."
    for outsider in (make_player(), make_staff("cashier"), make_player(role="floor")):  # the last has no second factor
        assert refusal(short, outsider) == "Take a seat first, and then call for players."
    assert refusal(playing, floor) == "This table has enough players to deal."
    tables.pause_table(table_id=short.pk, actor=SYSTEM)
    assert refusal(short, floor) == "The floor has paused this table."
    tables.close_table(table_id=short.pk, actor=SYSTEM)
    assert refusal(short, floor).startswith("This table is clos")
    assert not Call.objects.exists()
