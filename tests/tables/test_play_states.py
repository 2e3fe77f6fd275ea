import pytest
from django.urls import reverse

from tables.models import Drain, Table
from tables.tournaments.models import Tournament

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("stored", "drained", "state", "dealer_paused"),
    [
        ({}, False, "open", False),
        ({}, True, "drained", True),
        ({"kind": "tournament"}, True, "drained", False),
        ({"paused": True}, False, "paused", True),
        ({"paused": True}, True, "paused", True),
        ({"status": "closing"}, True, "closing", True),
        ({"status": "closed"}, False, "closed", False),
        ({"status": "frozen", "paused": True}, False, "frozen", True),
    ],
)
def test_a_tables_state(stored, drained, state, dealer_paused):
    if drained:
        Drain.objects.create()
    table = Table(**stored)
    assert (table.play_state, table.dealer_paused) == (state, dealer_paused)


@pytest.mark.parametrize(
    ("stored", "state", "can_resume"),
    [
        ({}, "registering", False),
        ({"status": "running"}, "late registration", False),
        ({"status": "running", "entry_count": 200}, "running", False),
        ({"status": "running", "final_prizes": []}, "running", False),
        ({"status": "paused"}, "paused", True),
        ({"status": "paused", "stop_reason": "A chip is missing."}, "stopped", True),
        ({"status": "finished", "stop_reason": "A payout failed."}, "finished", True),
        ({"status": "cancelled"}, "canceled", False),
    ],
)
def test_a_tournaments_state(stored, state, can_resume):
    tournament = Tournament(**stored)
    assert (tournament.play_state, tournament.can_resume) == (state, can_resume)


def test_a_table_links_to_where_its_pages_are_served():
    table = Table(pk=7)
    assert (table.get_absolute_url(), table.floor_url) == (reverse("table", args=[7]), reverse("floor_table", args=[7]))
