import pytest
from django.core.management import call_command

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.configuration.services import change_room
from casino.core.errors import NotAllowed
from casino.membership.administration import set_role
from casino.players.models import Player
from tests.support.factories import make_staff

pytestmark = pytest.mark.django_db


def test_a_role_is_granted_and_removed_at_once(staff_client, client):
    ace = make_staff("", "Ace")
    client.force_login(ace)
    for role, status in [("auditor", 200), ("", 403)]:
        staff_client.post("/staff/", {"username": "ace", "role": role})
        assert client.get("/log/").status_code == status
    assert [entry.after["role"] for entry in LogEntry.objects.order_by("pk")] == ["auditor", ""]
    assert "Nobody has that username" in staff_client.post("/staff/", {"username": "who", "role": "floor"}).text


def test_the_last_active_manager_stays(staff_client, staff):
    make_staff(status="suspended")
    step_down = {"username": staff.username, "role": "floor"}
    assert "needs a manager" in staff_client.post("/staff/", step_down).text
    call_command("createsuperuser", username="second", interactive=False)
    entry = LogEntry.objects.get()
    assert (entry.action, entry.actor, entry.player.username) == (Action.PLAYER_ROLE_GRANTED, None, "second")
    assert staff_client.post("/staff/", step_down).url == "/"
    assert Player.objects.get(role="manager", status="active").username == "second"


def test_the_services_check_the_role_too():
    floor = make_staff("floor")
    with pytest.raises(NotAllowed):
        set_role(player_id=floor.pk, role="manager", actor=floor)
    with pytest.raises(NotAllowed):
        change_room(actor=floor, two_person=False)
