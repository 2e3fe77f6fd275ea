from playwright.sync_api import expect

from casino.ledger.accounts import wallet_balance
from casino.membership.self_limits import set_limit
from casino.players.actors import SYSTEM
from tables.seats import seating
from tables.services import change_table, close_table, freeze_table, thaw_table
from tests.browser.visitor import dealt_table, to_act
from tests.support.factories import make_player, make_table, seat_players


def test_buying_in_topping_up_sitting_out_and_leaving(visit):
    table = make_table(name="<b>Bold</b>")
    ann = visit(make_player(chips=1500)).open(table)
    expect(ann.page.get_by_role("heading", level=1)).to_have_text("<b>Bold</b>")
    ann.buy_in(4, 1000)

    ann.choose("Top up")
    ann.dialog.get_by_role("textbox").fill("501")
    expect(ann.button("Choose 1 to 500")).to_be_disabled()
    ann.dialog.get_by_role("textbox").fill("200")
    ann.press("Add 200")
    expect(ann.seat(4)).to_contain_text("1,200")

    ann.choose("Sit out")
    expect(ann.action_panel).to_contain_text("Your seat is held for")
    ann.press("Come back")
    expect(ann.action_panel).to_contain_text("Waiting for 2 more players")

    ann.choose("Leave table")
    expect(ann.banners).to_contain_text("Your chips are back in your wallet")
    assert wallet_balance(ann.player.pk) == 1500


def test_an_empty_wallet_points_to_the_cashier(visit):
    ann = visit(make_player()).open(make_table())
    ann.press("Take a seat")
    expect(ann.dialog).to_contain_text("Ask the cashier for")


def test_the_dialog_offers_no_more_than_the_players_own_limit_leaves(visit):
    ann = visit(make_player(chips=1500))
    set_limit(actor=ann.player, days=1, chips=600)
    ann.open(make_table()).press("Sit in seat 1")
    expect(ann.dialog).to_contain_text("Your own buy-in limit leaves you 600")
    expect(ann.button("Get more chips")).to_be_hidden()
    ann.press("Sit down with 600")
    expect(ann.seat(1)).to_contain_text("600")
    ann.choose("Top up")
    expect(ann.dialog).to_contain_text("Your own buy-in limit leaves you 0")
    expect(ann.dialog.get_by_role("textbox")).to_be_hidden()


def test_a_short_wallet_is_offered_no_more_chips_than_the_players_own_limit_leaves(visit):
    ann = visit(make_player())
    set_limit(actor=ann.player, days=1, chips=250)
    ann.open(make_table()).press("Take a seat")
    ann.dialog.get_by_role("textbox").fill("251")
    expect(ann.dialog).to_contain_text("Choose 100 to 250")
    expect(ann.dialog).to_contain_text("Your own buy-in limit leaves you 250")


def test_a_seat_taken_meanwhile_is_explained(visit):
    table = make_table()
    ann = visit(make_player(chips=500)).open(table)
    ann.press("Sit in seat 1")
    seat_players(table, [500])
    ann.press("Sit down with 500")
    expect(ann.dialog.get_by_role("alert")).to_have_text("Seat 1 is taken.")


def test_stakes_raised_meanwhile_are_named_before_any_chip_moves(visit):
    table = make_table()
    ann = visit(make_player(chips=500)).open(table)
    ann.press("Sit in seat 1")
    change_table(actor=SYSTEM, table_id=table.pk, ante=50)
    ann.press("Sit down with 500")
    expect(ann.dialog.get_by_role("alert")).to_contain_text("an ante of 50")
    assert wallet_balance(ann.player.pk) == 500
    expect(ann.page.locator("header").first).to_contain_text("Ante 50", ignore_case=True)
    ann.press("Sit down with 500")
    expect(ann.seat(1)).to_contain_text("500")


def test_topping_up_and_leaving_during_a_hand(visit):
    _, players = dealt_table(visit, wallet=300)
    first = to_act(players)
    leaver, last = (players[(players.index(first) + step) % 3] for step in (1, 2))
    last.choose("Top up")
    last.press("Add 300")
    expect(last.action_panel).to_contain_text("300 more chips play from the next hand")
    leaver.choose("Leave table")
    expect(leaver.action_panel).to_contain_text("You leave when this hand ends")

    first.press("Bet 10")
    last.press("Fold")
    expect(leaver.action_panel).to_contain_text("You are watching")
    assert wallet_balance(leaver.player.pk) == 300 + 990
    expect(last.seat(players.index(last) + 1)).to_contain_text("1,290")


def test_the_clock_runs_into_the_time_bank_and_out(visit, settings):
    settings.DEMO = True
    table = make_table(turn_seconds=1, time_bank_seconds=2, pause_seconds=0)
    ann = visit(make_player(chips=500)).open(table)
    ann.buy_in(1, 500)
    for seat in (2, 3):
        bot = make_player(chips=500, is_bot=True)
        seating.sit(table_id=table.pk, player_id=bot.pk, seat=seat, amount=500, key="first")
    expect(ann.seat(2).locator(".bot")).to_have_text("Bot")
    expect(ann.seat(1)).to_contain_text("Bank")
    expect(ann.banners).to_contain_text("You ran out of time")


def test_a_frozen_table_and_a_closed_one_say_so(visit):
    table, players = dealt_table(visit)
    first = to_act(players)
    freeze_table(table_id=table.pk, reason="For a test.")
    expect(first.open(table).action_panel).to_contain_text("This table is frozen")
    expect(first.turn).to_have_count(0)

    thaw_table(actor=SYSTEM, table_id=table.pk)
    close_table(actor=SYSTEM, table_id=table.pk)
    expect(first.page.get_by_role("banner")).to_contain_text("Closing after this hand")
    first.press("Fold")
    to_act(players).press("Fold")
    expect(first.action_panel).to_contain_text("This table is closed")
