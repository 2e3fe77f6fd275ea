import httpx
import pytest
from django.urls import reverse
from websockets.exceptions import ConnectionClosed

from casino.players.actors import SYSTEM
from tables.tournaments.models import Tournament
from tables.tournaments.services import managing
from tests.support.factories import make_tournament, register_players
from tests.support.page_client import PageClient
from tests.support.schedules import fresh

LEVELS = [[10, 20, 600, 0], [20, 40, 300, 60], [50, 100, 120, 0], [90, 180, 100, 60]]


@pytest.mark.parametrize(
    ("clock", "next_break"),
    [
        ({"level": 1, "running_since": 1000}, (2, 1350)),
        ({"level": 2, "running_since": 1000}, (2, 1050)),
        ({"level": 2, "on_break": True, "running_since": 1000}, (4, 1270)),
        ({"level": 3}, (4, None)),
        ({"level": 4, "on_break": True}, None),
    ],
)
def test_the_next_break(clock, next_break):
    assert Tournament(rows=LEVELS, seconds_left=50, **clock).next_break == next_break


def test_the_link_shows_a_live_clock_with_no_sign_in_until_it_is_revoked(room):
    tournament = make_tournament(name="Night Cup", max_entries=9)
    order = {"actor": SYSTEM, "tournament_id": tournament.pk}
    managing.share_clock(**order, wanted=True)
    link = reverse("shared_clock", args=[fresh(tournament).clock_token])
    screen = PageClient(room.url, None, link).until_shown("Night Cup")
    register_players(tournament, 2)
    screen.until_shown("2<span> of </span>9")
    managing.share_clock(**order, wanted=False)
    with pytest.raises(ConnectionClosed):
        screen.until(lambda: False)
    assert httpx.get(room.url + link, trust_env=False).status_code == 404


@pytest.mark.django_db
def test_becoming_private_revokes_the_link_and_a_new_one_outlasts_other_changes(client):
    tournament = make_tournament()
    order = {"actor": SYSTEM, "tournament_id": tournament.pk}

    def status_after(**change):
        managing.share_clock(**order, wanted=True)
        link = reverse("shared_clock", args=[fresh(tournament).clock_token])
        managing.change(**order, **change)
        return client.get(link).status_code

    assert [status_after(name="Open"), status_after(private=True), status_after(name="Shut")] == [200, 404, 200]
