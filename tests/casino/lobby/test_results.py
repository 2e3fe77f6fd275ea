import html
import io
import re
from datetime import UTC, date, datetime
from itertools import accumulate

import openpyxl
import pytest
import time_machine
from django.urls import reverse

from casino.ledger.accounts import wallet_balance
from casino.lobby.results import money, statement_file, views
from gameplay.models import HandPlayer
from tables.models import Table
from tests.casino.accounting.month import at, cells, march, report, usual_days
from tests.support.factories import make_player, make_staff
from tests.support.pages import browser_of
from tests.tables.tournaments.event import Event

pytestmark = pytest.mark.django_db


def headline(page):
    panel = re.search(r'class="panel balances result".*?</dl>', page.text, re.DOTALL)[0]
    return re.findall(r"<dd>\s*(\S+)", panel)


def test_entries_fees_prizes_and_bounties_make_up_the_change_in_the_wallet(monkeypatch):
    game = Event(monkeypatch, players=3, bounty=25).start()
    ann, bob, cy = game.players
    assert game.knock_out(ann, bob).knock_out(ann, cy).wallets() == [375, 0, 0]  # each began with 135
    floor = browser_of(make_staff("floor"))
    for player, figures in [(ann, ["+240", "0", "+190", "+50"]), (bob, ["\u2212135", "0", "\u2212135", "0"])]:
        assert headline(browser_of(player).get(reverse("results"))) == figures
        assert headline(floor.get(reverse("player_results", args=[player.pk]))) == figures
        page = floor.get(reverse("player", args=[player.pk]))
        assert reverse("player_results", args=[player.pk]) in page.text
        [entry] = page.context["tournament_entries"]
        assert entry.won - entry.spent == wallet_balance(player.pk) - 135


def test_staff_see_the_fee_that_a_canceled_tournament_gave_back(monkeypatch):
    game = Event(monkeypatch, players=3, bounty=25).start()
    assert game.order("cancel").wallets() == [135] * 3
    staff, player = browser_of(make_staff()), game.players[0]
    page = staff.get(reverse("player", args=[player.pk]))
    assert [(entry.spent, entry.won) for entry in page.context["tournament_entries"]] == [(135, 135)]
    assert headline(staff.get(reverse("player_results", args=[player.pk]))) == ["0"] * 4


def test_any_period_adds_up_and_agrees_with_the_hands_and_the_books():
    days = usual_days()
    with at(4, 13):
        for player in [days.ann, *days.players]:
            client = browser_of(player)
            for since, until in [(1, 1), (2, 2), (3, 4), (1, 4)]:
                page = client.get(reverse("results"), {"since": march(since), "until": march(until)}).context
                found, row = page["money"], report("player-roll-forward", since, until, player=player.pk).totals()
                assert found.total == found.cash == page["results"].net == row["cash_games"]
                assert found.opening + sum(chips for _, chips in found.cage) + found.total == row["closing"]
        found = money.of(days.ann.pk)
        assert dict(found.cage) == {"Bought": 1408, "Cashed out": -100, "Promotions": 50, "Corrections": -30}
        assert found.places == [("In the wallet", wallet_balance(days.ann.pk)), ("Waiting to be cashed out", 20)]
        assert found.reversed == 40
        seated = days.players[0]
        assert money.of(seated.pk).places == [("In the wallet", 0), ("On tables", seated.sittings.get().stack)]


def test_the_graph_opens_on_the_latest_hands_and_the_total_has_them_all(monkeypatch):
    monkeypatch.setattr(views, "LATEST", 3)
    player = usual_days().players[0]
    nets = list(HandPlayer.objects.filter(player=player).order_by("pk").values_list("net", flat=True))
    with at(4, 13):
        client = browser_of(player)
        page = client.get(reverse("results"))
        assert page.context["results"].running == [0, *accumulate(nets[1:])]
        assert page.context["money"].cash == sum(nets)
        assert "differs" not in page.text
        page = client.get(re.search(r'href="([^"]+)">Count the earlier', page.text)[1])
        assert page.context["results"].running == [0, *accumulate(nets)]
        assert "Count the earlier" not in page.text


def test_a_years_statement_has_every_movement_of_that_year(monkeypatch):
    monkeypatch.setattr(statement_file, "BATCH", 1)
    days = usual_days()
    Table.objects.update(name="=Main")
    with at(4, 13):
        client = browser_of(days.players[0])
        workbook, csv = re.findall(r'href="(/wallet/statement/[^"]+)"', client.get(reverse("results")).text)
        rows = cells(client.get(html.unescape(csv)).getvalue())
        assert [row[2:] for row in rows if row[:1] == ["2026-03-01"]] == [
            ["Chips bought", "Receipt 9", "200", "50.00", "200"],
            ["Buy-in", "'=Main", "-200", "-50.00", "0"],
        ]
        book = openpyxl.load_workbook(io.BytesIO(client.get(html.unescape(workbook)).getvalue()))
        results = {label: chips for label, chips, _ in book["Results"].values}
        assert results["Result of play"] == days.players[0].sittings.get().stack - 200
        assert [row[3:5] for row in book["Wallet"].values][1:] == [("Receipt 9", 200), ("=Main", -200)]
        staffs = browser_of(days.manager).get(
            reverse("player_statement", args=[days.players[0].pk]) + "?since=2026-01-01"
        )
        assert cells(staffs.getvalue()) == rows


def test_new_years_night_belongs_to_the_old_year():
    with time_machine.travel(datetime(2026, 1, 1, 2, tzinfo=UTC), tick=False):
        player = make_player(chips=50)
    with time_machine.travel(datetime(2026, 1, 2, 12, tzinfo=UTC), tick=False):
        assert list(browser_of(player).get(reverse("results")).context["years"]) == [2026, 2025]
        old, new = (money.of(player.pk, date(year, 1, 1), date(year, 12, 31)) for year in (2025, 2026))
        assert (old.cage, new.cage, new.opening) == ([("Bought", 50)], [], 50)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("since=2999-01-01", "has not begun"),
        ("since=2020-02-02&until=2020-02-01", "after its end"),
        ("since=x", "date"),
    ],
)
def test_a_period_that_cannot_be_is_explained(query, words):
    client = browser_of(make_player(chips=5))
    assert words in client.get(f"{reverse('results')}?{query}").text
    refused = client.get(f"{reverse('own_statement')}?{query}", follow=True)
    assert words in str(*refused.context["messages"])
