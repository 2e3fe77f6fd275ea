"""What games tell the room's group chats, and push to their players."""

from datetime import timedelta

import pytest

from tables.tournaments.directing.notices import in_words
from tables.tournaments.services import managing
from tests.support.factories import make_staff, make_tournament, register_players
from tests.support.pushes import make_group_chat, posted, pushed, subscribed
from tests.support.schedules import make_series, reserve, run_schedule_at, told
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
