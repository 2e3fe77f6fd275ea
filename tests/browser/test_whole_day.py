"""A day in the room, from the first float to the audit. Everything is done in a browser, on the room's own clock."""

from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from casino.accounting.rollup.subtotals import JournalRange
from casino.accounting.rollup.update import update_books
from casino.ledger import journal
from casino.ledger.accounts import wallet_balance
from casino.ledger.models import ClosedDay
from casino.ops.audit.models import AuditRun
from casino.room.models import Room
from gameplay.models import PlayedHand
from tables.models import Sitting, Table
from tests.browser.test_cashier import confirm, fill, follow, see
from tests.browser.visitor import DESKTOP, each_presses, to_act
from tests.support.factories import make_player, make_staff
from tests.support.live_room import wait_for


def order(floor, button, question, why=""):
    floor.page.get_by_role("main").get_by_role("button", name=button, exact=True).first.click()
    expect(floor.dialog).to_contain_text(question)
    floor.dialog.get_by_label("Reason").fill(why)
    floor.dialog.get_by_role("button", name=button).click()
    floor.page.wait_for_load_state()


def serve(cashier, player):
    cashier.page.goto("/cashier/")
    cashier.page.get_by_role("searchbox").fill(player.name)
    follow(cashier, player.name)


@pytest.mark.slow
def test_a_whole_day(visit):
    # The gaming day has two or three hours to run. Bringing its end forward then closes it.
    clocks = {zone: timezone.localtime(timezone=ZoneInfo(zone)).hour for zone in ("UTC", "Asia/Tokyo")}
    zone, hour = min(clocks.items(), key=lambda clock: clock[1])
    Room.change(time_zone=zone, day_ends_hour=hour + 3)
    cashier, floor = visit(make_staff("cashier")), visit(make_staff("floor"))
    manager = visit(make_staff("manager"), DESKTOP)
    players = ann, bob, cy = [visit(make_player(name)) for name in ("Annika", "Bobbie", "Cyrano")]

    cashier.page.goto("/cashier/")
    fill(cashier, Float="500")
    cashier.press("Open a shift")
    see(cashier, "Your shift is open.")
    for player in players:
        serve(cashier, player)
        fill(cashier, Chips="1,500")
        confirm(cashier, "Sell chips", player.name)
        see(cashier, "Received")

    floor.page.goto("/floor/")
    follow(floor, "Open a table")
    fill(floor, Name="Gardena", Rake="10", Rake_cap="5", Turn_time="300", Showdown_pause="0")
    floor.press("Open the table")
    see(floor, "Gardena is open.")
    table = Table.objects.get()
    for seat, player in enumerate(players, 1):
        player.open(table).buy_in(seat, 1000)
    for move in ("Check", "Stand pat", "Check"):
        each_presses(players, move)

    follow(floor, "Gardena")
    order(floor, "Void hand 2", "its antes and bets go back", why="A misdeal")
    expect(ann.banners).to_contain_text("voided hand 2")
    for player in players:
        player.press("Dismiss the announcement")
    to_act(players)
    order(floor, "Pause", "A hand in progress is played out", why="Supper")
    see(bob, "Paused: no new hands")
    each_presses(players, "Check")
    each_presses(players, "Stand pat")
    each_presses(players, "Check")
    expect(cy.action_panel).to_contain_text("The floor has paused this table")

    for player in (ann, bob):
        player.press("Chat")
    fill(ann, Message="<img src=x> nice hand")
    ann.press("Send")
    expect(bob.page.get_by_role("log", name="Messages")).to_contain_text("Annika <img src=x> nice hand")
    expect(cy.button("Chat, 1 unread")).to_be_visible()
    bob.press("Annika")
    bob.press("Mute Annika")
    expect(bob.page.get_by_role("log", name="Messages")).not_to_contain_text("nice hand")
    order(floor, "Mute", "Mute Annika at every table")
    see(floor, "The player is muted")
    fill(ann, Message="Hello?")
    ann.press("Send")
    see(ann, "The floor has muted you.")

    floor.page.goto("/floor/")
    follow(floor, "Announce")
    fill(floor, Message="We close at ten.")
    floor.press("Announce")
    expect(cy.banners).to_contain_text("We close at ten.")
    see(cashier, "We close at ten.")
    order(floor, "Take down", "Take this announcement down?")
    expect(cy.banners).not_to_contain_text("We close at ten.")
    follow(floor, "Gardena")
    order(floor, "Close", "every stack goes back")
    expect(cy.action_panel).to_contain_text("This table is closed")

    cy.page.goto("/wallet/")
    cy.page.get_by_text("Ask to cash out").click()
    fill(cy, Chips="400")
    cy.press("Send the request")
    serve(cashier, bob)
    follow(cashier, "Promot")
    fill(cashier, Chips="2,000", Reason="High hand of the night")
    confirm(cashier, cashier.page.locator("main [data-confirm]").inner_text(), "2,000")
    see(cashier, "That needs a second person.")
    floor.page.goto("/floor/")
    see(floor, "For the cashier")
    follow(floor, "1 Approval")
    confirm(floor, "Approve", "2,000 chips")
    see(floor, "Approved, and posted")
    cashier.page.goto("/cashier/")
    follow(cashier, "asks to cash out")
    confirm(cashier, "Pay", "US$400.00")
    see(cashier, "Paid out")

    cashier.page.goto("/cashier/")
    follow(cashier, "Your drawer")
    fill(cashier, Cash_in_the_drawer="4,600")
    confirm(cashier, "Record the count", "4,600")
    see(cashier, "Your count is in.")
    floor.page.goto("/floor/")
    follow(floor, "1 Drawer")
    follow(floor, cashier.name)
    fill(floor, Cash_in_the_drawer="4,600")
    confirm(floor, "Record the count", "4,600")
    see(floor, "report")

    wait_for(lambda: not journal.unnumbered().exists())
    manager.page.goto("/floor/")
    manager.page.get_by_role("link", name="Settings").click()
    manager.page.get_by_label("The gaming day ends at").select_option(str(hour))
    manager.press("Save")
    update_books()  # as the room would within a minute
    day = wait_for(ClosedDay.objects.first)
    manager.page.goto("/floor/")
    follow(manager, "Books")
    see(manager, "Every chip is accounted for.")
    follow(manager, "Floor")
    see(manager, "Balanced")
    manager.page.goto("/floor/charts/")
    expect(manager.page.get_by_role("link", name="Gardena")).to_be_attached()
    assert manager.numbers(".charts header b") == [2, 3, 60, 6]
    manager.page.goto("/log/")
    for words in ("voided hand #2 at Gardena", "A misdeal", "10 to Annika", "Supper"):
        see(manager, words)

    assert list(PlayedHand.objects.order_by("number").values_list("number", flat=True)) == [1, 3]
    assert (AuditRun.objects.get().hands, Sitting.objects.current().count()) == (2, 0)
    books = JournalRange(day.first_number, day.last_number)
    assert books.closing("wallet") == sum(wallet_balance(each.player.pk) for each in players) == 4500 - 6 - 400 + 2000
    assert books.closing("over_short") == 0
