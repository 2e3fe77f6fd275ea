"""A date's own changes, from the planner or the lobby, and what the planner says of each."""

from datetime import date, datetime
from datetime import time as at
from zoneinfo import ZoneInfo

import pytest
from django.contrib.messages import get_messages
from django.utils import timezone
from icalendar import Calendar

from casino.core.errors import Invalid
from casino.live import news
from casino.notifications.models import Event
from casino.players.actors import SYSTEM
from tables.schedule import selectors
from tables.schedule.models import ScheduledGame, Series
from tables.schedule.pages import ical
from tables.schedule.services import dates
from tables.schedule.services.edits import NeedsConsent
from tables.tournaments.models import Structure, Tournament
from tables.tournaments.services import controlling, entering, managing
from tests.support.factories import make_player, register_players
from tests.support.forms import Tab
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, told

pytestmark = pytest.mark.usefixtures("time")

MONDAY, FRIDAY, SATURDAY = 0, 4, 5
ZONE = ZoneInfo("America/New_York")


@pytest.fixture
def cup(time):
    """Makes a series of tournaments, and returns its first date with registration open."""

    def publish(**when):
        setup = {"name": "Cup", "structure": Structure.objects.create(name="Cup", rows=[[10, 10, 600, 0]])}
        published = make_series(setup, "tournament", **{"weekdays": [FRIDAY]} | when)
        time.reach(time.now)
        return games_of(published)[0]

    return publish


def march(day, hour=19):
    return datetime(2031, 3, day, hour, tzinfo=ZONE)


def move(game, day, hour=19):
    return dates.move(game_id=game.pk, day=date(2031, 3, day), starts=at(hour), actor=SYSTEM)


def in_the_lobby(game, **settings):
    managing.change(actor=SYSTEM, tournament_id=game.tournament_id, **settings)


def listed(published):
    """The planner's dates up to 15 March."""
    return [
        (game.starts_at, game.status)
        for game in selectors.with_dates(fresh(published))[1]
        if game.starts_at < march(16, 0)
    ]


def said(response):
    """The message that a post leaves, which is then read."""
    assert response.status_code == 302
    (message,) = get_messages(response.wsgi_request)
    response.client.get(response.url)
    return message.message


def test_a_moved_one_off_keeps_its_day_when_its_time_is_edited(planner):
    game = (published := make_series(first_date=date(2031, 3, 12))).games.get()
    move(game, 14)
    tab = Tab(planner, f"/planner/{published.pk}/edit/", "starts")
    tab.save(starts="20:00")
    assert listed(published) == [(march(14, 20), "planned")]
    Tab(planner, tab.url, "starts").save(first_date="2031-03-12")
    assert (listed(published), published.games.get().uid) == ([(march(12, 20), "planned")], game.uid)


def test_so_does_one_that_was_moved_in_the_lobby(planner, cup):
    in_the_lobby(game := cup(weekdays=[]), starts_at=march(14, 18))
    assert "18:00" in planner.get("/planner/").text
    Tab(planner, f"/planner/{game.series_id}/edit/", "starts").save(starts="20:00")
    assert Tournament.objects.get().starts_at == ScheduledGame.objects.get().starts_at == march(14, 20)


def test_a_one_off_that_has_had_its_game_cannot_have_another_that_day(time):
    game = (published := make_series()).games.get()
    time.reach(game.starts_at)
    with pytest.raises(Invalid, match="already had its game"):
        change_series(published, starts=at(21))


def test_a_skipped_date_is_still_skipped_when_its_series_reaches_it_again():
    published = make_series(weekdays=[FRIDAY])
    dates.skip(game_id=games_of(published)[1].pk, actor=SYSTEM)
    change_series(published, last_date=date(2031, 3, 10))
    assert listed(published) == [(march(7), "planned")]
    change_series(published, last_date=None)
    assert listed(published) == [(march(7), "planned"), (march(14), "skipped")]


@pytest.mark.parametrize(
    ("weekdays", "days"), [([SATURDAY], [8, 15]), ([FRIDAY, SATURDAY], [8, 14, 15]), ([MONDAY], [8, 10])]
)
def test_a_moved_date_outlasts_its_weekday_and_has_its_new_day_to_itself(weekdays, days):
    published = make_series(weekdays=[FRIDAY])
    (player,) = reserve(game := games_of(published)[0], 1)
    move(game, 8)
    change_series(published, weekdays=weekdays)
    assert listed(published) == [(march(day), "planned") for day in days]
    assert (fresh(game).status, len(told(player))) == ("planned", 1)
    change_series(published, weekdays=[FRIDAY])
    assert listed(published) == [(march(8), "planned"), (march(14), "planned")]


def test_a_date_that_stands_in_for_another_leaves_none_behind():
    published = make_series(weekdays=[FRIDAY])
    move(game := games_of(published)[0], 8)
    change_series(published, weekdays=[SATURDAY])
    move(game, 9)
    assert listed(published) == [(march(9), "planned"), (march(15), "planned")]


def test_a_date_cannot_move_onto_another():
    first, second, *_ = games_of(published := make_series(weekdays=[FRIDAY]))
    with pytest.raises(Invalid, match="already has a game on Friday 14 March"):
        move(first, 14, 12)
    dates.skip(game_id=second.pk, actor=SYSTEM)
    move(first, 14, 12)
    assert listed(published) == [(march(14, 12), "planned")]
    move(first, 7)
    assert listed(published) == [(march(7), "planned"), (march(14), "skipped")]


def test_the_last_date_judges_a_moved_game_by_its_new_day():
    first, second, *_ = games_of(published := make_series(weekdays=[FRIDAY]))
    reserve(first, 2), reserve(second, 1)
    move(first, 13), move(second, 6)
    with pytest.raises(NeedsConsent, match=r"calls off Thursday 13 March \(2 sign-ups\)\. "):
        change_series(published, last_date=date(2031, 3, 10), consent=[second.pk])
    change_series(published, last_date=date(2031, 3, 10), consent=[first.pk])
    assert listed(published) == [(march(6), "planned")]


def test_a_game_moved_past_the_last_date_stays_through_other_edits():
    move((published := make_series(weekdays=[FRIDAY], last_date=date(2031, 3, 7))).games.get(), 10)
    change_series(published, {"ante": 20}, last_date=date(2031, 3, 8))
    assert listed(published) == [(march(10), "planned")]


def test_tonight_follows_its_series_again_once_it_can(time):
    published = make_series(weekdays=[MONDAY], first_date=date(2031, 3, 3), starts=at(22), closes=at(2))
    time.reach(march(3, 20), minutes=30)
    assert change_series(published, starts=at(11)).left_alone == [
        "Monday 3 March stays at 22:00, since 11:00 has passed."
    ]
    assert (games_of(published)[0].starts_at, games_of(published)[0].moved) == (march(3, 22), False)
    change_series(published, starts=at(23))
    assert games_of(published)[0].starts_at == march(3, 23)


@pytest.mark.parametrize("where", ["planner", "lobby"])
def test_a_restored_tournament_is_the_same_one(cup, where):
    game, events = cup(), []
    player, left = register_players(game.tournament, 2)
    entering.unregister(tournament_id=game.tournament_id, player_id=left.pk)
    for step in (
        lambda: in_the_lobby(game, guarantee=900),
        lambda: move(game, 6),
        lambda: move(game, 8),
        lambda: (
            dates.skip(game_id=game.pk, actor=SYSTEM)
            if where == "planner"
            else managing.cancel(actor=SYSTEM, tournament_id=game.tournament_id)
        ),
        lambda: (
            change_series(game.series, {"guarantee": 500, "seats": 6}),
            dates.restore(game_id=game.pk, actor=SYSTEM),
        ),
    ):
        step()
        events += Calendar.from_ical(ical.calendar([Tournament.objects.get()], "")).walk("VEVENT")
    tournament = Tournament.objects.get()
    assert (tournament.status, tournament.guarantee, tournament.seats) == ("registering", 900, 6)
    assert len({each["uid"] for each in events}) == 1
    assert [each["sequence"] for each in events] == [1, 2, 3, 4, 5]
    assert told(player)[-2:] == [
        "Cup on Saturday 8 March at 19:00 is canceled.",
        "Cup on Saturday 8 March at 19:00 is back on. Register again if you can still come.",
    ]
    assert (len(told(player)), told(left)) == (5, [])
    entering.register(tournament_id=tournament.pk, player_id=player.pk, key="again")


def test_a_tournament_keeps_its_own_setting_even_where_its_series_once_agreed(cup):
    in_the_lobby(game := cup(), guarantee=900)
    change_series(game.series, {"guarantee": 900})
    assert change_series(game.series, {"guarantee": 500}).left_alone == ["Friday 7 March keeps its own guarantee."]
    assert Tournament.objects.get().guarantee == 900


def test_the_planner_follows_the_lobby(planner, cup):
    in_the_lobby(game := cup(), starts_at=march(5))
    assert "Next: Wed 5 Mar" in planner.get("/planner/").text
    managing.cancel(actor=SYSTEM, tournament_id=game.tournament_id)
    assert "Next: Fri 14 Mar" in planner.get("/planner/").text


def test_a_dropped_tournament_is_listed_only_for_its_entrants(cup):
    (player,) = register_players((game := cup()).tournament, 1)
    change_series(game.series, weekdays=[SATURDAY], consent=[game.pk])
    dropped = news.find("dropped_games").of([player.pk, make_player().pk])
    with timezone.override(ZONE):
        days = [[day.day for day, _ in selectors.week(date(2031, 3, 3), each)] for each in dropped.values()]
    assert days == [[7, 8], [8]]


def test_removing_a_tournament_that_has_become_a_sit_and_go_cancels_it(planner, cup, time):
    register_players((game := cup(weekdays=[])).tournament, 2)
    in_the_lobby(game, starts_at=None)
    time.reach(game.starts_at, days=3)
    assert "Cup" in planner.get("/planner/").text and "Sit-and-go" in planner.get(game.series.get_absolute_url()).text
    path = f"/planner/{game.series_id}/end/"
    assert said(planner.post(path)) == "Cup is off the schedule. 2 players have been told."
    assert Tournament.objects.get().status == "cancelled"
    assert said(planner.post(path)) == "Cup was already off the schedule."


def test_a_paused_tournament_is_listed_as_paused(planner, cup):
    game = cup()
    Tournament.objects.update(status="running")
    assert "Late registration" in planner.get("/schedule/").text
    controlling.pause(actor=SYSTEM, tournament_id=game.tournament_id)
    for path in ("/schedule/", game.series.get_absolute_url()):
        assert "Paused" in (page := planner.get(path).text) and "Late registration" not in page


def test_each_message_says_what_happened(planner):
    first, second, *_ = games_of(published := make_series(weekdays=[FRIDAY]))
    reserve(first, 1)

    def twice(path, **typed):
        return [said(planner.post(path, typed)) for _ in range(2)]

    assert twice(f"/planner/dates/{first.pk}/move/", day="2031-03-08", starts="15:00") == [
        "Night Game has moved to Saturday 8 March at 15:00. 1 player has been told.",
        "Night Game is already on Saturday 8 March at 15:00. Nothing was changed.",
    ]
    assert twice(f"/planner/dates/{second.pk}/skip/") == [
        "Friday 14 March is skipped.",
        "Friday 14 March was already off.",
    ]
    assert twice(f"/planner/dates/{second.pk}/restore/") == [
        "Friday 14 March is back on.",
        "Friday 14 March was already on.",
    ]
    assert twice(f"/schedule/{second.pk}/answer/in/")[1] == "You had already said In to Night Game."
    assert twice(f"/schedule/{second.pk}/answer/out/") == [
        "You said Out to Night Game. Your reservation is canceled.",
        "You had already said Out to Night Game.",
    ]
    tab = Tab(planner, f"/planner/{published.pk}/edit/", "starts")
    assert [said(tab.save(starts="20:00", last_date="2031-04-18")) for _ in range(2)] == [
        "Saved. Called off: Friday 25 April. Saturday 8 March stays at 15:00, since it was moved. "
        "1 player has been told.",
        "Nothing was changed.",
    ]


def test_two_tabs_make_no_twins(planner):
    one, two = (Tab(planner, "/planner/cash/", "starts") for _ in range(2))
    assert said(one.save(name="Friday", weekdays=["4"])) == "Friday is on the schedule."
    assert said(one.save()) == "Friday was already published."
    assert (
        "friday on Friday 7 March at 19:00 is already on the schedule."
        in two.save(name="friday", weekdays=["3", "4"]).text
    )
    assert Series.objects.count() == 1
    two.save(starts="21:00")
    with pytest.raises(Invalid, match="already on the schedule"):
        change_series(Series.objects.latest("pk"), starts=at(19))


def test_a_stale_series_form_undoes_nothing_and_keeps_what_was_typed(planner):
    (player,) = reserve(game := (published := make_series(weekdays=[FRIDAY])).games.earliest("date"), 1)
    one, two = (Tab(planner, f"/planner/{published.pk}/edit/", "starts") for _ in range(2))
    one.save(starts="20:00", ante="5")
    page = two.save(seats="5").text
    assert "Changed elsewhere from 19:00." in page and "Changed elsewhere from 10." in page
    assert fresh(published).setup["seats"] == 6
    assert two.save().status_code == 302
    assert (fresh(game).starts_at, *map(fresh(published).setup.get, ["ante", "seats"])) == (march(7, 20), 5, 5)
    assert told(player)[1:] == [
        "Night Game on Friday 7 March at 20:00 has changed. Seats: 5 (was 6). Your seat is still reserved."
    ]


def test_a_stale_move_form_does_not_take_a_date_back(planner, cup):
    tab = Tab(planner, f"/planner/dates/{(game := cup()).pk}/move/", "starts")
    in_the_lobby(game, starts_at=march(8))
    assert "Changed elsewhere from 2031-03-07." in tab.save(starts="15:00").text
    tab.save()
    assert Tournament.objects.get().starts_at == march(8, 15)


def test_a_tournament_s_own_page_cannot_move_it_to_another_date_s_day(planner, cup):
    game = cup()
    [entrant] = register_players(game.tournament, 1)
    path = f"/tournaments/{game.tournament_id}/edit/"

    def move(to):
        shown = {field.html_name: field.value() for field in planner.get(path).context["form"]}
        return planner.post(path, {name: value for name, value in shown.items() if value is not None} | to)

    refused = move({"day": "2031-03-14", "starts_at": "12:00"})
    assert refused.context["form"].errors == {"day": ["Cup already has a game on Friday 14 March."]}
    assert (fresh(game.tournament).starts_at, told(entrant)) == (march(7), [])
    assert move({"day": "2031-03-08", "starts_at": "12:00"}).status_code == 302
    assert (fresh(game).starts_at, fresh(game).moved, len(told(entrant))) == (march(8, 12), True, 1)


def test_webhooks_hear_that_a_skipped_tournament_is_back_on(cup):
    game = cup()
    for act in (dates.skip, dates.restore, dates.restore):
        act(game_id=game.pk, actor=SYSTEM)
    assert [(event.kind, event.data["id"], event.data["status"]) for event in Event.objects.order_by("pk")] == [
        ("tournament.finished", game.tournament_id, "cancelled"),
        ("tournament.reopened", game.tournament_id, "registering"),
    ]
