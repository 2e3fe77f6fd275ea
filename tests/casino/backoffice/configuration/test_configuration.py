"""The room's settings and the admin."""

import pytest
from django.contrib.admin.models import LogEntry as AdminLogEntry
from django.forms import model_to_dict

from casino.auditlog.actions import Action
from casino.auditlog.models import LogEntry
from casino.backoffice.configuration import admin
from casino.backoffice.configuration.forms import RoomForm
from casino.backoffice.configuration.services import change_room
from casino.core.errors import Invalid
from casino.room.models import Room, TwoPersonChange
from tables.models import Table
from tests.support.factories import make_player, make_table, seat_players
from tests.support.forms import Tab
from tests.support.queries import statements

pytestmark = pytest.mark.django_db

SETTINGS_PAGES = ["/settings/", "/admin/room/room/1/change/"]


def room_form(**changes):
    return model_to_dict(Room(), RoomForm.Meta.fields) | changes


@pytest.mark.parametrize("path", SETTINGS_PAGES)
def test_settings_are_saved_and_logged_once(staff_client, path):
    for _ in range(2):
        assert staff_client.post(path, room_form(currency="eur", chip_value="0.25", two_person="")).status_code == 302
    entry = LogEntry.objects.get()
    assert entry.before == {"currency": "USD", "chip_value": "1.00", "two_person": True}
    assert entry.after == {"currency": "EUR", "chip_value": "0.25", "two_person": False}
    assert str(Room.current().money(10)) == "2.50"
    assert "two-person rules off" in staff_client.get("/log/").text
    assert not AdminLogEntry.objects.exists()


@pytest.mark.parametrize(
    "bad",
    [
        *({"chip_value": each} for each in ("0", "1,000,5,0", "0.001", "NaN", "1e30")),
        {"currency": "$"},
        {"time_zone": "Mars/Olympus"},
        {"day_ends_hour": 24},
        {"approval_threshold": "9" * 15},
        {"limit_wait_hours": 0},
    ],
)
def test_a_bad_setting_is_named(staff_client, bad):
    assert list(staff_client.post("/settings/", room_form(**bad)).context["form"].errors) == list(bad)


@pytest.mark.parametrize("path", SETTINGS_PAGES)
def test_the_chip_value_is_fixed_once_the_books_have_entries(staff_client, staff, path):
    make_player(chips=1)
    staff_client.post(path, room_form(name="Club", chip_value="5"))
    assert (Room.current().name, Room.current().chip_value) == ("Club", 1)
    with pytest.raises(Invalid, match="fixed"):
        change_room(actor=staff, chip_value=5)


def test_the_admin_knows_only_configuration():
    assert {model._meta.app_label for model in admin.site._registry}.isdisjoint({"ledger", "gameplay", "players"})
    assert all(isinstance(each, admin.ServiceAdmin) for each in admin.site._registry.values())


def test_the_admin_changes_a_table_through_the_service_and_never_reads_its_cards(staff_client):
    table = make_table()
    seat_players(table, [100] * 4)
    version, path = Table.objects.get().version, f"/admin/tables/table/{table.pk}/change/"
    form = model_to_dict(table, admin.TableAdmin.fields)
    with statements() as queries:
        assert "Seat 4 is taken" in staff_client.post(path, form | {"seats": 3}, follow=True).text
        staff_client.post(path, form | {"ante": 20}, follow=True)
        staff_client.get("/log/")
    assert not any('"state"' in sql for sql in queries)
    assert Table.objects.values_list("ante", "version").get() == (20, version + 1)
    assert LogEntry.objects.get(action=Action.TABLE_CHANGED).after == {"ante": 20}
    assert staff_client.get("/admin/tables/table/", {"state__startswith": "a"}).status_code == 400
    for way_round in (f"/admin/tables/table/{table.pk}/delete/", "/admin/login/", "/admin/password_change/"):
        assert staff_client.post(way_round).status_code == 404


def test_the_admin_opens_a_table_with_its_rake_account(staff_client):
    typed = {"rake_basis_points": "2.5", "rake_cap": "1,000"}
    assert 'type="number"' not in staff_client.get(SETTINGS_PAGES[1]).text  # which would show 1,000 as empty
    staff_client.post(
        "/admin/tables/table/add/", model_to_dict(Table(name="New", min_bet=10), admin.TableAdmin.fields) | typed
    )
    table = Table.objects.get()
    assert table.rake_account and (table.rake_basis_points, table.rake_cap) == (250, 1000)


def test_a_room_becomes_a_club_and_a_staffed_room_again(staff_client):
    def choose(kind):
        Tab(staff_client, "/settings/", "name").save(kind=kind)
        return LogEntry.objects.latest("pk").after

    assert choose("club") == {"kind": "club", "two_person": False}
    assert choose("staffed") == {"kind": "staffed", "two_person": True}
    assert list(TwoPersonChange.objects.order_by("pk").values_list("enabled", flat=True)) == [False, True]


def test_becoming_a_club_can_be_sent_twice(staff_client):
    Room.change(two_person=False)
    tab = Tab(staff_client, "/settings/", "name")
    assert [tab.save(kind="club").status_code for _ in range(2)] == [302, 302]
    assert LogEntry.objects.get().after == {"kind": "club"}


def test_a_club_cannot_have_the_two_person_rules(staff):
    assert not change_room(actor=staff, kind="club", two_person=True).two_person
    assert not change_room(actor=staff, name="Cellar").two_person
    assert change_room(actor=staff, kind="staffed").two_person
