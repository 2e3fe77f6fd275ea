from datetime import timedelta

import pytest
from django.db.models import F

from casino.core.errors import Invalid, Refused
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from gameplay.runtime.services import call_dealer
from tables.models import Sitting
from tables.seats import seating
from tables.services import change_table, close_table
from tests.support.factories import make_player, make_table, seat_players

pytestmark = pytest.mark.django_db


def sit(table, player, seat=2, amount=500, key="k"):
    seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=amount, key=key)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ({"seat": 1}, "Seat 1 is taken"),
        ({"seat": 0}, "seats 1 to 6"),
        ({"seat": 7}, "seats 1 to 6"),
        ({"amount": 99}, "from 100 to 2,000"),
        ({"amount": 2001}, "from 100 to 2,000"),
        ({"amount": 1001}, "takes 1,001, and there are 1,000"),
    ],
)
def test_a_refused_buy_in_says_why_and_moves_nothing(request_, reason):
    table, player = make_table(), make_player(chips=1000)
    seat_players(table, [500])
    with pytest.raises(Refused, match=reason):
        sit(table, player, **request_)
    assert (wallet_balance(player.pk), player.sittings.count()) == (1000, 0)


def test_a_player_has_one_seat_at_a_table_and_may_sit_at_others():
    table, player = make_table(), make_player(chips=2000)
    sit(table, player)
    sit(table, player)  # a repeat
    with pytest.raises(Refused, match="already have a seat"):
        sit(table, player, seat=3, key="another")
    sit(make_table(), player)
    assert wallet_balance(player.pk) == 1000


def test_nobody_sits_at_a_closed_table():
    table = make_table()
    close_table(actor=SYSTEM, table_id=table.pk)
    with pytest.raises(Refused, match="closed"):
        sit(table, make_player(chips=500))


def test_a_top_up_stops_at_the_maximum_buy_in():
    table = make_table()
    (player,) = seat_players(table, [1500], wallet=900)
    who = {"table_id": table.pk, "player_id": player.pk}
    assert seating.quote(**who) == seating.Quote(900, 1, 500)
    with pytest.raises(Refused, match="from 1 to 500"):
        seating.top_up(**who, amount=501, key="a")
    seating.top_up(**who, amount=500, key="a")
    with pytest.raises(Refused, match="beyond the maximum"):
        seating.top_up(**who, amount=1, key="b")
    assert (wallet_balance(player.pk), player.sittings.get().stack) == (400, 2000)


def test_whoever_returns_soon_brings_back_their_stack():
    table = make_table()
    (player,) = seat_players(table, [1500])
    who = {"table_id": table.pk, "player_id": player.pk}
    seating.leave(**who)
    call_dealer(table.pk)
    change_table(actor=SYSTEM, table_id=table.pk, max_buy_in=1000)
    assert seating.quote(**who) == seating.Quote(1500, 1500, 1500)
    with pytest.raises(Refused, match="left this table with 1,500"):
        sit(table, player)
    Sitting.objects.update(ended_at=F("ended_at") - timedelta(minutes=61))
    assert seating.quote(**who) == seating.Quote(1500, 100, 1000)
    sit(table, player)


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"seats": 2}, "seats"),
        ({"seats": 9}, "seats"),
        ({"ante": 0}, "ante"),
        ({"game": "stud"}, "game"),
        ({"min_buy_in": 19}, "min_buy_in"),
        ({"max_buy_in": 99}, "max_buy_in"),
        ({"rake_basis_points": 500}, "rake_cap"),
    ],
)
def test_unsound_settings_are_refused_by_field(settings, field):
    with pytest.raises(Invalid) as caught:
        make_table(**settings)
    assert list(caught.value.fields) == [field]


def test_the_minimum_bet_is_one_ante_by_default():
    assert make_table(ante=25).min_bet == 25


def test_a_table_cannot_lose_a_seat_that_is_taken():
    table = make_table()
    sit(table, make_player(chips=500), seat=6)
    with pytest.raises(Invalid, match="Seat 6 is taken"):
        change_table(actor=SYSTEM, table_id=table.pk, seats=5)
