import pytest
from django.db import connection

from casino.clock import room_time
from casino.notifications.push.models import AtScreen, Push
from gameplay import engine
from gameplay.runtime import services
from gameplay.runtime.tasks import push_turns
from tests.support.factories import make_table, seat_players
from tests.support.playing import deal
from tests.support.pushes import pushed, subscribed

pytestmark = pytest.mark.django_db
YOUR_TURN = "Your turn at Oak."


@pytest.fixture
def hand():
    """The table, and its players in the order in which they act."""
    table = make_table(name="Oak")
    players = seat_players(table, [100] * 3)
    [seat] = deal(table).hand.to_act
    return table, players[seat - 1 :] + players[: seat - 1]


def check(table, player):
    def work(dealer):
        dealer.answer(player.pk, dealer.state.hand_number, dealer.state.hand.turn, engine.Call())

    return services.call_dealer(table.pk, work)


def test_each_turn_is_pushed_once_to_the_player_whose_it_is(hand):
    table, players = hand
    for player in players:
        subscribed(player)
    push_turns()
    push_turns()
    assert list(map(pushed, players)) == [[YOUR_TURN], [], []]
    state = check(table, players[0])
    push_turns()
    assert list(map(pushed, players)) == [[YOUR_TURN], [YOUR_TURN], []]
    latest = Push.objects.latest("pk")
    assert latest.link == table.get_absolute_url() and latest.expires_at.timestamp() >= state.turn_ends - 0.001


def test_nothing_is_pushed_while_a_table_is_on_the_screen(hand, client):
    table, (player, *_) = hand
    client.force_login(player)
    assert "push/screen.js" not in client.get(table.get_absolute_url()).text
    subscribed(player)
    assert "push/screen.js" in client.get(table.get_absolute_url()).text
    for showing, texts in [("true", []), ("true", []), ("false", [YOUR_TURN]), ("false", [YOUR_TURN])]:
        client.post("/accounts/push/screen/", {"showing": showing})
        push_turns()
        assert pushed(player) == texts


def test_a_page_that_falls_silent_is_taken_for_hidden(hand, client):
    _, (player, *_) = hand
    client.force_login(player)
    subscribed(player)
    AtScreen.objects.create(player=player, seen_at=(lapsed := room_time.now() - AtScreen.LASTS))
    client.post("/accounts/push/screen/", {"showing": "true"})
    push_turns()
    assert pushed(player) == []
    AtScreen.objects.update(seen_at=lapsed)
    push_turns()
    assert pushed(player) == [YOUR_TURN]


def test_an_action_reads_no_subscription_and_an_idle_sweep_no_table(hand, django_assert_num_queries):
    table, players = hand
    with django_assert_num_queries(1):
        push_turns()
    subscribed(players[1])
    statements = []
    with connection.execute_wrapper(lambda run, sql, *rest: statements.append(sql) or run(sql, *rest)):
        check(table, players[0])
    assert statements and not any("push_" in sql for sql in statements)
