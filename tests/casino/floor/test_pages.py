import time

import pytest

from gameplay import store
from gameplay.deadlines import Sweep
from gameplay.services import call_dealer
from tables.models import Table
from tables.services import freeze_table
from tests.factories import make_player, make_table, seat_players

pytestmark = pytest.mark.django_db

NEW = "/floor/tables/new/"


def submit(desk, path, **typed):
    """Sends the form back as it was shown, but for what is typed."""
    shown = {field.name: "" if field.value() is None else field.value() for field in desk.get(path).context["form"]}
    return desk.post(path, shown | typed, follow=True)


def act(desk, table, action):
    response = desk.post(f"/floor/tables/{table.pk}/{action}/", follow=True)
    table.refresh_from_db()
    return response


def test_a_name_is_enough_to_open_a_table_once(desk):
    assert "Gardena is open" in submit(desk, NEW, name="Gardena").text
    assert "already open" in submit(desk, NEW, name="Gardena").text
    table = Table.objects.get()
    assert (table.ante, table.min_bet, table.max_buy_in, table.rake_basis_points) == (10, 10, 2000, 0)


def test_every_setting_is_saved_and_survives_an_edit(desk):
    numbers = {"seats": 8, "ante": 25, "min_bet": 50, "min_buy_in": 1000, "max_buy_in": 25000, "rake_cap": 75}
    numbers |= {"turn_seconds": 15, "time_bank_seconds": 0, "pause_seconds": 4}
    typed = {name: f"{number:,}" for name, number in numbers.items()}
    submit(desk, NEW, name="Gardena", game="declare", rake_basis_points="2.55%", **typed)
    assert "is saved" in submit(desk, f"/floor/tables/{Table.objects.get().pk}/").text
    assert Table.objects.filter(game="declare", rake_basis_points=255, **numbers).exists()


def test_a_minimum_bet_of_one_ante_follows_the_ante(desk):
    submit(desk, f"/floor/tables/{make_table().pk}/", ante="20")
    assert Table.objects.get().min_bet == 20


@pytest.mark.parametrize(
    ("field", "typed", "complaint"),
    [
        ("seats", {"seats": "9"}, "equal to 8"),
        ("ante", {"ante": "1.000"}, "whole number"),
        ("max_buy_in", {"max_buy_in": "9" * 15}, "less than or equal"),
        ("max_buy_in", {"max_buy_in": "300"}, "below the minimum"),
        ("rake_cap", {"rake_basis_points": "5", "rake_cap": ""}, "needs a cap"),
        ("rake_basis_points", {"rake_basis_points": "25", "rake_cap": "10"}, "at most 20%"),
        ("game", {"game": "holdem"}, "valid choice"),
    ],
)
def test_a_bad_setting_is_named(desk, field, typed, complaint):
    response = submit(desk, NEW, name="Gardena", **typed)
    assert list(response.context["form"].errors) == [field]
    assert complaint in response.text
    assert not Table.objects.exists()


def test_an_occupied_seat_cannot_be_removed(desk):
    table = make_table()
    seat_players(table, [100] * 4)
    assert "Seat 4 is taken" in submit(desk, f"/floor/tables/{table.pk}/", seats="3").text


def test_close_and_reopen(desk):
    table = make_table()
    assert "Reopen" in act(desk, table, "close").text
    assert table.status == "closed"
    act(desk, table, "reopen")
    assert table.status == "open"
    assert act(desk, table, "explode").status_code == 404


def test_a_frozen_table_comes_first_and_alerts_only_staff(desk, client):
    make_table(name="Alameda")
    table = make_table(name="Zenith")
    freeze_table(table_id=table.pk, reason="The pot is short.")
    floor = desk.get("/floor/")
    assert floor.context["page"][0] == table
    assert "The pot is short." in floor.text
    for path in ("/", "/wallet/", "/cashier/", "/accounts/"):
        assert "1 table is frozen" in desk.get(path).text
    client.force_login(make_player())
    assert "frozen" not in client.get("/").text
    assert "Resume it or void" in act(desk, table, "close").text
    assert "is frozen" not in act(desk, table, "resume").text
    assert table.status == "open"


def test_only_a_frozen_hand_is_voided(desk):
    table = make_table(pause_seconds=0)
    seat_players(table, [100] * 3)
    call_dealer(table.pk)
    call_dealer(table.pk, lambda dealer: dealer.run_clock(Sweep(time.time() + 1)))
    assert "not frozen any more" in act(desk, table, "void").text
    assert store.load(table.pk).hand
    freeze_table(table_id=table.pk, reason="The pot is short.")
    act(desk, table, "void")
    assert (table.status, store.load(table.pk).hand) == ("open", None)
