from datetime import date, timedelta
from datetime import time as at

import pytest
from django.core import mail

from casino.clock.tick import Tick
from casino.core.errors import Invalid, Refused
from casino.ledger.accounts import wallet_balance
from casino.notifications.outbox import send_mail
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.runtime.services import call_dealer
from tables.models import Table
from tables.schedule import timers
from tables.schedule.models import Series
from tables.schedule.services import dates, series
from tables.schedule.services.edits import NeedsConsent
from tables.schedule.services.tournaments import remind
from tables.seats import seating
from tables.services import freeze_table, thaw_table
from tables.tournaments.books import audit
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament
from tables.tournaments.services import entering
from tables.tournaments.services import managing as tournaments
from tables.waitlist import services as waitlist
from tests.support.beat import with_work
from tests.support.factories import make_player, make_tournament, register_players
from tests.support.queries import statements
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, told

pytestmark = pytest.mark.usefixtures("time")


def sit(table, player, seat):
    seating.sit(table_id=table.pk, player_id=player.pk, seat=seat, amount=400, key="k")


def has_work(now):
    return any(timer.due_ids(Tick(now.timestamp())) for timer in timers.SCHEDULE)


def running(time, **when):
    """A full three-seat table, and its game."""
    game = make_series({"seats": 3}, **when).games.get()
    players = reserve(game, 3)
    time.reach(game.starts_at)
    for seat, player in enumerate(players, 1):
        sit(game.tables.get(), player, seat)
    return game, game.tables.get(), players


def wait_at(table, count):
    players = [make_player(chips=1000) for _ in range(count)]
    for player in players:
        waitlist.join(table_id=table.pk, player_id=player.pk)
    return players


def test_a_reminder_comes_once_by_mail_too_and_in_the_players_time(time, settings):
    settings.EMAIL_URL = "memorymail://"
    game = make_series().games.get()
    (player,) = reserve(game, 1, email="a@example.com", email_confirmed=True, time_zone="America/Los_Angeles")
    time.reach(game.starts_at, minutes=-31)
    assert told(player) == []
    time.reach(game.starts_at, minutes=-30)
    time.reach(game.starts_at, minutes=-1)
    send_mail()
    assert told(player) == [mail.outbox.pop().body.strip()] == ["Night Game starts soon: Tuesday 4 March at 16:00."]
    assert not Table.objects.exists()


def test_the_table_opens_once_and_holds_its_seats_for_the_grace_period(time):
    game = make_series({"ante": 5}).games.get()
    early, *_ = reserve(game, 3)
    time.reach(game.starts_at)
    table = Table.objects.get()
    assert (table.name, table.ante, told(early)) == (
        "Night Game",
        5,
        ["Your seat at Night Game is ready. It is held for 10 minutes."],
    )
    sit(table, early, 1)
    time.reach(game.starts_at, minutes=9)
    with pytest.raises(Refused, match="Seat 2 is reserved"):
        sit(table, make_player(chips=400), 2)
    sit(table, make_player(chips=400), 4)
    time.reach(game.starts_at, minutes=10)
    sit(table, make_player(chips=400), 2)


def test_too_few_call_it_off_and_a_barred_player_does_not_count(time):
    game = make_series().games.get()
    player, _, barred = reserve(game, 3)
    Player.objects.filter(pk=barred.pk).update(status="barred")
    time.reach(game.starts_at)
    assert told(player) == [
        "Night Game on Tuesday 4 March at 19:00 is called off. Only 2 of the 3 players needed signed up."
    ]
    assert (told(barred), Table.objects.count()) == ([], 0)


@pytest.mark.parametrize(("minutes", "status"), [(29, "running"), (31, "called_off"), (5000, "called_off")])
def test_a_start_missed_in_an_outage(time, minutes, status):
    game = make_series().games.get()
    player, *_ = reserve(game, 3)
    time.reach(game.starts_at, minutes=minutes)
    assert fresh(game).status == status
    assert len(told(player)) == 1
    assert [spot.hold_ends - time.now for spot in player.waitlist_spots.all()] == [timedelta(minutes=10)] * (
        minutes < 30
    )


def test_closing_time_returns_every_stack(time):
    game, table, players = running(time)
    time.reach(game.closes_at, seconds=-1)
    assert fresh(table).status == "open"
    time.reach(game.closes_at)
    assert (fresh(table).status, fresh(game).status) == ("closing", "done")
    call_dealer(table.pk)
    assert (fresh(table).status, [wallet_balance(player.pk) for player in players]) == ("closed", [1000] * 3)


def test_a_frozen_table_closes_once_it_is_thawed(time):
    game, table, _ = running(time)
    freeze_table(table_id=table.pk, reason="")
    time.reach(game.closes_at)
    assert fresh(table).status == "frozen"
    thaw_table(actor=SYSTEM, table_id=table.pk)
    assert (fresh(table).status, fresh(game).status) == ("closing", "done")


def test_a_long_list_opens_one_more_table_and_a_later_list_fills_it(time):
    game, table, _ = running(time, overflow_at=3)
    waiting = wait_at(table, 2)
    time.reach(time.now)
    assert game.tables.count() == 1
    waiting += wait_at(table, 2)
    time.reach(time.now)
    second = game.tables.exclude(pk=table.pk).get()
    assert (second.name, [spot.player for spot in second.waitlist_spots.held()]) == ("Night Game 2", waiting[:3])
    assert [spot.player for spot in table.waitlist_spots.all()] == waiting[3:]

    waitlist.leave(table_id=second.pk, player_id=waiting[0].pk)
    wait_at(table, 2)
    time.reach(time.now)
    assert (game.tables.count(), waiting[3].waitlist_spots.get().table) == (2, second)
    time.reach(game.closes_at)
    assert not game.tables.filter(status="open").exists()


@pytest.mark.parametrize(("overflow_at", "minutes_left"), [(None, 60), (3, 10)])
def test_no_other_table_opens_unasked_or_just_before_closing(time, overflow_at, minutes_left):
    game, table, _ = running(time, overflow_at=overflow_at)
    wait_at(table, 4)
    time.reach(game.closes_at, minutes=-minutes_left)
    assert game.tables.count() == 1


def test_one_bad_game_stops_no_other_and_is_tried_again(time, caplog):
    bad, good = (make_series({"name": name}, min_players=0).games.get() for name in ("Bad", "Good"))
    Series.objects.filter(pk=bad.series_id).update(setup=bad.series.setup | {"seats": 99})
    time.reach(good.starts_at)
    assert (fresh(bad).status, fresh(good).status) == ("planned", "running")
    assert caplog.text.count(f"Scheduled game {bad.pk} failed") == 1
    time.reach(good.starts_at, minutes=31)
    assert fresh(bad).status == "called_off"


def test_a_series_rolls_on_and_history_costs_the_idle_clock_nothing(time, django_assert_num_queries):
    published = make_series(weekdays=[1, 4])
    for _ in range(10):
        time.reach(time.now, weeks=1)
    assert [published.games.filter(status=status).count() for status in ("called_off", "planned")] == [20, 16]
    with django_assert_num_queries(1):
        assert "schedule" not in with_work()
    assert not has_work(time.now)
    assert has_work(time.now + timedelta(days=1))


@pytest.fixture
def weekly():
    structure = tournaments.save_structure(actor=SYSTEM, name="Test", levels=[[10, 10, 600], [20, 20, 600]])
    return make_series({"structure": structure, "buy_in": 100}, "tournament", weekdays=[4])


def enter(tournament):
    player = make_player(chips=100)
    entering.register(tournament_id=tournament.pk, player_id=player.pk, key="k")
    return player


def test_each_tournament_is_created_a_week_ahead_and_its_entrants_reminded(time, weekly):
    time.reach(time.now)
    first, second, *_ = games_of(weekly)
    assert (Tournament.objects.get().starts_at, second.tournament) == (first.starts_at, None)
    player = enter(first.tournament)
    time.reach(first.starts_at, minutes=-20)
    assert told(player) == ["Night Game starts soon: Friday 7 March at 19:00."]
    assert Tournament.objects.count() == 2
    assert not has_work(time.now)


def test_a_tournament_of_a_series_that_is_reached_late_is_called_off(time, weekly):
    time.reach(time.now)
    game = games_of(weekly)[0]
    players = [enter(game.tournament) for _ in range(3)]
    time.reach(game.starts_at, hours=13)
    director.direct(game.tournament_id, Tick(time.now.timestamp()))
    director.pay_due()
    time.reach(time.now, minutes=1)
    assert (fresh(game).status, fresh(game).why_off) == ("called_off", "The room could not start it on time.")
    assert [wallet_balance(player.pk) for player in players] == [100] * 3
    assert "Night Game on Friday 7 March at 19:00 is canceled. The room could not start it on time." in told(players[0])


def test_a_field_is_reminded_in_each_players_time_and_not_one_by_one(time):
    def reminding(count):
        tournament = make_tournament(name="Big", starts_at=time.now + timedelta(minutes=10), max_entries=50)
        fields = [register_players(tournament, count, time_zone=zone) for zone in ("", "Asia/Tokyo")]
        with statements() as sent:
            remind(tournament.pk, time.now)
        return len(sent), [{text for player in field for text in told(player) if "soon" in text} for field in fields]

    (few, _), (many, (at_home, away)) = reminding(1), reminding(4)
    assert few == many
    assert len(at_home) == len(away) == 1 and at_home != away


def test_a_series_changes_moves_and_cancels_its_tournament(time, weekly):
    time.reach(time.now)
    game = games_of(weekly)[0]
    player = enter(game.tournament)
    with pytest.raises(Invalid, match="once a player has registered"):
        change_series(weekly, {"buy_in": 200})
    change_series(weekly, {"guarantee": 900}, starts=at(20))
    assert (fresh(game).tournament.guarantee, fresh(game).tournament.starts_at.hour) == (900, 1)
    dates.move(game_id=game.pk, day=date(2031, 3, 6), starts=at(12), actor=SYSTEM)
    assert fresh(game).tournament.starts_at.day == 6
    with pytest.raises(NeedsConsent):
        change_series(weekly, first_date=date(2031, 3, 10))
    dates.skip(game_id=game.pk, actor=SYSTEM)
    director.pay_due()
    assert (fresh(game).tournament.status, wallet_balance(player.pk)) == ("cancelled", 100)
    dates.restore(game_id=game.pk, actor=SYSTEM)
    time.reach(time.now)
    assert fresh(game).tournament.status == "registering"


def test_a_restored_tournament_starts_with_its_books_in_order(time, weekly):
    time.reach(time.now)
    game = games_of(weekly)[0]
    refunded = enter(game.tournament)
    dates.skip(game_id=game.pk, actor=SYSTEM)
    dates.restore(game_id=game.pk, actor=SYSTEM)
    for _ in range(3):
        enter(game.tournament)
    time.reach(game.starts_at)
    tick = Tick(time.now.timestamp())
    assert game.tournament_id in director.due_ids(tick)
    director.direct(game.tournament_id, tick)
    director.pay_due()
    tournament = fresh(game).tournament
    assert (tournament.status, tournament.entry_count, wallet_balance(refunded.pk)) == ("running", 3, 100)
    assert list(audit.problems()) == []


def test_a_tournament_that_has_started_early_is_out_of_the_series_hands(time, weekly):
    time.reach(time.now)
    game = games_of(weekly)[0]
    Tournament.objects.update(status="running")
    with pytest.raises(Refused, match="already started"):
        dates.skip(game_id=game.pk, actor=SYSTEM)
    series.end(series_id=weekly.pk, actor=SYSTEM)
    time.reach(game.starts_at)
    assert (Tournament.objects.get().status, fresh(game).status, fresh(game).due_at) == ("running", "done", None)
