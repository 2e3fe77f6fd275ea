"""The table offers what each limit allows, and no more."""

from django.urls import reverse
from playwright.sync_api import expect

from tables.models import Table
from tests.browser.visitor import dealt_table, each_presses, hold_the_result, to_act
from tests.support.factories import make_player, make_staff, make_table, seat_players

FIXED = {"limit": "fixed_limit", "ante": 2, "min_bet": 10, "min_buy_in": 12}


def test_fixed_limit_has_one_button_until_the_cap_and_the_result_names_the_drop(visit):
    table, players = dealt_table(visit, **FIXED, drops=[[3, 3]], drop_before_draw=1)
    hold_the_result(table)
    expect(players[0].page.locator("header.bar")).to_contain_text("10/20 limit")
    expect(to_act(players).page.get_by_role("slider")).to_have_count(0)
    for name in ("Bet 10", "Raise to 20", "Raise to 30", "Raise to 40", "Raise to 50"):
        to_act(players).press(name)
    expect(players[0].page.locator(".capped")).to_be_visible()
    expect(to_act(players).turn.get_by_role("button")).to_have_text(["Fold", "Call 20"])
    each_presses(players, "Fold", times=2)
    expect(players[0].result).to_contain_text("Drop 1")
    players[0].press("Rules")
    expect(players[0].dialog.locator("dl")).to_contain_text("Drop3")


def test_a_drop_that_spares_short_tables_is_posted_from_nothing(visit):
    page = visit(make_player()).open(make_table(drops=[[6, 5]])).page
    expect(page.locator("header.bar")).to_contain_text("Drop 0\N{EN DASH}5")


def test_a_short_all_in_is_completed(visit):
    table = make_table(**FIXED, pause_seconds=0, turn_seconds=120)
    players = [visit(player).open(table) for player in seat_players(table, [100, 14, 100])]
    for name in ("Bet 10", "Call 10", "Call 10", *["Stand pat"] * 3, "All-in 2"):
        to_act(players).press(name)
    to_act(players).press("Complete to 20")
    expect(to_act(players).button("Raise to 40")).to_be_enabled()


def test_pot_limit_stops_at_the_pot(visit):
    _, players = dealt_table(visit, limit="pot_limit")
    ann = to_act(players)
    expect(ann.page.get_by_role("slider")).to_have_attribute("max", "30")
    expect(ann.button("All-in")).to_have_count(0)
    ann.press("Pot")
    ann.press("Bet 30")
    (bob := to_act(players)).press("Pot")
    expect(bob.button("Raise to 120")).to_be_enabled()


def test_the_form_shows_the_amounts_that_suit_the_limit(visit):
    page = visit(make_staff()).page
    page.goto(reverse("open_table"))
    expect(page.get_by_label("Big bet")).to_be_hidden()
    page.get_by_label("Fixed limit").check()
    page.get_by_label("Small bet").fill("25")
    for label, usual in (("Big bet", "50"), ("Minimum buy-in", "500"), ("Maximum buy-in", "2,500")):
        expect(page.get_by_label(label, exact=True)).to_have_attribute("placeholder", usual)
    page.get_by_label("Name", exact=True).fill("Suits")
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator("main")).to_contain_text("25/50 limit, ante 10")
    assert Table.objects.values_list("min_buy_in", "max_buy_in").get(name="Suits") == (500, 2500)
