import pytest

from casino.auditlog import log
from casino.auditlog.actions import Action
from casino.invitations.selectors import leads_to
from casino.players.models import Invitation
from tests.casino.cashier.cage import set_limit
from tests.support.factories import make_club, make_player, make_table
from tests.support.forms import Tab
from tests.support.pages import browser_of
from tests.support.schedules import make_series

pytestmark = pytest.mark.django_db

TITLE = "Your first night"


def test_a_clubs_steps_tick_themselves_off(settings):
    settings.BACKUPS_KEPT = 7
    client = browser_of(host := make_club())

    def done():
        return client.get("/").text.count("(done)")

    assert done() == 0
    game = make_series().games.get()
    assert done() == 1
    tab = Tab(client, "/", "leads_to")
    assert tab.save().url == tab.save().url
    link = Invitation.objects.get()
    assert (done(), link.max_uses, link.expires_at, leads_to(link)) == (2, None, None, game)
    assert link.needs_approval  # or whoever it was passed on to could draw everyone's credit
    set_limit(host, None, 500)
    assert done() == 3
    log.record(actor=host, action=Action.ROOM_BACKUP_DOWNLOADED)
    assert TITLE not in client.get("/").text


def test_a_staffed_rooms_steps_end_with_its_first_sale(staff_client):
    make_table()
    page = staff_client.get("/").text
    assert "One chip is worth <strong>US$1.00</strong>" in page and "Sell chips" in page
    assert "leads_to" not in page and "Set up backups" not in page
    make_player(chips=100)
    assert TITLE not in staff_client.get("/").text


def test_they_can_be_hidden_and_players_never_see_them(staff_client):
    assert TITLE in staff_client.get("/").text and TITLE not in browser_of(make_player()).get("/").text
    assert TITLE not in staff_client.post("/first-steps/hide/", follow=True).text
