"""One room's pages, as people in different countries read them."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import uuid4

import pytest

from casino.accounting.rollup.update import update_books
from casino.cashier.models import Shift
from casino.cashier.services import shifts
from casino.cashier.services.sales import sell_chips
from casino.ledger import gaming_days
from casino.ledger.models import ClosedDay, Entry, JournalPosition
from casino.room.models import Room
from tests.support.factories import make_player, make_table
from tests.support.pages import browser_of

pytestmark = pytest.mark.django_db

GERMAN, AMERICAN = {"Accept-Language": "de-DE,de;q=0.9"}, {"Accept-Language": "en-US"}


def text(page):
    return " ".join(page.text.split())


@pytest.fixture
def shift(staff):
    Room.change(currency="EUR", chip_value=Decimal("0.25"), two_person=False, locale="en_IE")
    return shifts.open_shift(actor=staff, opening_float=Decimal(1000), key="k")


def test_a_shift_report_has_a_column_of_chips_and_its_money_in_words(staff, staff_client, shift, player):
    sell_chips(player=player, amount=8200, tender="cash", key="sale", actor=staff)
    url, count = shift.get_absolute_url(), {"action": "count", "key": uuid4(), "round": 1}
    refused = staff_client.post(url, count | {"amount": "3,053.40"}, headers=GERMAN)
    assert "such as 1250 or 1.250,50" in refused.text
    page = text(staff_client.post(url, count | {"amount": "3.053,40"}, follow=True))
    assert "Drawer 3,40 € over" in page and "Cash&nbsp;2.050,00 €" in page and "3.050,00 €" in page
    assert re.findall(r'<span class="amount[^"]*"> ?(.*?) ?</span>', page.partition("<h2> Receipts")[2]) == ["+8.200"]


def test_a_notice_is_in_the_rooms_formats_whoever_caused_it(staff_client, shift, player):
    form = {"amount": "1.500", "tender": "cash", "key": uuid4(), "shown": '{"chip_value": "0.25", "currency": "EUR"}'}
    assert "1.500" in staff_client.post(f"/cashier/{player.pk}/?to=sell", form, headers=GERMAN, follow=True).text
    assert "1,500 chips" in player.notices.get().text


def test_a_reader_has_their_browsers_formats_until_they_choose():
    make_table(ante=1000, min_bet=1000, min_buy_in=20000, max_buy_in=40000)
    client = browser_of(ann := make_player(chips=2500))
    Room.change(locale="fr_FR")
    assert "ante 1 000" in text(client.get("/"))
    assert "ante 1.000" in text(client.get("/", headers=GERMAN))
    assert "ante 1.000" in text(client.get("/", headers=AMERICAN))
    assert "not one of the available" in client.post("/accounts/details/", {"locale": "de"}).text
    client.post("/accounts/details/", {"locale": "en_US", "name": ann.name})
    page = text(client.get("/", headers=GERMAN))
    assert "ante 1,000" in page and "2,500" in page and 'data-locale="en_US"' in page


def test_a_file_is_the_same_for_every_reader(staff, staff_client, shift):
    staff_client.post(shift.get_absolute_url(), {"action": "count", "key": uuid4(), "round": 1, "amount": "2200.50"})
    update_books()
    url = "/accounting/reports/exceptions/"
    assert "1.200,50 over" in staff_client.get(url, headers=GERMAN).text
    assert b"1,200.50 over" in b"".join(staff_client.get(url, {"format": "csv"}).streaming_content)


def test_rows_show_the_gaming_day_that_the_books_gave_them(staff, staff_client, shift, player):
    receipt = sell_chips(player=player, amount=8, tender="cash", key="sale", actor=staff)
    JournalPosition.objects.create(number=1, entry=Entry.objects.get(), day=date(2026, 3, 1), settled_id=0)
    Shift.objects.update(opened_at=datetime(2001, 3, 2, 5, tzinfo=UTC))
    for url in ("/receipts/", shift.get_absolute_url(), f"/cashier/{receipt.player_id}/"):
        assert "Gaming day Sun 1 Mar 2026" in staff_client.get(url).text
    assert "Gaming day Sun 1 Mar 2026" in browser_of(player).get("/wallet/").text
    assert "Gaming day</dt> <dd> 1 Mar 2026" in text(staff_client.get(receipt.get_absolute_url()))
    assert "Gaming days 1 Mar 2001 to" in staff_client.get("/shifts/").text


def test_a_closed_day_keeps_its_hours():
    starts, night, ends = (datetime(2026, 3, day, hour, tzinfo=UTC) for day, hour in [(1, 6), (2, 5), (2, 6)])
    bounds = {"starts_at": starts, "ends_at": ends, "closed_at": ends, "first_number": 1, "last_number": 0}
    ClosedDay.objects.create(date=date(2026, 3, 1), **bounds)
    days = gaming_days.of_moments([night, ends], Room(day_ends_hour=0))
    assert days == {night: date(2026, 3, 1), ends: date(2026, 3, 2)}
