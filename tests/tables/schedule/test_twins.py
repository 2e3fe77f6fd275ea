"""No page makes two games of one name that start together."""

from datetime import date

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from casino.players.actors import SYSTEM
from tables.schedule.services import dates
from tables.tournaments.models import Structure, Tournament
from tests.support.factories import make_tournament
from tests.support.forms import Tab
from tests.support.schedules import fresh, games_of, make_series

pytestmark = pytest.mark.usefixtures("time")

FRIDAY = 4


@pytest.fixture
def cups(time):
    """Only the first has its tournament yet."""
    published = make_series({"name": "Cup", "structure": Structure.objects.first()}, "tournament", weekdays=[FRIDAY])
    time.reach(time.now)
    return games_of(published)


def test_a_skipped_date_is_not_restored_beside_its_replacement(planner):
    game = games_of(make_series(weekdays=[FRIDAY]))[0]
    dates.skip(game_id=game.pk, actor=SYSTEM)
    make_series(first_date=game.day)
    [said] = get_messages(planner.post(reverse("restore_game", args=[game.pk])).wsgi_request)
    assert str(said) == "Night Game on Friday 7 March at 19:00 is already on the schedule."
    assert fresh(game).status == "skipped"


def test_a_date_is_not_moved_beside_another_of_its_name(planner):
    make_series(weekdays=[FRIDAY])
    game = make_series().games.get()
    tab = Tab(planner, reverse("move_game", args=[game.pk]), "day")
    assert "Friday 14 March at 19:00 is already on the schedule" in tab.save(day=date(2031, 3, 14)).text
    assert fresh(game).starts_at == game.starts_at
    assert tab.save(starts="20:00").status_code == 302


@pytest.mark.parametrize("week", [0, 3])
def test_a_tournament_is_not_created_beside_a_date_of_a_series(planner, cups, week):
    tab = Tab(planner, reverse("new_tournament"), "name")
    assert "already on the schedule" in tab.save(name="cup", day=cups[week].day, starts_at="19:00", buy_in=100).text
    assert Tournament.objects.count() == 1


def test_nor_renamed_to_match_it(planner, cups):
    other = make_tournament(name="Plate", starts_at=cups[3].starts_at)
    tab = Tab(planner, reverse("edit_tournament", args=[other.pk]), "name")
    assert "already on the schedule" in tab.save(name="Cup").text
    assert fresh(other).name == "Plate"


def test_twins_that_there_already_are_can_be_edited(planner, cups):
    twin = make_tournament(name="Cup", starts_at=cups[0].starts_at)
    assert Tab(planner, reverse("edit_tournament", args=[twin.pk]), "name").save(guarantee=500).status_code == 302
