"""What a button says when its page is out of date. tests/form_walk tries every button, and reads no words."""

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from casino.backoffice.floor.drain import drain_room
from casino.players.actors import SYSTEM
from tables import services
from tables.models import Table
from tests.support.factories import make_staff, make_table
from tests.support.forms import Tab
from tests.tables.tournaments.event import Event

pytestmark = pytest.mark.django_db


@pytest.fixture
def staff_client(client):
    client.force_login(make_staff())
    return client


def press(client, route, *arguments, **inputs):
    client.cookies.pop("messages", None)
    response = client.post(reverse(route, args=arguments), inputs)
    [message] = get_messages(response.wsgi_request)
    return f"{message.level_tag}: {message}"


def window(order=None):
    table = make_table(name="Window")
    if order:
        order(table_id=table.pk, actor=SYSTEM)
    return table


def pause_and_freeze(table_id, actor):
    services.pause_table(table_id=table_id, actor=actor)
    services.freeze_table(table_id=table_id, reason="A check failed.")


def pause_and_drain(table_id, actor):
    services.pause_table(table_id=table_id, actor=actor)
    drain_room(actor=make_staff())


@pytest.mark.parametrize(
    ("meanwhile", "action", "said"),
    [
        (services.close_table, "resume", "error: This table is closed."),
        (services.close_table, "pause", "error: This table is closed."),
        (services.close_table, "close", "info: Window has already been closed."),
        (services.close_table, "reopen", "success: Window is open."),
        (services.pause_table, "reopen", "error: This table is paused, not closed. Resume it to deal again."),
        (services.pause_table, "pause", "info: Window is already paused."),
        (services.pause_table, "resume", "success: Window has resumed."),
        (pause_and_freeze, "resume", "error: This table is frozen."),
        (pause_and_drain, "resume", "error: The room has stopped for maintenance. Try again once it is back."),
        (None, "resume", "info: Window is not paused."),
        (None, "reopen", "info: Window is already open."),
    ],
)
def test_the_floors_orders(staff_client, meanwhile, action, said):
    assert press(staff_client, "table_action", window(meanwhile).pk, action) == said


def test_a_table_whose_name_was_taken_reopens_only_under_another(staff_client):
    old, new = window(services.close_table), window()
    said = press(staff_client, "table_action", old.pk, "reopen")
    assert said.startswith("error: A table named Window is already open. Rename this one")
    assert list(Table.objects.filter(status=Table.Status.OPEN)) == [new]
    Tab(staff_client, reverse("edit_table", args=[old.pk]), "name").save(name="Door")
    assert press(staff_client, "table_action", old.pk, "reopen") == "success: Door is open."


@pytest.mark.parametrize(
    ("route", "editing"),
    [
        ("open_table", False),
        ("edit_table", True),
        ("admin:tables_table_add", False),
        ("admin:tables_table_change", True),
    ],
)
def test_no_form_makes_a_twin_table(staff_client, route, editing):
    window()
    url = reverse(route, args=[make_table().pk] if editing else [])
    response = Tab(staff_client, url, "name").save(name="Window")
    assert "A table named Window is already open." in (response.text or staff_client.get(url).text)
    assert Table.objects.filter(name="Window").count() == 1


def test_twins_that_the_schedule_opened_can_still_be_edited(staff_client):
    window()
    assert Tab(staff_client, reverse("edit_table", args=[window().pk]), "ante").save(turn_seconds=25).status_code == 302


def test_saving_a_table_as_it_was(staff_client):
    response = Tab(staff_client, reverse("edit_table", args=[window().pk]), "ante").save()
    assert [str(each) for each in get_messages(response.wsgi_request)] == ["Nothing was changed."]


@pytest.fixture
def finished(monkeypatch):
    event = Event(monkeypatch, 3).start()
    return event.knock_out(*event.players)


def test_resuming_a_finished_tournament(staff_client, finished):
    page = staff_client.post(reverse("tournament_controls", args=[finished.id]), {"action": "resume"}).text
    assert "This tournament has finished." in page and "has resumed" not in page


def test_unregistering_from_a_finished_tournament(client, finished):
    client.force_login(loser := finished.players[1])
    assert press(client, "tournament_action", finished.id, "unregister") == "error: This tournament has finished."
    assert finished.wallets(loser) == [0]
