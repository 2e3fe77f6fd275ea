"""Each race starts its runners together, on connections of their own."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from casino.clock.tick import Tick
from casino.core.errors import Refused
from casino.players.actors import SYSTEM
from gameplay.runtime.services import call_dealer
from tables.models import Table
from tables.schedule.models import Series
from tables.schedule.services import dates, reservations
from tables.seats import seating
from tables.waitlist import services as waitlist
from tables.waitlist.timers import WAITLISTS
from tests.support.factories import make_player, make_table, seat_players
from tests.support.schedules import fresh, make_series, reserve, run_schedule_at, told

pytestmark = pytest.mark.django_db(transaction=True)


def race(*runners):
    """Which of them were not refused."""
    start = Barrier(len(runners))

    def run(runner):
        try:
            start.wait()
            runner()
        except Refused:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(runners)) as pool:
        return list(pool.map(run, runners))


def sitter(table, player, seat):
    return partial(seating.sit, table_id=table.pk, player_id=player.pk, seat=seat, amount=100, key="k")


def test_one_request_gets_the_last_reservation():
    for name in "ABCD":
        game = make_series({"name": name, "seats": 3}).games.get()
        reserve(game, 2)
        won = race(*[partial(reservations.reserve, game_id=game.pk, player_id=make_player().pk) for _ in range(4)])
        assert (sum(won), game.reservations.count()) == (1, 3)


def test_a_freed_seat_goes_to_the_first_in_line_whoever_is_quickest(caplog):
    for _ in range(4):
        table = make_table(seats=3, pause_seconds=30)
        leaver, *_ = seat_players(table, [100] * 3)
        first, second, stranger = (make_player(chips=100) for _ in range(3))
        for player in (first, second):
            waitlist.join(table_id=table.pk, player_id=player.pk)
        seating.leave(table_id=table.pk, player_id=leaver.pk)
        call_dealer(table.pk)
        sitters = [sitter(table, player, 1) for player in (stranger, second, first)]
        assert race(*sitters, partial(WAITLISTS.run, Tick(timezone.now().timestamp())))[:3] == [False, False, True]
        assert [(spot.player, spot.seat) for spot in table.waitlist_spots.all()] == [(second, None)]
    assert caplog.text == ""


def test_clocks_that_run_together_open_one_table_and_one_more_for_the_list(caplog):
    game = make_series({"seats": 3}, overflow_at=3).games.get()
    player, *_ = reserve(game, 3)
    clocks = [partial(run_schedule_at, game.starts_at)] * 4
    race(*clocks)
    table = Table.objects.get()
    assert len(told(player)) == 1
    for _ in range(3):
        waitlist.join(table_id=table.pk, player_id=make_player(chips=400).pk)
    race(*clocks)
    assert (Table.objects.count(), caplog.text) == (2, "")


def test_two_tabs_publish_one_series():
    assert sum(race(make_series, make_series, make_series)) == Series.objects.count() == 1


def test_a_date_is_either_skipped_or_opened():
    for name in "ABCD":
        game = make_series({"name": name}, min_players=0).games.get()
        skipped, _ = race(partial(dates.skip, game_id=game.pk, actor=SYSTEM), partial(run_schedule_at, game.starts_at))
        assert (fresh(game).status, game.tables.count()) == (("skipped", 0) if skipped else ("running", 1))
