import io
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from casino.accounting import chart_of_accounts
from casino.accounting.exports import export, summary
from casino.core.errors import Refused
from casino.ledger.models import Line
from casino.room.models import Room
from tests.casino.accounting.month import at, cells, content, march
from tests.casino.cashier.cage import at_work, count, sell

pytestmark = pytest.mark.django_db


def test_quickbooks_gets_one_balanced_journal_a_closed_day(days):
    heading, *rows = cells(content(export("quickbooks")))
    assert heading == ["Journal No.", "Journal Date", "Account Name", "Debits", "Credits", "Description"]
    net = Counter()
    for number, day, _, debit, credit, _ in rows:
        assert bool(debit) != bool(credit) and Decimal(debit or credit) > 0
        net[number, day] += Decimal(debit or 0) - Decimal(credit or 0)
    assert dict(net) == {("SW-20260301", "03/01/2026"): 0, ("SW-20260303", "03/03/2026"): 0}
    assert rows[0][2:] == ["Cage Clearing", "530.00", "", 'Cage: The "Wheel", gaming day 2026-03-01']
    assert rows[-1][2:4] == ["Cash Over and Short", "0.60"] and rows[-1][5].endswith("two-person rules off")
    with pytest.raises(Refused, match="2026-03-04 is still open"):
        export("quickbooks", march(1), march(4))


@settings(max_examples=8, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(1, 99_999_999), st.integers(1, 10_000), st.integers(0, 10**9))
def test_the_cage_is_debited_what_its_drawer_counted_at_any_chip_value(cents, chips, counted):
    value, counted = Decimal(cents).scaleb(-2), Decimal(counted).scaleb(-2)
    with transaction.atomic():
        Room.change(chip_value=value, two_person=False)
        with at(1, 12):
            cashier = at_work(cash="0")
            sell(cashier, cashier, chips)
            count(cashier.shift, cashier, counted)
        with at(2, 12):
            amounts = {row[2]: Decimal(row[5]) for row in cells(content(export("xero")))[1:]}
        assert (amounts.get("Cage", 0), amounts["Wallets"], sum(amounts.values())) == (counted, -chips * value, 0)
        transaction.set_rollback(True)


def test_todays_accounts_are_used_when_asked_for_and_by_later_days(days):
    chart_of_accounts.change(actor=days.manager, cage_name="Bank:Clearing", date_format="DD/MM/YYYY")
    assert cells(content(export("quickbooks", names=True)))[1][1:3] == ["01/03/2026", "Bank:Clearing"]
    with at(5, 12):
        assert cells(content(export("quickbooks", march(4))))[1][1:3] == ["04/03/2026", "Bank:Clearing"]


def test_xero_is_split_between_journals(days, monkeypatch):
    heading, *rows = cells(content(export("xero")))
    assert heading == ["*Narration", "*Date", "Description", "*AccountCode", "*TaxRate", "*Amount"]
    assert rows[0][1:] == ["01 Mar 2026", "Cage", "1090", "Tax Exempt", "530.00"]
    monkeypatch.setattr(summary, "XERO_LINES", len(rows) + 1)
    assert export("xero").name.endswith(".csv")
    monkeypatch.setattr(summary, "XERO_LINES", len(rows))
    archive = ZipFile(io.BytesIO(content(export("xero"))))
    parts = [cells(archive.read(name)) for name in archive.namelist()]
    assert [(part[0], sum(Decimal(row[5]) for row in part[1:])) for part in parts] == [(heading, 0)] * 2
    assert parts[0][1:] + parts[1][1:] == rows


def bean_check(path, text):
    path.write_bytes(text)
    return subprocess.run([Path(sys.executable).with_name("bean-check"), "--no-cache", path], capture_output=True)


def test_bean_check_proves_the_books_and_misses_no_cent(days, tmp_path):
    path, whole = tmp_path / "books.beancount", content(export("beancount"))
    for text in (whole, content(export("beancount", march(3)))):
        checked = bean_check(path, text)
        assert (checked.returncode, checked.stderr + checked.stdout) == (0, b"")
    rewritten = whole.replace(b"Cage 250.00", b"Cage 250.01").replace(b"Wallets -250.00", b"Wallets -250.01")
    assert bean_check(path, rewritten).returncode == 1


def test_the_flat_journal_has_every_line(days):
    heading, *rows = cells(content(export("journal", names=True)))
    lines = [dict(zip(heading, row, strict=True)) for row in rows]
    kept = Line.objects.order_by("entry__position__number", "pk").values_list("entry", "account__code", "amount")
    assert [(line["Key"], line["Account"], int(line["Chips"])) for line in lines] == list(kept)
    assert (lines[0]["Money (USD)"], lines[1]["Username"], lines[1]["Name"]) == ("-250.00", "ann", "'=1+1")


def test_a_day_that_closed_before_the_date_format_changed_follows_it_and_keeps_its_figures(days):
    before = cells(content(export("quickbooks")))[1]
    chart_of_accounts.change(actor=days.manager, cage_name="Bank:Clearing", date_format="DD/MM/YYYY")
    assert cells(content(export("quickbooks")))[1] == [before[0], "01/03/2026", *before[2:]]
