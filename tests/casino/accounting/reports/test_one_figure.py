"""Each fact has one figure, wherever it appears. A chip is worth 0.25."""

from decimal import Decimal

import pytest
from django.urls import reverse as address

from casino.accounting import chart_of_accounts
from casino.accounting.exports import export
from casino.accounting.rollup.update import update_books
from casino.cashier.models import Shift
from casino.ops.audit.room import audit
from casino.players.actors import SYSTEM
from casino.room.models import Room
from tests.casino.accounting.api.calling import Api
from tests.casino.accounting.exports.test_exports import bean_check
from tests.casino.accounting.month import at, cells, content, march, report
from tests.casino.cashier.cage import at_work, count, redeem, reverse, sell
from tests.support.factories import make_player, make_staff
from tests.support.pages import browser_of


@pytest.fixture
def ann(db):
    Room.change(chip_value=Decimal("0.25"), two_person=False)
    return make_player("ann")


@pytest.fixture
def mistakes(ann):
    """8,200 sold and 200 redeemed, with 1,400 and the 200 reversed. One drawer is 3.40 over, and one 0.10 short."""
    with at(1, 12):
        first, second = at_work(), at_work()
        sell(first, ann, 6800)
        reverse(first, sell(first, ann, 1400))
        reverse(first, redeem(first, ann, 200))
        count(first.shift, first, "2203.40")
        count(second.shift, second, "499.90")
    with at(2, 12):
        yield first


@pytest.fixture
def spanning(ann):
    """A shift takes 1,880.00 and closes. Another takes 100.00 in cash and a check for 50.00, and stays open."""
    with at(1, 12):
        early, late = at_work(), at_work()
        early.sale = sell(early, ann, 20)
        sell(early, ann, 7500)
        count(early.shift, early, "2380")
        sell(late, ann, 400)
        sell(late, ann, 200, "cheque")
    with at(2, 12):
        update_books()
        yield early, late


def figures(values, *keys):
    return [values[key] for key in keys]


def lines(data, *keys):
    return [figures(row, "label", "tender", *keys) for row in data["rows"]]


def test_the_books_carry_a_drawers_cents(mistakes, tmp_path):
    assert figures(report("cash", 1, 1).data()["totals"], "net", "over_short") == ["1700.00", "3.30"]
    accounts = {row["account"]: row for row in report("trial-balance", 1, 1).data()["rows"]}
    assert figures(accounts["over_short"], "credits_money", "debits_money") == ["3.40", "0.10"]
    assert figures(accounts["cage"], "debit_balance", "debit_balance_money") == [6813, "1703.30"]
    assert "1,703.30" in browser_of(make_staff()).get(address("report", args=["trial-balance"])).text
    assert cells(content(export("xero")))[1][2:] == ["Cage", "1090", "Tax Exempt", "1703.30"]
    assert [row[12] for row in cells(content(export("journal"))) if row[7] == "over_short"] == ["3.40", "-0.10"]
    assert Api().read("accounts/", kind="cage")["results"][0]["balance_money"] == "-1703.30"
    books = content(export("beancount"))
    assert b"2026-03-02 balance Assets:Cage 1703.30 ~ 0 USD" in books
    checked = bean_check(tmp_path / "books.beancount", books)
    assert (checked.returncode, checked.stderr + checked.stdout) == (0, b"")


def test_an_exception_leads_to_its_entry_and_keeps_the_period(mistakes):
    browser, dates = browser_of(make_staff("auditor")), "?since=2026-03-01&until=2026-03-02"
    *_, (link, _, _) = browser.get(address("report", args=["exceptions"]) + dates).context["rows"]
    entry = browser.get(link)
    assert "take US$0.10 from" in " ".join(entry.text.split()) and entry.context["chosen_dates"] == dates
    journal = browser.get(address("entries") + dates).text
    assert "+US$3.40" in journal and "\N{MINUS SIGN}US$0.10" in journal


def test_a_reversal_counts_against_what_it_reverses_and_is_named(mistakes):
    named = ("sales_reversed", "cash_outs_reversed")
    assert figures(report("liability-proof").totals(), "sold", "cashed_out", *named) == [6800, 0, 1400, 200]
    players = report("player-roll-forward").totals()
    assert figures(players, "bought", "cashed_out", "corrections", *named) == [6800, 0, 0, 1400, 200]
    cash = report("cash").data()["totals"]
    assert figures(cash, "taken", "paid", "taken_reversed", "paid_reversed") == ["1700.00", "0.00", "350.00", "50.00"]
    proof = browser_of(make_staff()).get(address("report", args=["liability-proof"])).text
    assert "Sales reversed: <strong>1,400</strong>" in proof and "Cash-outs reversed: <strong>200</strong>" in proof
    wallets = report("trial-balance").data()["rows"][1]
    assert figures(wallets, "credits", "debits", "reversed") == [6800, 0, 1600]
    assert [row["reverses"] for row in report("exceptions", kind="reversal").data()["rows"]] == ["sale", "redemption"]
    assert {row[-1] for row in cells(content(export("journal")))[1:]} == {"", "Receipt 2", "Receipt 4"}
    page = browser_of(mistakes).get(mistakes.shift.get_absolute_url()).text
    assert "1,700.00" in page and "350.00 reversed" in page


def test_the_cash_in_an_open_shift_is_a_line_of_its_own_day(spanning):
    early, late = spanning
    first_day = report("cash", 1, 1, blind=False).data()
    assert lines(first_day, "shift", "net") == [
        [str(early.shift), "cash", early.shift.pk, "1880.00"],
        [f"{late.shift}, open at day's end", "cheque", late.shift.pk, "50.00"],
        ["In open shifts", "cash", None, "100.00"],
    ]
    assert first_day["totals"]["net"] == report("liability-proof", 1, 1).data()["totals"]["sold_money"] == "2030.00"
    sell(late, make_player(), 40)
    count(late.shift, late, "610")
    assert report("cash", 1, 1).data() == first_day
    assert lines(report("cash", 2, 2).data(), "net", "earlier") == [
        [str(late.shift), "cash", "10.00", "100.00"],
        [str(late.shift), "cheque", "0.00", "50.00"],
    ]


@pytest.mark.parametrize("query", [{}, {"tender": "cash"}, {"format": "csv"}, {"until": march(1)}])
def test_nobody_who_may_count_a_drawer_sees_its_cash_before_then(spanning, query):
    def read(role):
        return browser_of(make_staff(role)).get(address("report", args=["cash"]), query).getvalue().decode()

    hidden, shown = read("manager"), read("auditor")
    total = "1980.00" if "tender" in query else "2030.00"
    assert "100.00" in shown and total in shown.replace(",", "")
    assert "100.00" not in hidden and total not in hidden.replace(",", "") and "until counted" in hidden


def test_the_reversal_of_a_closed_shifts_receipt_is_labelled(spanning):
    early, late = spanning
    reverse(late, early.sale)
    assert lines(report("cash", 2, 2).data(), "line", "taken", "paid", "taken_reversed") == [
        ["Reversals for closed shifts", "cash", "reversals", "-5.00", "0.00", "5.00"]
    ]


def test_a_receipt_that_commits_after_its_shifts_last_day_stays_with_that_shift(ann):
    with at(1, 12):
        sell(cashier := at_work(), ann, 40)
        ended = Room.current().day_starts(march(2))
    with at(2, 12):
        count(cashier.shift, cashier, "511")
        Shift.objects.update(closed_at=ended.replace(day=1, hour=23))
    with at(3, 12):
        assert lines(report("cash").data(), "day", "net", "over_short", "earlier") == [
            [str(cashier.shift), "cash", "2026-03-01", "10.00", "0.00", "0.00"],
            [str(cashier.shift), "cash", "2026-03-02", "0.00", "1.00", "0.00"],
        ]
        assert audit().problems == []


def test_a_tender_that_the_room_maps_gets_a_clearing_account(spanning):
    def cage(slug, column, **terms):
        rows = cells(content(export(slug, march(1), march(1), **terms)))
        return {row[column]: row[3 if slug == "quickbooks" else 5] for row in rows[1:-1]}

    chart_of_accounts.change(actor=SYSTEM, cage_cheque_name="Checks", cage_cash_code="1091")
    assert cage("quickbooks", 2) == {"Cage Clearing": "2030.00"}  # as the day closed
    assert cage("quickbooks", 2, names=True) == {"Cage Clearing": "1980.00", "Checks": "50.00"}
    assert cage("xero", 3, names=True) == {"1090": "50.00", "1091": "1980.00"}
