import json
from collections import Counter

import pytest

from casino.accounting import chart_of_accounts, exports
from casino.accounting.reports import REPORTS
from casino.accounting.rollup import subtotals
from casino.backoffice.configuration.services import change_room
from casino.core.errors import Refused
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import Account, Line
from casino.players.actors import SYSTEM
from casino.players.models import Player
from gameplay.models import HandPlayer, PlayedHand
from gameplay.runtime.services import call_dealer
from tables.models import Table
from tables.seats import seating
from tables.tournaments.directing import director
from tables.tournaments.models import Tournament
from tests.casino.accounting.month import at, cells, content, make_days, march, report
from tests.casino.cashier.cage import adjust, count
from tests.support.built_once import built_once
from tests.support.factories import make_player
from tests.tables.tournaments.event import Event

pytestmark = pytest.mark.django_db


days_in_short_pages = built_once(make_days)


@pytest.fixture
def days(monkeypatch):
    monkeypatch.setattr(subtotals, "PAGE", 4)
    made = days_in_short_pages()
    with at(4, 13):
        yield made


def figures(values, *keys):
    return [values[key] for key in keys]


def test_the_trial_balance_is_what_the_lines_add_up_to(days):
    for since, until in [(None, None), (1, 1), (2, 2), (3, 4), (4, 4)]:
        lines = Line.objects.values_list("account__kind", "entry__position__day", "amount")
        data = report("trial-balance", since, until).data()
        for row in data["rows"]:
            own = [(day.day, amount) for kind, day, amount in lines if kind == row["account"]]
            within = [amount for day, amount in own if (since or 1) <= day <= (until or 4)]
            assert figures(row, "opening", "debits", "credits", "closing") == [
                sum(amount for day, amount in own if day < (since or 1)),
                -sum(amount for amount in within if amount < 0) - row["reversed"],
                sum(amount for amount in within if amount > 0) - row["reversed"],
                sum(amount for day, amount in own if day <= (until or 4)),
            ]
        assert data["totals"]["debit_balance"] == data["totals"]["credit_balance"] > 0
    assert {row["account"] for row in data["rows"]} == set(Account.Kind.values) - {
        "marker",
        "bad_debts",
        "bounties",
        "season_fund",
        "compensation",
    }


def test_the_liability_is_proved_for_every_day(days):
    data = report("liability-proof").data()
    first, empty, *_ = rows = data["rows"]
    assert [(row["day"], row["difference"]) for row in rows] == [(f"2026-03-0{day}", 0) for day in (1, 2, 3, 4)]
    terms = ("sold", "cashed_out", "rake", "fees", "promotions", "adjustments", "prize_pools", "cash_outs", "closing")
    assert figures(first, *terms) == [2220, -100, -9, -20, 50, -30, 200, 20, 2111]
    assert (first["closing_money"], empty["opening"], empty["closing"]) == ("527.75", 2111, 2111)
    assert data["totals"]["closing"] == rows[-1]["closing"]
    assert data["two_person_off"] == ["2026-03-03"]


def test_players_roll_forward_to_what_they_hold(days):
    held = Counter()
    for player, balance in Account.objects.exclude(player=None).values_list("player", "balance"):
        held[player] += balance
    for since in (1, 3, 4):
        data = report("player-roll-forward", since).data()
        assert +Counter({row["player"]: row["closing"] for row in data["rows"]}) == +held
        for key in ("opening", "bought", "cash_games", "entries", "closing"):
            assert data["totals"][key] == sum(row[key] for row in data["rows"])
    hers = report("player-roll-forward", 1, 1, player=days.ann.pk).data()
    terms = ("opening", "bought", "cashed_out", "promotions", "corrections", "closing")
    assert figures(hers["rows"][0], *terms) == figures(hers["totals"], *terms) == [0, 1400, -100, 50, -30, 1320]


def test_chips_on_a_table_count_in_the_opening_of_a_player_who_has_since_left(days):
    leaver = days.players[0]
    seating.leave(table_id=days.table.pk, player_id=leaver.pk)
    call_dealer(days.table.pk, lambda dealer: setattr(dealer.state, "hand", None))
    with at(6, 12):
        assert not leaver.sittings.current().exists()
        [before], [after] = (
            report("player-roll-forward", *span, player=leaver.pk).rows(0, 1) for span in [(1, 3), (4, 6)]
        )
    assert after.values["opening"] == before.values["closing"] > 0
    assert after.values["closing"] == wallet_balance(leaver.pk)


def test_revenue_follows_each_hands_own_game(days):
    games = dict(HandPlayer.objects.values_list("hand", "game"))
    rake = Counter()
    for hand in PlayedHand.objects.all():
        rake[games[hand.pk]] += hand.rake
    california, declare = report("revenue-by-game").data()["rows"]
    assert figures(california, "rake", "fees") == [rake["california"], 20] == [3, 20]
    assert declare["net"] == rake["declare"] > 0
    [table] = report("revenue-by-table").data()["rows"]
    assert figures(table, "name", "rake") == ["Main", rake.total()]
    [event] = report("revenue-by-tournament").data()["rows"]
    assert figures(event, "name", "fees", "overlays", "net_money") == ["Nightly", 20, 0, "5.00"]


def test_a_guarantee_costs_its_tournament_the_overlay(monkeypatch):
    event = Event(monkeypatch, 3, guarantee=1000).start()
    event.knock_out(*event.players)
    event.wait(5)
    director.pay_due()
    [row] = report("revenue-by-tournament").data()["rows"]
    assert figures(row, "fees", "overlays", "net") == [30, -700, -670]
    assert figures(report("liability-proof").totals(), "overlays", "prize_pools", "difference") == [700, 0, 0]
    assert figures(report("player-roll-forward").totals(), "entries", "prizes") == [-330, 1000]


def test_money_counts_on_the_day_that_it_moved(days):
    data, shift = report("cash").data(), days.cashier.shift.pk
    keys = ("day", "shift", "tender", "taken", "paid", "over_short", "earlier")
    assert [figures(row, *keys) for row in data["rows"]] == [
        ["2026-03-01", shift, "card", "100.00", "0.00", "0.00", "0.00"],
        ["2026-03-01", None, "cash", "250.00", "25.00", "0.00", "0.00"],
        ["2026-03-01", None, "other", "205.00", "0.00", "0.00", "0.00"],
        ["2026-03-03", shift, "card", "0.00", "0.00", "0.00", "100.00"],
        ["2026-03-03", shift, "cash", "0.00", "0.00", "-0.60", "225.00"],
        ["2026-03-04", None, "cash", None, None, None, None],
    ]
    assert figures(data["totals"], "net", "over_short") == ["530.00", "-0.60"]
    count(days.late.shift, days.late, "502")
    count(days.late.shift, days.manager, "502")
    with at(4, 14):
        assert report("cash", 4, tender="cash").data()["totals"]["net"] == "2.00"


def test_exceptions(days):
    data = report("exceptions").data()
    assert [figures(row, "day", "kind", "chips", "two_person") for row in data["rows"]] == [
        ["2026-03-01", "reversal", -40, True],
        ["2026-03-01", "adjustment", -30, True],
        ["2026-03-03", "over_short", None, False],
        ["2026-03-01", "void", None, True],
    ]
    assert data["totals"] == {"chips": -70, "chips_money": "-17.50", "over_short": "-0.60"}
    assert [row["reason"] for row in report("exceptions", kind="void").data()["rows"]] == ["A misdeal"]


def test_pages_of_one_row_make_up_each_report(days):
    for slug in REPORTS.keys() - {"receivables"}:  # nobody has credit here
        rows, cursor = [], 0
        while cursor is not None:
            data = report(slug).data(cursor, 1)
            rows, cursor = rows + data["rows"], data["next"]
        assert rows == report(slug).data()["rows"] != []


def test_closed_days_read_the_same_whatever_happens_later(days):
    def everything():
        reports = [report(slug, since, until) for slug in REPORTS for since, until in [(1, 1), (2, 2), (1, 3)]]
        files = [each.file() for each in reports] + [exports.export(x, march(1), march(3)) for x in exports.EXPORTS]
        return [json.dumps(each.data()) for each in reports], [(file.name, content(file)) for file in files]

    before = everything()
    change_room(actor=days.manager, name="Another", time_zone="Asia/Tokyo", day_ends_hour=3, two_person=False)
    Table.objects.update(name="Renamed", game="california")
    Tournament.objects.update(name="Renamed")
    Player.objects.filter(pk=days.ann.pk).update(username="bea", name="Bea")
    chart_of_accounts.change(actor=SYSTEM, rake_name="Drop", rake_code="1", tax_rate="No VAT")
    count(days.late.shift, days.late, "1")
    adjust(days.manager, days.ann, 5)
    make_player(chips=5)
    with at(9, 12):
        assert everything() == before


def test_a_csv_names_its_report_and_keeps_text_and_numbers_apart(days):
    head = cells(content(report("exceptions", 1, 3, names=True, kind="adjustment").file()))
    assert head[:3] == [["Report", "Exceptions"], ["Room", 'The "Wheel"'], ["Gaming days", "2026-03-01", "2026-03-03"]]
    assert ["Filters", "kind: adjustment, names: True"] in head and ["Two-person rules", "Off on 2026-03-03"] in head
    row, total = (dict(zip(head[-3], each, strict=True)) for each in head[-2:])
    assert figures(row, "Name", "Reason", "Chips", "Chips (USD)") == ["'=1+1", "'=cmd()", "-30", "-7.50"]
    assert figures(total, "Day", "Chips") == ["Total", "-30"]


def test_a_room_without_entries_has_every_report():
    for slug in REPORTS:
        assert not any(value for value in report(slug).data()["totals"].values() if isinstance(value, int))
        assert cells(content(report(slug, 1, 2).file()))[-1][0] == "Total"


@pytest.mark.parametrize(("since", "until", "why"), [(3, 2, "after its end"), (1, 5, "has not begun")])
def test_a_period_that_cannot_be_is_refused(since, until, why):
    with at(4, 12), pytest.raises(Refused, match=why):
        report("cash", since, until)
