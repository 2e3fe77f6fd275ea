import html
import re

import pytest
from django.test import Client

from casino.accounting import chart_of_accounts
from casino.accounting.exports import EXPORTS
from casino.accounting.models import Exported
from tests.casino.accounting.month import at, cells, march
from tests.support.factories import make_staff
from tests.support.pages import markup

pytestmark = pytest.mark.django_db

PAGE = "/accounting/exports/"


def offered(client, query=""):
    return {each["slug"]: each["next"] for each in client.get(PAGE + query).context["formats"]}


def export(client, slug, since, until, **more):
    return client.post(PAGE, {"export": slug, "since": march(since), "until": march(until), **more}, follow=True)


def test_each_format_starts_after_its_own_last_day(books):
    assert set(offered(books).values()) == {(march(1), march(3))}
    page = export(books, "quickbooks", 1, 3)
    assert "Exported: 1 Mar 2026 to 3 Mar 2026." in page.text and "up to date" in page.text
    file = books.get(page["Refresh"].removeprefix("0; url="))
    assert {row[0] for row in cells(file.getvalue())[1:]} == {"SW-20260301", "SW-20260303"}
    assert "Refresh" not in books.get(PAGE) and Exported.objects.count() == 1
    with at(6, 12):
        assert 'name="since" value="2026-03-04" id="id_since"' in books.get(PAGE).text
        days = offered(books, "?since=2026-03-01&until=2026-03-06")
    assert (days["quickbooks"], days["xero"]) == ((march(4), march(5)), (march(1), march(5)))


def test_new_days_go_to_accounts_that_were_named_after_they_closed(books):
    page = books.post("/accounting/chart/", chart_of_accounts.DEFAULTS | {"rake_name": "Table Takings"}, follow=True)
    row = next(form for form in markup(page).split("<form") if 'value="quickbooks"' in form)
    checked = dict.fromkeys(re.findall(r'name="(\w+)" checked', row), "on")
    file = books.get(export(books, "quickbooks", 1, 3, **checked)["Refresh"].removeprefix("0; url="))
    assert b",Table Takings," in file.getvalue()


def test_a_second_tab_is_told_and_must_ask_again(books):
    other = Client()
    other.force_login(make_staff("auditor"))
    export(books, "xero", 1, 2)
    page = export(other, "xero", 1, 3)
    assert "Already exported for Xero: 1 Mar 2026 to 2 Mar 2026." in page.text and "Refresh" not in page
    assert offered(other)["xero"] == (march(3), march(3))
    assert "Refresh" in export(other, "xero", 1, 3, again="1")
    assert offered(books)["xero"] is None


def test_a_gap_shows_and_an_earlier_day_does_not_move_the_start_back(books):
    export(books, "xero", 3, 3)
    assert "Exported: 1 Mar 2026, 3 Mar 2026." in export(books, "xero", 1, 1).text
    assert offered(books)["xero"] is None
    assert "Exported: 1 Mar 2026 to 3 Mar 2026." in export(books, "xero", 2, 2).text


def test_a_day_that_was_open_is_offered_again(books):
    assert "last day was open" in export(books, "journal", 1, 4).text
    with at(5, 12):
        assert offered(books)["journal"] == (march(4), march(4))


def test_a_file_fetched_by_its_address_counts(books):
    books.get(f"{PAGE}quickbooks/?until=2026-03-02")
    assert offered(books)["quickbooks"] == (march(3), march(3))


def test_a_refused_export_is_not_recorded(books):
    assert "2026-03-04 is still open" in export(books, "xero", 4, 4).text
    assert "Choose a format." in export(books, "", 1, 3).text
    assert "after its end" in export(books, "xero", 3, 1).text
    assert not Exported.objects.exists()


@pytest.mark.parametrize("slug", EXPORTS)
def test_this_month_gives_a_file_and_stays_chosen(books, slug):
    month = html.unescape(re.search(r'href="([^"]*)"[^>]*>This month', books.get(PAGE).text)[1])
    form = books.get(PAGE + month).context["form"]
    assert not form.errors and form["export"].value()
    page = books.post(PAGE + month, form.data | {"export": slug}, follow=True)
    name, cut = books.get(page["Refresh"].removeprefix("0; url="))["Content-Disposition"], EXPORTS[slug].closed_only
    assert f"2026-03-01-to-2026-03-0{3 if cut else 4}" in name
    assert ("It ends before 4 Mar 2026, which is still open." in page.text) == cut
    assert page.context["chosen_dates"] == "?since=2026-03-01&until=2026-03-04"


def test_a_new_date_format_is_no_renaming(books):
    page = books.post("/accounting/chart/", chart_of_accounts.DEFAULTS | {"date_format": "DD/MM/YYYY"}, follow=True)
    assert "other account names" not in page.text
