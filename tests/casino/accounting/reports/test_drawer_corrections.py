"""Every report and export agrees after a float is corrected, cash is returned and a short is undone."""

import csv
import io
from decimal import Decimal

from casino.accounting.rollup.update import update_books
from casino.cashier.models import Receipt
from casino.ops.audit.room import audit
from casino.room.models import Room
from tests.casino.accounting.api.calling import Api
from tests.casino.accounting.month import at
from tests.casino.cashier.cage import approve, at_work, correct_float, count, return_cash, reverse, sell
from tests.support.factories import make_player, make_staff

FIRST, SECOND = "2026-03-01", "2026-03-02"


def report(api, name, day, **filters):
    return api.read(f"reports/{name}/", since=day, until=day, **filters)


def exported(api, name, day):
    response = api.get(f"exports/{name}/", since=day, until=day)
    return list(csv.DictReader(io.StringIO(b"".join(response).decode("utf-8-sig"))))


def test_the_books_tie_and_each_correction_is_an_exception_of_its_day(db):
    Room.change(chip_value=5)
    api, floor = Api(), make_staff("floor")
    with at(1, 12):
        cashier = at_work(cash="5000")
        sell(cashier, make_player(), 100)
        approve(correct_float(cashier, "500"), floor)
        approve(return_cash(cashier, "400.50"), floor)
        for counter in (cashier, floor):
            count(cashier.shift, counter, "587")
    with at(1, 13):
        update_books()
        while_open = report(api, "exceptions", FIRST)["rows"]
    with at(2, 12):
        update_books()
        approve(reverse(cashier, Receipt.objects.get(kind="over_short")), floor)
        update_books()
    with at(3, 12):
        update_books()
        first, second = (report(api, "exceptions", day)["rows"] for day in (FIRST, SECOND))
        assert first == while_open
        shift = cashier.shift
        assert [(row["kind"], row["subject"], row["by"], row["approver"], row["reason"]) for row in first + second] == [
            ("over_short", f"{shift}, 12.50 short", floor.pk, None, ""),
            ("float", f"{shift}, 5,000.00 to 500.00", cashier.pk, floor.pk, "An extra zero"),
            ("return", f"{shift}, 400.50", cashier.pk, floor.pk, "Too much cash"),
            ("over_short", f"{shift}, 12.50 short, undone", cashier.pk, floor.pk, "A slip"),
        ]
        for row in first:
            assert report(api, "exceptions", FIRST, kind=row["kind"])["rows"] == [row]
        for day, gained in [(FIRST, Decimal("487.50")), (SECOND, Decimal("12.50"))]:
            cash = report(api, "cash", day)["totals"]
            assert Decimal(cash["net"]) + Decimal(cash["over_short"]) == gained
            quickbooks, xero = exported(api, "quickbooks", day), exported(api, "xero", day)
            debits = [Decimal(row["Debits"] or 0) - Decimal(row["Credits"] or 0) for row in quickbooks]
            assert debits == [Decimal(row["*Amount"]) for row in xero]
            assert (debits[0], sum(debits)) == (gained, 0)  # the cage comes first
        assert audit().problems == []
