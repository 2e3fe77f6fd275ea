import html
import re
from datetime import date
from types import SimpleNamespace

import pytest

from casino.accounting import chart_of_accounts
from casino.accounting.reports import REPORTS
from casino.accounting.reports.periods import Period
from casino.accounting.views import reports
from casino.auditlog.models import LogEntry
from tests.casino.accounting.month import at, cells
from tests.casino.cashier.cage import at_work, count
from tests.support.factories import make_staff
from tests.support.pages import markup

pytestmark = pytest.mark.django_db


def follow(client, page, pattern):
    response = client.get(html.unescape(re.search(rf'href="({pattern}[^"]*)"', page.text)[1]))
    assert response.status_code == 200
    return response


def test_days_without_the_two_person_rules_are_named_in_runs():
    period = SimpleNamespace(two_person_off=[date(2026, 3, day) for day in (1, 2, 3, 5, 7, 8)])
    runs = Period.two_person_off_runs.fget(period)
    assert [(first.day, last.day) for first, last in runs] == [(1, 3), (5, 5), (7, 8)]


def test_every_report_opens_and_every_row_leads_somewhere(books):
    for slug in REPORTS.keys() - {"receivables"}:  # nobody has credit here
        page = follow(books, books.get("/accounting/"), f"/accounting/reports/{slug}/")
        assert "The &quot;Wheel&quot;" in page.text and "two-person rules were off on 3 Mar 2026." in markup(page)
        assert {books.get(link).status_code for link, *_ in page.context["rows"]} == {200}
        assert 'name="format" value="xlsx"' in page.text
        assert cells(books.get(f"/accounting/reports/{slug}/?csv=1").getvalue())[0][1] == REPORTS[slug].title


@pytest.mark.parametrize(
    ("slug", "source", "words"),
    [("revenue-by-table", "/hands/", "Main"), ("trial-balance", "/receipts/", "ann")],
)
def test_a_report_drills_down_to_the_entry_and_its_source(books, slug, source, words):
    listed = follow(books, books.get(f"/accounting/reports/{slug}/"), r"/accounting/entries/\?")
    entry = follow(books, listed, r"/accounting/entries/\d")
    assert words in follow(books, entry, rf'[^"]*{source}\d').text


def test_the_journals_pages_hold_every_entry_once(books, monkeypatch):
    monkeypatch.setattr(reports, "ROWS", 7)
    numbers, after = [], 0
    while after is not None:
        page = books.get(f"/accounting/entries/?after={after}").context
        numbers, after = numbers + [row["entry"].number for row in page["rows"]], page["next"] or None
    assert numbers == list(range(page["period"].last, 0, -1))


def test_a_bad_filter_is_named_and_shows_no_figures(books):
    for query, words in [
        ("since=1/3/26", "From: Give a date"),
        ("until=9999-12-31", "not begun"),
        ("tender=x", "valid"),
    ]:
        page = books.get(f"/accounting/reports/cash/?{query}&csv=1")
        assert (page.status_code, words in page.text, "<table" in page.text) == (400, True, False)
    assert "2026-03-04 is still open" in books.get("/accounting/exports/xero/?until=2026-03-04", follow=True).text


def test_the_room_names_its_accounts(books):
    refused = books.post("/accounting/chart/", chart_of_accounts.DEFAULTS | {"rake_name": "=Rake"})
    assert "does not start with =" in refused.text and chart_of_accounts.current() == chart_of_accounts.DEFAULTS
    saved = books.post("/accounting/chart/", chart_of_accounts.DEFAULTS | {"rake_code": " 200 "}, follow=True)
    assert "closed under other account names" in saved.text
    assert LogEntry.objects.latest("pk").after == {"rake_code": "200"}
    assert b",200," in books.get("/accounting/exports/xero/?names=on").getvalue()


@pytest.mark.parametrize("until", [3, 4], ids=["closed", "open"])
def test_a_period_stays_chosen_from_page_to_page(books, until):
    page = books.get(f"/accounting/reports/cash/?since=2026-03-02&until=2026-03-0{until}")
    for onward in ("reports/trial-balance/", "exports/", "month-end/", "entries/"):
        page = follow(books, follow(books, page, r"/accounting/\?"), f"/accounting/{onward}")
        assert (page.context["period"].since.day, page.context["period"].until.day) == (2, until)
    page = follow(books, follow(books, page, r"/accounting/entries/\d"), r"/accounting/entries/\?")
    assert (page.context["period"].since.day, page.context["period"].until.day) == (2, until)


def test_the_books_name_a_bad_period_and_still_say_what_is_owed(books):
    page = books.get("/accounting/?since=yesterday")
    assert page.status_code == 400 and "From: Give a date" in page.text and "Owed to players" in page.text


def test_the_journal_names_a_hands_table(books):
    assert re.search(r"<strong>Hand</strong> \d+ · Main", markup(books.get("/accounting/entries/?kind=hand")))


def test_a_receipt_leads_back_to_its_entry(books):
    entry = follow(books, books.get("/accounting/entries/?kind=sale"), r"/accounting/entries/\d")
    receipt = follow(books, entry, r"/receipts/\d")
    assert follow(books, receipt, r"/accounting/entries/\d").context["entry"] == entry.context["entry"]


def test_the_cages_reports_say_who_acted(books):
    def rows(slug):
        with at(4, 14):
            page = books.get(f"/accounting/reports/{slug}/")
        assert "Two people" not in page.text
        headings = [cell.text for cell in page.context["headings"][1:]]
        return [dict(zip(headings, (cell.text for cell in row), strict=True)) for _, _, row in page.context["rows"]]

    cashier, floor, miscounter = at_work(cash="10"), make_staff("floor"), make_staff("floor")
    count(cashier.shift, miscounter, "8")
    count(cashier.shift, cashier, "9")
    count(cashier.shift, cashier, "9", round=2)
    count(cashier.shift, floor, "9", round=2)
    alone, *_, together = [row for row in rows("cash") if row["Counted by"]]
    assert (alone["Counted by"], alone["Second count"]) == (alone["Cashier"], "")
    assert (together["Counted by"], together["Second count"]) == (cashier.username, floor.username)
    exceptions = rows("exceptions")
    assert [(row["By"], row["Counted with"]) for row in exceptions if row["Counted with"]] == [
        (floor.username, cashier.username)
    ]
    assert all(row["By"] and not row["Approved by"] for row in exceptions)
