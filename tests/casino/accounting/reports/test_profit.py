from datetime import date
from decimal import Decimal

import pytest

from casino.accounting.chart_of_accounts import HEADINGS
from casino.accounting.reports import profit
from casino.accounting.reports.spans import span_before
from casino.cashier.models import Receipt
from tables.models import GAME_NAMES
from tables.services import change_table
from tests.casino.accounting.api.calling import Api
from tests.casino.accounting.month import at, cells, march, report, usual_days
from tests.casino.cashier.cage import reverse
from tests.support.factories import make_staff, make_table, seat_players
from tests.support.playing import accept_terms, drawing, play

pytestmark = pytest.mark.django_db


def test_every_income_and_expense_account_is_a_line():
    kinds = {kind for kind, heading in HEADINGS.items() if heading.beancount.startswith(("Income:", "Expenses:"))}
    assert kinds <= {line.account_kind for line in profit.LINES.values()}


def test_every_breakdown_adds_up_to_the_trial_balance():
    usual_days()
    with at(4, 13):
        for span in [(1, 4), (1, 1), (2, 2), (3, 4), (4, 4)]:
            balance = {row["account"]: row for row in report("trial-balance", *span).data()["rows"]}
            lines = {row["line"]: row["profit"] for row in report("profit-and-loss", *span).data()["rows"]}
            for key, line in profit.LINES.items():
                account = balance.get(line.account_kind, {"closing_money": 0, "opening_money": 0})
                assert Decimal(lines[key]) == Decimal(account["closing_money"]) - Decimal(account["opening_money"])
            for by in ["", *profit.BREAKDOWNS]:
                data = report("profit-and-loss", *span, by=by).data()
                assert Decimal(data["totals"]["profit"]) == sum(map(Decimal, lines.values()))
                for key in data["totals"].keys() & data["rows"][0].keys():
                    assert sum(Decimal(row[key]) for row in data["rows"]) == Decimal(data["totals"][key]), (by, key)


def test_a_period_stands_beside_the_one_before_and_rake_under_the_stakes_it_was_dealt_at():
    usual_days()
    with at(4, 13):
        rows = report("profit-and-loss", 3, 4, by="stakes").data()["rows"]
        assert [[row[key] for key in ("game", "stakes", "profit", "previous")] for row in rows] == [
            ["California High/Low Split", "No limit, ante 10", "0.00", "0.75"],
            ["California High/Low Split", "Tournament, 110 to enter", "0.00", "5.00"],
            [GAME_NAMES["declare"], "No limit, ante 20", "3.00", "1.50"],
            ["Not from a game", None, "-0.60", "-5.00"],
        ]
        weeks = report("profit-and-loss", by="week").page(0, 1)
        assert [weeks[0][0].values[key] for key in ("since", "until")] == [march(1), march(1)]  # a Sunday
        [second] = report("profit-and-loss", by="week").data(weeks[1])["rows"]
        assert (second["since"], second["until"]) == ("2026-03-02", "2026-03-04")


def test_stakes_run_from_small_to_large_and_only_the_page_writes_them_for_its_reader(client):
    terms = {"min_buy_in": 20_000, "max_buy_in": 20_000, "rake_basis_points": 1000, "rake_cap": 9}
    with at(1, 12):
        for ante in (1000, 5, 10):
            table = make_table(ante=ante, min_bet=ante, **terms)
            seat_players(table, [20_000] * 3)
            play(table, drawing(1))
    with at(2, 13):
        rows = report("profit-and-loss", by="stakes").data()["rows"]
        assert [row["stakes"] for row in rows[:3]] == [f"No limit, ante {ante}" for ante in ("5", "10", "1,000")]
        client.force_login(make_staff(locale="de_DE"))
        assert "No limit, ante 1.000" in client.get("/accounting/reports/profit-and-loss/?by=stakes").text


def test_the_drop_is_told_from_the_rake_at_a_table_that_took_both_in_a_day(client):
    with at(1, 12):
        manager, table = make_staff(), make_table(rake_basis_points=1000, rake_cap=30)
        seat_players(table, [200] * 3)
        play(table, drawing(1))
        change_table(table_id=table.pk, actor=manager, rake_basis_points=0, rake_cap=0, drops=[[3, 7]])
        accept_terms(table)
        play(table, drawing(1))
    for day in (1, 2):  # while the day is open, and once it has closed
        with at(day, 13):
            for by in ("game", "stakes"):
                data = report("profit-and-loss", by=by).data()
                figures = [(row["rake"], row["drop"]) for row in [*data["rows"], data["totals"]]]
                assert figures == [("10.00", "7.00"), ("0.00", "0.00"), ("10.00", "7.00")]
            client.force_login(manager)
            headings = client.get("/accounting/reports/profit-and-loss/?by=game").context["headings"]
            assert [each.text for each in headings[-2:]] == ["Rake and drop", "Of which drop"]


@pytest.mark.parametrize(
    ("span", "before"),
    [
        ("2026-03-01 2026-03-31", "2026-02-01 2026-02-28"),
        ("2026-01-01 2026-03-31", "2025-10-01 2025-12-31"),
        ("2025-01-01 2025-12-31", "2024-01-01 2024-12-31"),
        ("2026-03-01 2026-03-07", "2026-02-22 2026-02-28"),
        ("2026-03-01 2026-03-01", "2026-02-28 2026-02-28"),
    ],
)
def test_the_period_before(span, before):
    assert " ".join(map(str, span_before(*map(date.fromisoformat, span.split())))) == before


def test_the_page_the_file_and_the_api_agree_and_name_a_reversal(client):
    days = usual_days()
    with at(4, 13):
        gift = Receipt.objects.get(kind="promotion")
        reverse(days.late, gift)
        client.force_login(days.manager)
        dates = "?since=2026-03-03&until=2026-03-04"
        page = client.get(f"/accounting/reports/profit-and-loss/{dates}").context
        assert [cell.text for cell in page["totals"]] == ["14.90", "2.25", "12.65", "12.50"]
        rows = cells(client.get(f"/accounting/reports/profit-and-loss/{dates}&format=csv").getvalue())
        assert ["Promotions", "promotions", "12.50", "12.50", "-12.50", "25.00"] in rows
        assert rows[-1] == ["Total", "", "14.90", "12.50", "2.25", "12.65"]
        totals = Api().read(f"reports/profit-and-loss/{dates}&by=month")["totals"]
        assert [totals[key] for key in ("profit", "previous", "previous_since")] == ["14.90", "2.25", "2026-03-01"]
        for by, first in [
            ("day", "Tue 3 Mar 2026"),
            ("week", "3 Mar to 4 Mar 2026"),
            ("game", GAME_NAMES["california"]),
        ]:
            page = client.get(f"/accounting/reports/profit-and-loss/{dates}&by={by}").context
            assert (page["rows"][0][1], page["totals"][0].text) == (first, "14.90")
            assert {client.get(link).status_code for link, *_ in page["rows"]} == {200}
        assert client.get("/accounting/reports/profit-and-loss/?by=year").status_code == 400
