from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
import time_machine
from django.test import Client
from openpyxl import load_workbook

from casino.accounting.models import DayClosing, Exported
from casino.cashier.models import CashOut
from casino.cashier.services import cash_outs
from gameplay.models import Dispute
from tests.casino.accounting.api.calling import make_key
from tests.casino.accounting.exports.test_exports import bean_check
from tests.casino.accounting.month import at, march
from tests.casino.cashier.cage import adjust
from tests.support.factories import make_staff

pytestmark = pytest.mark.django_db

PAGE = "/accounting/month-end/"


def press(client, export, **more):
    """Presses the button, on the page as it opens."""
    closed = client.get(PAGE).context["closed"]
    return client.post(PAGE, {"since": closed.since, "until": closed.until, "export": export, **more}, follow=True)


def fetch(client, page):
    return ZipFile(BytesIO(client.get(page["Refresh"].removeprefix("0; url=")).getvalue()))


def still_open(client, query=""):
    return {item.title: item.number for item, _ in client.get(PAGE + query).context["open_items"]}


def test_one_button_gives_last_months_pack(books, days, tmp_path):
    with time_machine.travel(datetime(2026, 4, 2, 12, tzinfo=UTC), tick=False):
        books.force_login(days.manager)
        assert "Debits equal credits." in books.get(PAGE).text
        pack = fetch(books, press(books, "beancount"))
    kinds = [("reports", "xlsx"), ("books", "beancount"), ("hash", "txt")]
    assert pack.namelist() == [f"the-wheel-{what}-2026-03-01-to-2026-03-31.{ending}" for what, ending in kinds]
    workbook, journal, digest = map(pack.read, pack.namelist())
    checked = bean_check(tmp_path / "books.beancount", journal)
    assert (checked.returncode, checked.stderr + checked.stdout) == (0, b"")
    kept = DayClosing.objects.get(day=march(31)).hash.encode()
    assert kept in digest and kept in journal
    book = load_workbook(BytesIO(workbook))
    assert book.sheetnames[:4] == ["About", "Still open", "Profit and loss", "Trial balance"]
    assert [row[:2] for row in book["Still open"].values][1:] == [("Shifts not closed", 1), ("Cash-outs not paid", 1)]


def test_a_long_journal_may_pass_the_limit_of_a_plain_zip(books, monkeypatch):
    plain = fetch(books, page := press(books, "journal"))
    monkeypatch.setattr("casino.accounting.month_end.pack.LARGE", 10)
    monkeypatch.setattr("zipfile.ZIP64_LIMIT", 5000)  # in place of 2 GB
    monkeypatch.setattr("casino.accounting.month_end.pack._workbook", lambda *of: [b""])
    large, journal = fetch(books, page), plain.namelist()[1]
    assert len(plain.read(journal)) > 5000
    assert large.read(journal) == plain.read(journal)


def test_a_month_that_is_not_over_stops_at_its_last_closed_day(books):
    assert still_open(books)["Gaming day still open"] == 1
    page = books.post(PAGE, {"since": march(1), "until": march(4), "export": "quickbooks"}, follow=True)
    assert "the-wheel-quickbooks-2026-03-01-to-2026-03-03.csv" in fetch(books, page).namelist()


def test_only_what_began_by_the_periods_end_is_still_open(books, days):
    adjust(days.late, days.ann, 5000)
    Dispute.objects.create(player=days.ann, table=days.table, number=1, complaint="A misdeal")
    assert still_open(books).keys() >= {"Requests waiting for approval", "Disputes without a ruling"}
    first = "?since=2026-03-01&until=2026-03-01"
    assert still_open(books, first) == {"Cash-outs not paid": 1}
    cash_outs.withdraw(player=days.ann, cash_out_id=CashOut.objects.get().pk)
    assert "Nothing from this period is still open." in books.get(PAGE + first).text


def test_an_auditor_is_not_led_to_pages_that_they_may_not_open(books):
    books.force_login(make_staff("auditor"))
    page = books.get(PAGE).text
    assert "Cash-outs not paid" in page and 'href="/cashier/"' not in page


def test_the_pack_and_the_export_page_know_of_each_others_days(books):
    fetch(books, press(books, "xero"))
    assert Exported.objects.count() == 1
    assert "Exported: 1 Mar 2026 to 3 Mar 2026." in books.get("/accounting/exports/").text
    other = Client()
    other.force_login(make_staff("auditor"))
    page = press(other, "xero")
    assert "Importing a day again doubles it." in page.text and "Refresh" not in page
    assert fetch(other, press(other, "xero", again="1")).testzip() is None


def test_the_pack_hides_an_uncounted_drawer_from_those_who_may_count_it(books, days):
    def cash_taken(reader):
        books.force_login(reader)
        pack = ZipFile(BytesIO(books.get(f"{PAGE}pack/?since=2026-03-04").getvalue()))
        heading, *rows = load_workbook(BytesIO(pack.read(pack.namelist()[0])))["Cash by shift and tender"].values
        return rows[-1][heading.index("Taken (USD)")]

    with at(5, 12):
        assert (cash_taken(days.manager), cash_taken(make_staff("auditor"))) == (0, 2)


def test_a_pack_with_names_says_who_the_staff_are(books, days):
    def workbook(query):
        pack = ZipFile(BytesIO(books.get(f"{PAGE}pack/{query}").getvalue()))
        return load_workbook(BytesIO(pack.read(pack.namelist()[0])))

    _, *staff = workbook("?names=on")["Staff"].values
    assert [row[:2] for row in staff] == [(each.pk, each.username) for each in (days.manager, days.cashier)]
    assert "Staff" not in workbook("").sheetnames


def test_bad_requests_are_named(books):
    for query, words in [
        ("export=sage", "valid choice"),
        ("since=x", "Give a date"),
        ("since=2026-03-04", "has closed"),
    ]:
        assert words in books.get(f"{PAGE}pack/?{query}", follow=True).text
    assert "Choose a format." in press(books, "").text
    assert not Exported.objects.exists()


def test_the_api_gives_the_same_pack_and_records_nothing(books):
    key = {"Authorization": f"Bearer {make_key()}"}
    content = Client().get("/api/v1/exports/month-end/?since=2026-03-01&journal=xero", headers=key).getvalue()
    assert not Exported.objects.exists()
    books.force_login(make_staff("auditor"))
    assert content == books.get(f"{PAGE}pack/?since=2026-03-01&export=xero").getvalue()


def test_a_new_room_has_no_pack_yet(staff_client):
    page = staff_client.get(PAGE).text
    assert "there is no pack yet" in page and "Download the pack" not in page
