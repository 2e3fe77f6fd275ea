"""What games tell the room's group chats, and push to their players."""

from datetime import time, timedelta

import pytest

from casino.clock.tick import Tick
from casino.players.actors import SYSTEM
from tables.schedule.services import dates
from tables.schedule.services.series import end
from tables.tournaments.directing import director
from tables.tournaments.directing.notices import in_words
from tables.tournaments.services import managing
from tests.support.factories import make_staff, make_tournament, register_players
from tests.support.pushes import make_group_chat, posted, pushed, subscribed
from tests.support.schedules import change_series, fresh, games_of, make_series, reserve, run_schedule_at, told
from tests.tables.tournaments.conftest import event  # noqa: F401

pytestmark = pytest.mark.django_db
SOON = timedelta(minutes=30)


def test_a_cash_game_from_its_publishing_to_its_seats():
    chat = make_group_chat()
    series = make_series({"seats": 6, "ante": 5, "min_buy_in": 100, "max_buy_in": 2000}, weekdays=[*range(7)])
    game = series.games.earliest("starts_at")
    when = f"{in_words(game.starts_at, series.zone)} UTC"
    ann, _ = reserve(game, 2)
    subscribed(ann)
    run_schedule_at(game.starts_at - SOON)
    published, soon = posted(chat)
    assert published.startswith(f"New game: Night Game. Every day, from {when}. ")
    assert published.endswith(", ante 5, buy-in 100 to 2,000.")
    assert soon == f"Night Game starts soon: {when}. 4 seats left. It needs 1 more to go ahead."
    reserve(game, 1)
    run_schedule_at(game.starts_at)
    assert pushed(ann) == told(ann) and len(pushed(ann)) == 2 and "Your seat" in pushed(ann)[1]


def test_a_series_of_tournaments_is_announced_once_and_each_date_when_it_is_near():
    setup = {"structure_id": make_tournament().structure_id, "buy_in": 100, "fee": 10, "max_entries": 9}
    chat = make_group_chat()
    game = make_series(setup, "tournament").games.get()
    run_schedule_at(game.starts_at - 2 * SOON)
    game.refresh_from_db()
    [ann] = register_players(game.tournament, 1)
    subscribed(ann)
    run_schedule_at(game.starts_at - SOON)
    published, soon = posted(chat)
    assert published.startswith("New tournament: Night Game. ") and published.endswith(", buy-in 100 + 10.")
    assert soon.endswith("UTC. 8 seats left.") and "starts soon" in pushed(ann)[0]


def test_a_tournament_that_staff_create_is_announced():
    structure, chat = make_tournament().structure, make_group_chat()
    managing.create(actor=make_staff(), name="Quick", structure=structure, max_entries=3, buy_in=0, fee=0)
    [published] = posted(chat)
    assert published.startswith("New tournament: Quick. It starts when it is full. ") and "freeroll" in published


def test_results_name_those_who_won_and_go_only_where_they_are_wanted(event):  # noqa: F811
    wants, does_not = make_group_chat(), make_group_chat(news=["published", "soon"])
    played = event(3)
    ann, bob, cat = played.players
    subscribed(bob)
    played.start()
    played.knock_out(ann, bob)
    played.knock_out(ann, cat)
    [results] = posted(wants)
    assert results.splitlines()[1].startswith(f"1. {ann.username} wins ") and bob.username not in results
    assert not posted(does_not) and "has started" in pushed(bob)[0]


def when(game):
    return f"{in_words(fresh(game).starts_at, game.series.zone)} UTC"


def weekly(kind):
    """Its first date is tomorrow, and if that is a tournament, it has been created."""
    setup = {"structure_id": make_tournament().structure_id} if kind == "tournament" else {}
    series = make_series(setup, kind, weekdays=[*range(7)])
    run_schedule_at(games_of(series)[0].starts_at - 2 * SOON)
    assert bool(games_of(series)[0].tournament) == (kind == "tournament")
    return series, games_of(series)[0]


@pytest.mark.parametrize("kind", ["cash", "tournament"])
def test_a_date_that_is_moved_skipped_or_restored_is_posted_once_each(kind):
    _, game = weekly(kind)
    chat, other, was = make_group_chat(), make_group_chat(news=["soon", "results"]), when(game)
    for change, more in [(dates.move, {"day": game.day, "starts": time(20)}), (dates.skip, {}), (dates.restore, {})]:
        for _ in range(2):
            change(game_id=game.pk, actor=SYSTEM, **more)
    assert posted(chat) == [
        f"Night Game on {was} has moved to {when(game)}.",
        f"Night Game on {when(game)} is called off.",
        f"Night Game on {when(game)} is back on.",
    ]
    assert not posted(other)


@pytest.mark.parametrize("kind", ["cash", "tournament"])
def test_a_change_to_a_whole_series_is_one_post(kind):
    series, game = weekly(kind)
    chat = make_group_chat()
    change_series(series, {"seats": 5})
    change_series(series, starts=time(20))
    change_series(series, {"name": "Late Game"})
    end(series_id=series.pk, actor=SYSTEM)
    later, renamed, ended = posted(chat)
    assert later.startswith(f"Night Game has changed. Now: Every day, from {when(game)}. ")
    assert renamed == later.replace("has changed. Now:", "is now called Late Game.")
    assert ended == "Late Game is off the schedule. Its dates to come are called off."


def test_a_series_on_a_new_weekday_links_to_a_game_that_is_on():
    series, game = weekly("cash")
    chat = make_group_chat()
    change_series(series, weekdays=[games_of(series)[1].date.weekday()])
    assert fresh(game).is_off and chat.posts.get().link == games_of(series)[1].get_absolute_url()


@pytest.mark.parametrize("kind", ["cash", "tournament"])
def test_a_game_that_is_short_at_its_start_is_called_off_where_it_was_said_to_be_near(kind):
    _, game = weekly(kind)
    near, other = make_group_chat(news=["soon"]), make_group_chat(news=["published"])
    run_schedule_at(game.starts_at - SOON)
    run_schedule_at(game.starts_at)
    if game.tournament:
        director.direct(game.tournament.pk, Tick(game.starts_at.timestamp()))
    assert posted(near)[1].startswith(f"Night Game on {when(game)} is called off. ") and not posted(other)


def test_a_tournament_that_is_moved_or_canceled_on_its_own_page():
    _, game = weekly("tournament")
    chat, was, order = make_group_chat(), when(game), {"actor": make_staff(), "tournament_id": game.tournament.pk}
    dates.change_tournament(**order, starts_at=game.starts_at + timedelta(hours=1))
    dates.change_tournament(**order, max_entries=50)
    for _ in range(2):
        managing.cancel(**order, why="A private reason.")
    moved, canceled = posted(chat)
    assert moved.startswith(f"Night Game on {was} has changed. Now: {when(game)}. ")
    assert canceled == f"Night Game on {when(game)} is called off."
