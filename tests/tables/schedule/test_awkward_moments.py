"""Edits while a game is being played, and on the nights when the clocks change."""

import re
from datetime import UTC, date, datetime
from datetime import time as at

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from tables.models import Table
from tables.tournaments.models import Structure, Tournament
from tests.support.factories import make_table, make_tournament, register_players
from tests.support.forms import Tab
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, told

pytestmark = pytest.mark.usefixtures("time")

TUESDAY, SUNDAY = 1, 6
PLAYS_ON = "Tuesday 4 March has started, and plays on unchanged until 23:00."


def said(response):
    return [each.message for each in get_messages(response.wsgi_request)]


def first_game(**when):
    return games_of(make_series(first_date=date(2031, 3, 4), min_players=0, **when))[0]


@pytest.mark.parametrize("weekdays", [[], [TUESDAY]])
@pytest.mark.parametrize("typed", [{"closes": "01:00"}, {"turn_seconds": "21"}])
def test_an_edit_says_that_it_missed_a_game_that_opened_meanwhile(planner, time, weekdays, typed):
    game = first_game(weekdays=weekdays)
    tab = Tab(planner, reverse("edit_series", args=[game.series_id]), "starts")
    time.reach(game.starts_at)
    assert said(tab.save(**typed)) == [f"Saved. {PLAYS_ON}"]
    assert fresh(game).closes_at == game.closes_at


def test_a_game_being_played_is_listed_with_its_tables_stakes(planner, time):
    time.reach((game := first_game(weekdays=[TUESDAY], setup={"min_buy_in": 400, "max_buy_in": 777})).starts_at)
    change_series(game.series, {"max_buy_in": 888})
    for page in (game.get_absolute_url(), reverse("schedule")):
        assert re.findall("400\N{EN DASH}([0-9]+)", planner.get(page).text) == ["777"]


def test_ending_a_series_says_that_tonight_plays_on(planner, time):
    time.reach((game := first_game()).starts_at)
    response = planner.post(reverse("end_series", args=[game.series_id]))
    assert said(response) == [f"Night Game is off the schedule. {PLAYS_ON}"]


def test_a_tournament_under_way_is_named_too(time):
    game = first_game(kind="tournament", setup={"name": "Cup", "structure": Structure.objects.first()})
    time.reach(time.now)
    Tournament.objects.update(status=Tournament.Status.RUNNING, started_at=time.now)
    changes = change_series(game.series, {"guarantee": 500})
    assert changes.left_alone == ["Tuesday 4 March has started, and plays on unchanged."]


def test_a_game_that_is_over_is_not(time):
    time.reach((game := first_game(weekdays=[TUESDAY])).starts_at)
    time.reach(game.closes_at)
    assert change_series(game.series, closes=at(1)).left_alone == []


@pytest.mark.parametrize(("name", "numbered"), [("Night Game", "Night Game 2"), ("W" * 40, "W" * 38 + " 2")])
def test_a_game_opens_under_a_name_that_no_open_table_has(time, name, numbered):
    make_table(name=name)
    time.reach(first_game(setup={"name": name}).starts_at)
    assert list(Table.objects.order_by("pk").values_list("name", flat=True)) == [name, numbered]


def test_a_start_in_the_hour_that_happens_twice_is_not_taken_for_a_move(planner):
    cup = make_tournament(starts_at=datetime(2031, 11, 2, 5, 30, tzinfo=UTC))  # the first 01:30 in New York
    [entrant] = register_players(cup, 1)
    before = told(entrant)
    assert said(Tab(planner, reverse("edit_tournament", args=[cup.pk]), "name").save()) == ["Nothing was changed."]
    assert told(entrant) == before


def test_a_game_in_the_hour_that_is_skipped_stays_put_through_another_edit():
    game = first_game(weekdays=[SUNDAY], starts=at(2, 30), closes=at(6))
    [player] = reserve(game, 1)
    change_series(game.series, {"turn_seconds": 21})
    assert fresh(game).starts_at == game.starts_at == datetime(2031, 3, 9, 7, 30, tzinfo=UTC)
    assert told(player)[-1].startswith("Night Game on Sunday 9 March at 03:30 has changed.")
