from datetime import UTC, date, datetime
from datetime import time as at
from uuid import uuid4

import pytest

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.core.errors import Invalid, NotAllowed, Refused
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tables.schedule.models import ScheduledGame, Series
from tables.schedule.services import dates, reservations, series
from tables.schedule.services.edits import NeedsConsent
from tests.support.factories import make_player, make_staff
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, told

pytestmark = pytest.mark.usefixtures("time")

TUESDAY, FRIDAY, SUNDAY = 1, 4, 6


def test_a_weekly_game_keeps_its_local_time_when_the_clocks_change():
    before, after, *later = games_of(make_series(weekdays=[FRIDAY]))
    assert before.starts_at == datetime(2031, 3, 8, 0, tzinfo=UTC)
    assert after.starts_at == datetime(2031, 3, 14, 23, tzinfo=UTC)
    assert len(later) == 6


def test_a_weekly_time_that_is_jumped_over_starts_an_hour_later_that_once():
    published = make_series(weekdays=[SUNDAY], starts=at(2, 30), closes=at(6))
    local = [game.starts_at.astimezone(published.zone).time() for game in games_of(published)]
    assert local[:2] == [at(3, 30), at(2, 30)]


@pytest.mark.parametrize(
    ("given", "field", "words"),
    [
        ({"first_date": date(2031, 3, 2)}, "first_date", "has passed"),
        ({"first_date": date(1, 1, 1)}, "first_date", "has passed"),
        ({"first_date": date(9999, 12, 31)}, "first_date", "a year ahead"),
        ({"first_date": date(2031, 3, 3), "starts": at(11)}, "starts", "it is 12:00 in America/New_York"),
        ({"first_date": date(2031, 3, 9), "starts": at(2, 30)}, "starts", "no 02:30 on that date"),
        ({"weekdays": [FRIDAY], "last_date": date(2031, 3, 1)}, "last_date", "before the first"),
        ({"weekdays": [FRIDAY], "last_date": date(2031, 3, 6)}, "last_date", "None of those weekdays"),
        ({"closes": at(19)}, "closes", "differs from the start"),
        ({"min_players": 7}, "min_players", "only 6 seats"),
        ({"overflow_at": 1}, "overflow_at", "greater than or equal to 3"),
        ({"setup": {"max_buy_in": 5}}, "max_buy_in", "below the minimum"),
    ],
)
def test_bad_input_is_named_and_publishes_nothing(given, field, words):
    with pytest.raises(Invalid) as caught:
        make_series(**given)
    assert words in caught.value.fields[field][0]
    assert not Series.objects.exists()


def test_a_repeated_request_publishes_once():
    key = uuid4()
    assert make_series(key=key) == make_series(key=key)
    assert ScheduledGame.objects.count() == 1


def test_one_date_is_moved_or_skipped_alone_and_stays_so():
    published = make_series(weekdays=[FRIDAY])
    first, second, third, *_ = games_of(published)
    (player,) = reserve(first, 1, time_zone="Europe/Berlin")
    for _ in range(2):
        dates.move(game_id=first.pk, day=date(2031, 3, 8), starts=at(15), actor=SYSTEM)
        dates.skip(game_id=second.pk, actor=SYSTEM)
    assert told(player) == [
        "Night Game on Saturday 8 March at 01:00 has moved to Saturday 8 March at 21:00. Your seat is still reserved."
    ]
    assert fresh(third).starts_at == third.starts_at

    change_series(published, starts=at(20))
    assert (fresh(first).starts_at.hour, fresh(first).closes_at.hour) == (20, 0)
    assert fresh(second).status == "skipped"
    assert (fresh(third).starts_at - third.starts_at).seconds == 3600


def test_a_date_cannot_move_to_the_past_or_to_a_time_that_does_not_exist():
    game = make_series().games.get()
    for day, starts in [(date(2031, 3, 3), at(9)), (date(2031, 3, 9), at(2, 15))]:
        with pytest.raises(Invalid):
            dates.move(game_id=game.pk, day=day, starts=starts, actor=SYSTEM)
    assert fresh(game).starts_at == game.starts_at


def test_a_restored_date_keeps_its_reservations():
    game = make_series().games.get()
    (player,) = reserve(game, 1)
    dates.skip(game_id=game.pk, actor=SYSTEM)
    with pytest.raises(Refused, match="is off"):
        reserve(game, 1)
    dates.restore(game_id=game.pk, actor=SYSTEM)
    assert ["called off" in told(player)[0], "back on. Your seat is still" in told(player)[1]] == [True, True]
    assert (fresh(game).status, game.reservations.count()) == ("planned", 1)


def test_a_date_is_not_restored_with_more_reservations_than_seats():
    game = make_series().games.get()
    reserve(game, 4)
    dates.skip(game_id=game.pk, actor=SYSTEM)
    change_series(game.series, {"seats": 3})
    with pytest.raises(Refused, match="4 seats are already reserved"):
        dates.restore(game_id=game.pk, actor=SYSTEM)
    change_series(game.series, {"seats": 4})
    assert len(dates.restore(game_id=game.pk, actor=SYSTEM).told) == 4


def test_an_edit_that_would_lose_reservations_asks_first_and_then_tells():
    published = make_series(weekdays=[TUESDAY, FRIDAY])
    tuesday, friday, *_ = games_of(published)
    (loser,), (keeper,) = reserve(tuesday, 1), reserve(friday, 1)
    with pytest.raises(NeedsConsent, match=r"calls off Tuesday 4 March \(1 sign-up\)"):
        change_series(published, weekdays=[FRIDAY])
    assert (fresh(published).weekdays, told(loser)) == ([TUESDAY, FRIDAY], [])

    change_series(published, weekdays=[FRIDAY], consent=[tuesday.pk])
    assert told(loser) == [
        "Night Game on Tuesday 4 March at 19:00 is called off. This date is no longer on the schedule."
    ]
    assert (told(keeper), friday.reservations.count()) == ([], 1)

    change_series(published, weekdays=[TUESDAY, FRIDAY])
    assert {game.status for game in games_of(published)} == {"planned"}


def test_new_stakes_are_announced_and_seats_cannot_fall_below_the_reservations():
    published = make_series()
    players = reserve(published.games.get(), 4)
    with pytest.raises(Invalid, match="4 seats are already reserved for Tuesday 4 March"):
        change_series(published, {"seats": 3})
    change_series(published)
    assert told(players[0]) == []
    change_series(published, {"ante": 20})
    assert told(players[0]) == [
        "Night Game on Tuesday 4 March at 19:00 has changed. Ante: 20 (was 10). Your seat is still reserved."
    ]


def test_a_one_off_with_a_new_date_is_the_same_game():
    published = make_series()
    (player,) = reserve(game := published.games.get(), 1)
    change_series(published, first_date=date(2031, 3, 20))
    assert (published.games.get().uid, published.games.get().date) == (game.uid, date(2031, 3, 20))
    assert "moved to Thursday 20 March at 19:00" in told(player)[0]


def test_an_edit_never_puts_todays_game_in_the_past():
    published = make_series(weekdays=[0], first_date=date(2031, 3, 3))
    today = games_of(published)[0]
    change_series(published, starts=at(9))
    assert fresh(today).starts_at == today.starts_at


def test_a_series_keeps_its_zone_until_it_is_saved_again():
    published = make_series(weekdays=[FRIDAY])
    Room.change(time_zone="UTC")
    assert games_of(published)[0].starts_at.hour == 0
    change_series(published)
    assert games_of(published)[0].starts_at.hour == 19


def test_ending_a_series_tells_its_players_and_lets_a_running_game_finish(time):
    published = make_series(weekdays=[TUESDAY], min_players=0)
    running, following, *_ = games_of(published)
    (player,) = reserve(following, 1)
    time.reach(running.starts_at)
    series.end(series_id=published.pk, actor=SYSTEM)
    assert "called off" in told(player)[0]
    assert [game.status for game in games_of(published)[:2]] == ["running", "dropped"]
    time.reach(time.now, days=100)
    assert {game.status for game in games_of(published)} == {"done", "dropped"}


def test_staff_actions_need_the_role_and_are_logged():
    with pytest.raises(NotAllowed):
        make_series(actor=make_staff("cashier"))
    actor = make_staff("floor")
    game = (published := make_series(actor=actor)).games.get()
    change_series(published, {"ante": 20}, actor=actor)
    dates.move(game_id=game.pk, day=date(2031, 4, 1), starts=at(9), actor=actor)
    dates.skip(game_id=game.pk, actor=actor)
    dates.restore(game_id=game.pk, actor=actor)
    series.end(series_id=published.pk, actor=actor)
    log = LogEntry.objects.filter(actor=actor).order_by("pk")
    assert [Action(each.action).label.split()[0] for each in log] == [
        "Published",
        "Changed",
        "Moved",
        "Skipped",
        "Restored",
        "Ended",
    ]
    assert (log[1].before, log[1].after) == ({"ante": 10}, {"ante": 20})


def test_reservations(time):
    game = make_series({"seats": 3}).games.get()
    first, *_ = reserve(game, 3)
    reservations.reserve(game_id=game.pk, player_id=first.pk)
    with pytest.raises(Refused, match="All 3 seats"):
        reserve(game, 1)
    reservations.cancel(game_id=game.pk, player_id=first.pk)
    with pytest.raises(Refused, match="excluded yourself"):
        reserve(game, 1, excluded_until=game.closes_at)
    reserve(game, 1)
    time.reach(game.starts_at)
    with pytest.raises(Refused, match="already started"):
        reservations.reserve(game_id=game.pk, player_id=make_player().pk)
