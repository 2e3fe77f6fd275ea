"""What pages ask of the database. A query that the ORM builds each time costs several that are prepared."""

from unittest.mock import patch

import pytest
from django.db import connection, transaction
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from casino.room.models import Room, room_read_once
from tests.support.factories import make_player, make_staff, make_table, seat_players
from tests.support.pages import browser_of

PAGES = {  # for a manager: queries in all, and those that are built each time
    "account": (10, 0),
    "search": (11, 0),
    "lobby": (27, 2),
    "notices": (12, 0),
    "hands": (11, 1),
    "tournaments": (18, 0),
    "receipts": (14, 0),
    "cashier": (20, 0),
    "players": (14, 0),
    "log": (12, 0),
}


def asked(browser, address):
    assert browser.get(address).status_code == 200
    built = patch.object(SQLCompiler, "as_sql", autospec=True, side_effect=SQLCompiler.as_sql)
    with CaptureQueriesContext(connection) as queries, built as as_sql:
        browser.get(address)
    return len(queries), as_sql.call_count


def test_what_a_managers_pages_ask(db):
    Room.change(hides_first_steps=True)
    seat_players(make_table(), [200, 200])
    manager = browser_of(make_staff())
    assert {name: asked(manager, reverse(name)) for name in PAGES} == PAGES


def test_what_a_players_pages_ask(db):
    player, table = browser_of(make_player()), make_table()
    assert [asked(player, each) for each in (reverse("account"), reverse("table", args=[table.pk]))] == [(8, 0), (9, 0)]


@pytest.mark.django_db
def test_a_page_reads_the_room_once_except_in_a_transaction():
    Room.change(name="Before")
    with room_read_once():
        assert Room.current().name == "Before"
        Room.change(name="After")
        assert Room.current().name == "Before"
        with transaction.atomic():
            assert Room.current().name == "After"
    assert Room.current().name == "After"
