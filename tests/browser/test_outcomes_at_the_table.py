"""The table says what happened: to its terms, to a command that was held up, and to a removed player."""

from playwright.sync_api import expect

from casino.clock.tick import Tick
from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from gameplay.dealer import deadlines
from gameplay.runtime import services, store
from tables.services import change_table, remove_player
from tests.browser.test_connection import SocketProxy
from tests.browser.visitor import DESKTOP, dealt_table, each_presses, hold_the_result, to_act
from tests.support.factories import make_player, make_staff, make_table
from tests.support.live_room import wait_for


def go_offline(visitor, table):
    """Returns a function that brings the connection back."""
    proxy = SocketProxy(visitor.page)
    visitor.open(table)
    proxy.wait_for_the_answer(*wait_for(lambda: visitor.page.evaluate("true") and proxy.ids("chat")))

    def reconnect(lose):
        proxy.lose = lambda message: lose
        proxy.socket.close(code=1012)

    reconnect(lose=True)
    expect(visitor.banners).to_contain_text("Reconnecting")
    return lambda: reconnect(lose=False)


def run_out_the_clock(table):
    services.call_dealer(table.pk, lambda dealer: dealer.run_clock(Tick(deadlines.due_at(dealer.state))))


def test_no_shortcut_fires_while_chatting(visit):
    table, players = dealt_table(visit)
    first = to_act(players)
    box = first.page.get_by_role("textbox", name="Message")
    first.press("Chat")
    first.page.keyboard.type("nice hand")
    expect(box).to_have_value("nice hand")
    first.press("Send")
    first.page.keyboard.type("of ")
    first.page.get_by_role("heading", name="Chat").click()
    first.page.keyboard.type("course")
    expect(box).to_have_value("of course")

    first.page.set_viewport_size(DESKTOP)  # where the chat always shows
    first.press("Send")
    first.page.keyboard.type("fc")
    expect(box).to_have_value("fc")
    assert store.load(table.pk).hand.log == ()
    first.page.keyboard.press("Escape")
    first.page.keyboard.press("c")
    assert wait_for(lambda: store.load(table.pk).hand.log)[0].kind == "check"


def test_new_terms_wait_to_be_accepted(visit):
    table, players = dealt_table(visit)
    ann, bob, cy = players
    change_table(actor=SYSTEM, table_id=table.pk, game="declare", ante=50, rake_basis_points=500, rake_cap=30)
    header = ann.page.get_by_role("banner")
    expect(header.locator(".next")).to_contain_text("Ante 50 · Rake 5% up to 30")
    expect(header.locator(".brief")).to_contain_text("Ante 10")
    ann.press("Rules")
    expect(ann.dialog.get_by_role("heading", level=2)).to_contain_text("California")
    expect(ann.dialog.locator(".next-terms")).to_contain_text("Ante 50 (was 10)")
    ann.press("Close")
    ann.press("Review")
    ann.press("Accept and play")
    expect(ann.button("Review")).to_be_hidden()

    each_presses(players, "Fold", times=2)
    expect(ann.action_panel).to_contain_text("Waiting for 2 more players")
    for player in (bob, cy):
        expect(player.action_panel).to_contain_text("You sit out until you accept them")
        player.press("Accept and play")
    expect(ann.page.locator(".total")).to_contain_text("150")
    expect(header.locator(".next")).to_have_count(0)


def test_an_ante_that_takes_the_whole_stack_is_pointed_out(visit):
    table, ann = make_table(), visit(make_player(chips=1500))
    ann.open(table).buy_in(1, 500)
    change_table(actor=SYSTEM, table_id=table.pk, ante=20, min_bet=20)
    expect(ann.action_panel).to_contain_text("Ante 20")
    expect(ann.action_panel).not_to_contain_text("all-in")
    change_table(actor=SYSTEM, table_id=table.pk, ante=500, min_bet=500, min_buy_in=20_000, max_buy_in=50_000)
    expect(ann.action_panel).to_contain_text("That ante would put you all-in.")


def test_a_call_made_offline_is_unsent_and_then_too_late(visit):
    table, players = dealt_table(visit)
    to_act(players).press("Bet 10")
    wait_for(lambda: store.load(table.pk).hand.log)
    late = players[store.load(table.pk).hand.to_act[0] - 1]
    come_online = go_offline(late, table)
    late.press("Call 10")
    expect(late.banners).to_contain_text("Your call of 10 has not been sent yet")
    run_out_the_clock(table)
    come_online()
    expect(late.banners).to_have_text(
        "Your call of 10 came too late. You ran out of time, so the dealer folded for you."
    )
    expect(late.action_panel).to_contain_text("the dealer folded for you")


def test_leaving_offline_says_that_another_hand_was_dealt(visit):
    table, players = dealt_table(visit)
    leaver = players[store.load(table.pk).button - 1]
    come_online = go_offline(leaver, table)
    leaver.choose("Leave table")
    expect(leaver.banners).to_contain_text("Your request to leave has not been sent yet")
    each_presses([player for player in players if player is not leaver], "Fold")
    wait_for(lambda: store.load(table.pk).hand_number == 2)
    come_online()
    expect(leaver.banners).to_contain_text("Your request to leave came too late for hand 2")


def test_a_buy_in_made_offline_can_be_canceled_or_else_is_announced(visit):
    table, ann = make_table(), visit(make_player(chips=1500))
    proxy = SocketProxy(ann.page)
    ann.open(table)

    def buy_in_offline(amount):
        ann.press("Sit in seat 1")
        ann.dialog.get_by_role("textbox").fill(str(amount))
        proxy.lose = lambda message: True
        proxy.socket.close(code=1012)
        expect(ann.banners).to_contain_text("Reconnecting")
        ann.press(f"Sit down with {amount}")
        expect(ann.dialog).to_contain_text("has not been sent yet")
        ann.press("Close")
        expect(ann.banners).to_contain_text(f"Your buy-in of {amount} has not been sent yet")

    def come_online():
        proxy.lose = lambda message: False
        proxy.socket.close(code=1012)
        expect(ann.banners).not_to_contain_text("Reconnecting")

    buy_in_offline(400)
    ann.press("Cancel")
    expect(ann.banners).to_contain_text("Your buy-in of 400 was canceled")
    come_online()
    buy_in_offline(500)
    come_online()
    expect(ann.banners).to_contain_text("Your buy-in of 500 has gone through")
    assert (len(proxy.ids("sit")), wallet_balance(ann.player.pk)) == (1, 1000)


def test_leaving_while_a_result_shows_is_said(visit):
    table, players = dealt_table(visit)
    hold_the_result(table)
    each_presses(players, "Fold", times=2)
    ann = players[0]
    expect(ann.result).to_be_visible()
    ann.choose("Leave table")
    expect(ann.page.get_by_text("You leave before the next hand")).to_be_visible()
    ann.press("Stay after all")
    expect(ann.page.get_by_text("You leave before the next hand")).to_be_hidden()


def test_a_removed_player_is_told_and_offered_no_seat(visit):
    table, players = dealt_table(visit)
    sitting = table.sittings.get(seat=store.load(table.pk).button)
    removed = players.pop(sitting.seat - 1)
    remove_player(table_id=table.pk, sitting_id=sitting.pk, actor=make_staff())
    expect(removed.action_panel).to_contain_text("The floor has removed you")
    expect(removed.button("Stay after all")).to_have_count(0)

    each_presses(players, "Fold")
    expect(removed.banners).to_contain_text("The floor has removed you from this table. Your chips are back")
    expect(removed.open(table).action_panel).to_contain_text("can sit here again in 60 minutes")
    expect(removed.page.get_by_role("button", name="Sit in seat")).to_have_count(0)


def test_a_new_buy_in_takes_down_what_was_said_of_the_last_seat(visit):
    table, ann = make_table(), visit(make_player(chips=1500))
    ann.open(table).buy_in(1, 500)
    ann.choose("Leave table")
    expect(ann.banners).to_contain_text("Your chips are back in your wallet")
    ann.buy_in(1, 500)
    assert "back in your wallet" not in ann.banners.inner_text()
