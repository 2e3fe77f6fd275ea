from datetime import datetime
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.test import Client
from openpyxl import load_workbook

from casino.accounting.models import Exported
from casino.accounting.reports import REPORTS
from casino.core import workbooks
from casino.core.workbooks import XLSX
from tests.casino.accounting.api.calling import make_key, problem
from tests.casino.accounting.month import cells, report
from tests.support.libreoffice import needs_libreoffice, read_back, trimmed

pytestmark = pytest.mark.django_db

CLOSED = "since=2026-03-01&until=2026-03-03"


def api(address, **headers):
    return Client().get(f"/api/v1/{address}", headers={"Authorization": f"Bearer {make_key()}", **headers})


def same(value, text):
    """Whether a sheet's value is what a CSV wrote as this text, and is text only if that is no number or date."""
    if isinstance(value, datetime):
        return value == datetime.fromisoformat(text).replace(tzinfo=None, microsecond=0)
    if isinstance(value, Decimal):
        return value == Decimal(text)
    if isinstance(value, str):
        return value == {"True": "Yes", "False": "No"}.get(text, text.removeprefix("'")) and not set(text) <= set(
            "0123456789-.:T+"
        )
    return text == ("" if value is None else str(value))


def assert_same(sheet, rows):
    for values, texts in zip(sheet, rows, strict=True):
        for value, text in zip(values, trimmed([text or None for text in texts]), strict=True):
            assert same(value, text or ""), (value, text)


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_reads_each_workbook_as_its_csv(books, tmp_path):
    addresses = {slug: f"/accounting/reports/{slug}/?{CLOSED}&names=on" for slug in REPORTS}
    addresses["by-day"] = f"/accounting/reports/profit-and-loss/?{CLOSED}&by=day"
    files = {name: books.get(f"{address}&format=xlsx").getvalue() for name, address in addresses.items()}
    files["journal"] = books.get("/accounting/exports/workbook/?names=on").getvalue()
    pack = ZipFile(BytesIO(books.get(f"/accounting/month-end/pack/?{CLOSED}&names=on").getvalue()))
    read = read_back(files | {"pack": pack.read(pack.namelist()[0])}, tmp_path)
    for name, address in addresses.items():
        rows = cells(books.get(f"{address}&format=csv").getvalue())
        sheet, about = read[name].values()
        assert_same(sheet, rows[rows.index([]) + 1 :])
        assert about[: rows.index([])] == rows[: rows.index([])]
    *lines, totals = read["journal"]["Journal"]
    assert_same(lines, cells(books.get("/accounting/exports/journal/?names=on").getvalue()))
    assert totals[-2:] == [0, 0] and any("=1+1" in line for line in lines)
    _, _, *sheets, _ = read["pack"].items()
    slugs = ["profit-and-loss", "trial-balance", "liability-proof", "cash", "exceptions", "receivables"]
    assert sheets == [next(iter(read[slug].items())) for slug in slugs]


def test_the_page_and_the_api_give_the_same_well_named_workbook(books):
    page = books.get(f"/accounting/reports/exceptions/?{CLOSED}&kind=adjustment&names=on&format=xlsx")
    name = "the-wheel-exceptions-kind-adjustment-with-names-2026-03-01-to-2026-03-03.xlsx"
    assert (page["Content-Type"], page["Content-Disposition"]) == (XLSX, f'attachment; filename="{name}"')
    content, address = page.getvalue(), f"reports/exceptions/?{CLOSED}&kind=adjustment&names=true"
    assert content == api(f"{address}&format=xlsx").getvalue() == api(address, Accept=XLSX).getvalue()
    heading, row, totals = load_workbook(BytesIO(content))["Exceptions"].values
    row, totals = (dict(zip(heading, values, strict=True)) for values in (row, totals))
    assert (row["Reason"], row["Chips"], totals["Chips (USD)"]) == ("=cmd()", -30, -7.5)
    assert "takes no `after`" in problem(api(f"{address}&format=xlsx&limit=1"), 422, "refused")
    assert "2026-03-04-up-to-entry-" in books.get("/accounting/reports/cash/?format=csv")["Content-Disposition"]
    assert books.get("/accounting/reports/cash/?format=pdf").status_code == 400


def test_no_report_has_more_rows_than_it_says(books):
    bounds = {slug: most for slug in REPORTS if (most := report(slug).most_rows()) is not None}
    assert {"player-roll-forward", "exceptions", "cash", "receivables"} <= bounds.keys()
    assert all(len(report(slug).rows(0, 1000)) <= most for slug, most in bounds.items())


def test_too_many_rows_are_refused_before_anything_is_sent_or_recorded(books, monkeypatch):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 4)
    reason = "a sheet holds only 2. Choose a shorter period"
    page = books.get(f"/accounting/reports/exceptions/?{CLOSED}&format=xlsx", follow=True)
    assert reason in page.text and page.redirect_chain == [(f"/accounting/reports/exceptions/?{CLOSED}", 302)]
    for address in ("reports/exceptions/?format=xlsx", "exports/workbook/"):
        assert reason in problem(api(address), 422, "refused")
    for address in ("/accounting/exports/", "/accounting/month-end/"):
        page = books.post(address, {"export": "workbook"}, follow=True)
        assert reason in page.text and "Refresh" not in page
    assert not Exported.objects.exists()
    assert api("reports/exceptions/?format=csv").status_code == 200


def test_a_page_shows_chips_or_money_and_never_both_in_a_column(books):
    def rake(query):
        page = books.get(f"/accounting/reports/revenue-by-table/?{CLOSED}{query}").context
        return page["rows"][0][2][-1].text, page["totals"][-1].text

    chips = report("revenue-by-table", 1, 3).totals()["rake"]
    assert (rake(""), rake("&unit=money")) == ((str(chips),) * 2, (f"{chips / 4:.2f}",) * 2)
    assert books.get("/accounting/reports/trial-balance/").context["in_money"]
