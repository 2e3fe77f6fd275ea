from datetime import date, datetime
from datetime import time as at
from itertools import count
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from icalendar import Calendar

from casino.players.actors import SYSTEM
from casino.room.models import Room
from tables.schedule.models import Series
from tables.schedule.pages import ical
from tables.schedule.pages.forms import SeriesForms
from tables.schedule.services import dates
from tables.tournaments.services import entering
from tables.tournaments.services import managing as tournaments
from tests.support.factories import make_player
from tests.support.pages import markup
from tests.support.schedules import fresh, games_of, make_series, reserve

pytestmark = pytest.mark.usefixtures("time")


@pytest.fixture
def structure():
    return tournaments.save_structure(actor=SYSTEM, name="Test", levels=[[10, 10, 600], [20, 20, 600]])


def submit(client, path, **typed):
    """The form as the page fills it in, with these changes."""
    forms = client.get(path).context["forms"]
    shown = {field.html_name: field.value() for form in (forms.when, forms.what) for field in form}
    return client.post(path, {name: value for name, value in (shown | typed).items() if value is not None}, follow=True)


def events(response):
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    return Calendar.from_ical(response.content).walk("VEVENT")


def test_games_and_tournaments_are_listed_by_the_players_own_days(client, time, structure):
    game = make_series().games.get()
    reserve(game, 2)
    make_series({"name": "Weekly", "structure": structure}, "tournament", weekdays=[2], starts=at(9))
    tournaments.create(actor=SYSTEM, name="Special", structure=structure, starts_at=game.closes_at, buy_in=50)
    time.reach(time.now)
    client.force_login(make_player(time_zone="Asia/Tokyo"))
    page = client.get("/schedule/")
    assert [(day, [str(each) for each in listed]) for day, listed in page.context["days"]] == [
        (date(2031, 3, 5), ["Night Game", "Special", "Weekly"])
    ]
    for words in ("Wednesday 5 March", "09:00", "Needs 1 more player", "Freeroll", "Buy-in 50", "Asia/Tokyo"):
        assert words in markup(page)
    assert "Registration not open yet" in client.get("/schedule/?week=1").text
    assert "filter was ignored" in client.get("/schedule/?week=99999999999").text


@pytest.mark.parametrize(
    ("now", "day", "starts", "closes"),
    [
        (at(9), 4, at(19), at(23)),
        (at(18, 25), 4, at(19), at(23)),
        (at(18, 35), 4, at(20), at(0)),
        (at(21), 4, at(22), at(2)),
        (at(23, 30), 5, at(19), at(23)),
    ],
)
def test_a_new_game_is_offered_for_an_hour_that_is_still_to_come(time, now, day, starts, closes):
    time.reach(datetime.combine(date(2031, 3, 4), now, Room.current().zone))
    offered = SeriesForms(None, Series.Kind.CASH).when.initial
    assert (offered["first_date"], offered["starts"], offered["closes"]) == (date(2031, 3, day), starts, closes)


def test_a_game_that_runs_past_midnight_is_still_todays(client, time):
    game = make_series(closes=at(3), min_players=0).games.get()
    time.reach(game.starts_at)
    time.reach(game.closes_at, hours=-1)
    client.force_login(make_player())
    assert client.get("/schedule/").context["days"] == [(date(2031, 3, 5), [game])]
    assert game.tables.get().get_absolute_url() in client.get(game.get_absolute_url()).text


@pytest.mark.parametrize("path", ["/schedule/", "/planner/", "/"])
def test_more_games_take_no_more_queries(planner, time, structure, path):
    minutes = count()

    def queries():
        for _ in range(2):
            reserve(games_of(make_series(weekdays=list(range(7)), starts=at(9, next(minutes))))[0], 2)
            make_series({"structure": structure}, "tournament", starts=at(9, next(minutes)))
        time.reach(time.now)
        planner.get(path)
        with CaptureQueriesContext(connection) as captured:
            assert "Night Game" in planner.get(path).text
        return len(captured)

    assert queries() == queries()


def test_a_series_counts_its_sign_ups_in_as_many_queries_however_many_dates_it_has(planner):
    def queries(weekdays, starts):
        first, second, *_ = games_of(published := make_series(weekdays=weekdays, starts=starts))
        reserve(first, 2), reserve(second, 1)
        planner.get(published.get_absolute_url())
        with CaptureQueriesContext(connection) as captured:
            assert planner.get(published.get_absolute_url()).context["sign_ups"] == 3
        return len(captured)

    assert queries([4], at(9)) == queries(list(range(7)), at(10))


def test_reserving_and_canceling(client):
    path = make_series({"name": "<b>Late</b>"}).games.get().get_absolute_url()
    client.force_login(make_player())
    page = client.post(f"{path}answer/in/", follow=True).text
    assert "Needs 2 more players" in page and "It takes 400 chips" in page and "<b>Late" not in page
    assert "Needs 3 players" in client.post(f"{path}answer/out/", follow=True).text


def test_a_calendar_entry_keeps_its_uid_through_a_move_and_a_cancellation(client):
    game = make_series({"name": "Fish, chips;\nEND:VEVENT"}).games.get()
    client.force_login(make_player())
    path = f"/calendar/games/{game.pk}.ics"
    (first,) = events(client.get(path))
    dates.move(game_id=game.pk, day=date(2031, 3, 10), starts=at(19), actor=SYSTEM)
    (moved,) = events(client.get(path))
    dates.skip(game_id=game.pk, actor=SYSTEM)
    (off,) = events(client.get(path))
    assert first["uid"] == moved["uid"] == off["uid"]
    assert first["sequence"] < moved["sequence"] < off["sequence"]
    assert (first.start, moved.start, moved.end) == (game.starts_at, fresh(game).starts_at, fresh(game).closes_at)
    assert (moved["status"], off["status"], off["summary"]) == ("CONFIRMED", "CANCELLED", str(game))


def test_a_calendar_entry_is_in_the_rooms_formats_whoever_asks(client, structure):
    game = make_series({"min_buy_in": 1000, "max_buy_in": 2000}).games.get()
    (player,) = reserve(game, 1)
    tournament = tournaments.create(
        actor=SYSTEM, name="Special", structure=structure, starts_at=game.closes_at, buy_in=1500
    )
    Room.change(locale="de_DE")
    client.force_login(player)
    paths = (f"/calendar/games/{game.pk}.ics", f"/calendar/tournaments/{tournament.pk}.ics")
    cash, entry = (events(client.get(path, headers={"Accept-Language": "en-US"}))[0]["description"] for path in paths)
    assert "buy-in 1.000 to 2.000" in cash and "Entry 1.500" in entry


def test_the_feed_has_a_players_own_games_and_opens_only_to_their_key(client, structure):
    mine, other, *_ = games_of(make_series(weekdays=[1]))
    (player,) = reserve(mine, 1)
    reserve(other, 1)
    tournament = tournaments.create(actor=SYSTEM, name="Special", structure=structure, starts_at=other.starts_at)
    entering.register(tournament_id=tournament.pk, player_id=player.pk, key="k")
    tournaments.cancel(actor=SYSTEM, tournament_id=tournament.pk)
    key = ical.feed_key(player)
    found = events(client.get(f"/calendar/{key}.ics"))
    assert [(each["summary"], each["status"]) for each in found] == [
        ("Night Game", "CONFIRMED"),
        ("Special", "CANCELLED"),
    ]
    player.set_password("another password")
    player.save()
    for wrong in (key, str(player.pk), "9" * 40, "x-y"):
        assert Client().get(f"/calendar/{wrong}.ics").status_code == 404


def test_publishing_editing_and_ending(planner):
    page = submit(planner, "/planner/cash/", name="Friday", weekdays=[1, 4], starts="7:30 pm", max_buy_in="5,000")
    assert "Every Tue, Fri at 19:30" in markup(page) and "400–5,000" in page.text  # noqa: RUF001
    published = Series.objects.get()
    reserve(games_of(published)[0], 2)
    edit = f"/planner/{published.pk}/edit/"
    assert "calls off Tuesday 4 March (2 sign-ups)" in submit(planner, edit, weekdays=[4]).text
    assert "Every Friday" in submit(planner, edit, weekdays=[4], consent=games_of(published)[0].pk).text
    assert fresh(published).setup == published.setup
    assert "Nothing is scheduled" in planner.post(f"/planner/{published.pk}/end/", follow=True).text


def test_publishing_and_editing_a_tournament(planner, structure):
    typed = {"name": "Sunday", "structure": structure.pk, "weekdays": [6]}
    assert "100%" in submit(planner, "/planner/tournament/", **typed, shares="50 30").text
    assert not Series.objects.exists()
    submit(planner, "/planner/tournament/", **typed, shares="50 30 20")
    published = Series.objects.get()
    assert "Saved." in submit(planner, f"/planner/{published.pk}/edit/", guarantee="1,000").text
    assert fresh(published).setup == published.setup | {"guarantee": 1000, "shares": [5000, 3000, 2000]}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"starts": "09:00"}, "That time has passed"),
        ({"first_date": "2031-03-09", "starts": "02:30"}, "the clocks go forward"),
        ({"first_date": "04/03/2031"}, "Give a real date"),
        ({"starts": "25:00"}, "Give a time"),
        ({"weekdays": [7]}, "Select a valid choice"),
        ({"min_buy_in": "1"}, "must cover an ante"),
        ({"key": ""}, "Reload the page"),
    ],
)
def test_a_bad_form_says_why_and_keeps_what_was_typed(planner, typed, words):
    page = submit(planner, "/planner/cash/", **{"name": "Kept", "key": uuid4()} | typed).text
    assert words in page and 'value="Kept"' in page
    assert not Series.objects.exists()


def test_moving_skipping_and_restoring(planner):
    path = f"/planner/dates/{make_series().games.get().pk}"
    assert "That date has passed" in planner.post(f"{path}/move/", {"day": "2031-01-01", "starts": "10:00"}).text
    assert (
        "Thu 6 Mar, 10:00" in planner.post(f"{path}/move/", {"day": "2031-03-06", "starts": "10:00"}, follow=True).text
    )
    assert "Restore" in planner.post(f"{path}/skip/", follow=True).text
    assert "Needs 3 players" in planner.post(f"{path}/restore/", follow=True).text
