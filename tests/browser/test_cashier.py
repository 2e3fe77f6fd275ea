"""A cashier's day, on a phone and a desktop."""

import pytest
from playwright.sync_api import expect

from casino.ledger.accounts import wallet_balance
from casino.ops.audit.room import audit
from casino.players.models import Player
from tests.browser.visitor import DESKTOP, PHONE
from tests.support.factories import PASSWORD, make_staff


def see(visitor, text):
    expect(visitor.page.get_by_text(text).first).to_be_visible()
    visitor.page.wait_for_load_state()
    assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def fill(visitor, **values):
    for label, value in values.items():
        visitor.page.get_by_label(label.replace("_", " "), exact=True).fill(value)


def follow(visitor, name):
    visitor.page.get_by_role("main").get_by_role("link", name=name).first.click()
    visitor.page.wait_for_load_state()


def confirm(visitor, button, question):
    visitor.page.get_by_role("main").get_by_role("button", name=button, exact=True).click()
    expect(visitor.dialog).to_contain_text(question)
    visitor.dialog.get_by_role("button", name=button).click()


@pytest.mark.parametrize(("size", "name"), [(PHONE, "marguerite"), (DESKTOP, "bartholomew")])
def test_from_the_import_to_the_shift_report(visit, tmp_path, size, name):
    manager, cashier = visit(make_staff("manager"), size), visit(make_staff("cashier"), size)

    manager.page.goto("/players/")
    follow(manager, "Import")
    for balance, answer in [("1.500", "could be thousands or decimals"), ("1500", "US$1,500.00")]:
        (file := tmp_path / f"{balance}.csv").write_text(f"username,name,balance\n{name},Sample Member,{balance}\n")
        manager.page.get_by_label("CSV or xlsx file").set_input_files(file)
        see(manager, answer)
    manager.press("Import 1 player")
    see(manager, "The players are imported.")
    with manager.page.expect_download() as download:
        manager.press("Download the links")
    player = visit(Player.objects.get(username=name), size, signed_in=False)
    player.page.goto(download.value.path().read_text().split(",")[-1].strip())
    for field in player.page.locator("[type=password]").all():
        field.fill(PASSWORD)
    player.press("Save and sign in")
    player.page.locator("#wallet-balance").click()
    player.page.get_by_text("Ask to cash out").click()
    fill(player, Chips="400")
    see(player, "US$400.00")
    player.press("Send the request")
    see(player, "Your request is with the cashier.")

    cashier.page.goto("/cashier/")
    see(cashier, "Open a shift to sell")
    fill(cashier, Float="1,000")
    cashier.press("Open a shift")
    see(cashier, "Your shift is open.")
    follow(cashier, "asks to cash out")
    see(cashier, "to be paid by cash")
    confirm(cashier, "Pay", f"Pay {name} US$400.00 by cash?")
    see(cashier, "Paid out")
    follow(cashier, "Next player")
    cashier.page.get_by_role("searchbox").fill(name[:5])
    cashier.page.keyboard.press("Enter")
    fill(cashier, Chips="900", Reference="Slip 4471")
    see(cashier, "US$900.00")
    confirm(cashier, "Sell chips", f"Sell 900 chips (US$900.00) to {name} by cash?")
    see(cashier, "Received")
    cashier.page.emulate_media(media="print")
    expect(cashier.page.locator(".slip")).to_be_visible()
    expect(cashier.page.get_by_role("navigation")).to_have_count(0)
    cashier.page.emulate_media(media="null")
    cashier.page.get_by_text("Reverse a mistake").click()
    fill(cashier, Reason="Typed 900 for 90")
    confirm(cashier, "Reverse", "900 chips leave")
    see(cashier, "Reversal of receipt")
    follow(cashier, name)
    follow(cashier, "Adjust")
    cashier.page.get_by_label("Take away").check()
    fill(cashier, Chips="1,050", Reason="Opening balance counted twice")
    see(cashier, "a second person must approve")
    confirm(cashier, "Adjust", f"{name}: take away 1,050 chips (US$1,050.00)?")
    see(cashier, "That needs a second person.")

    manager.page.goto("/approvals/")
    see(manager, "Opening balance counted twice")
    confirm(manager, "Approve", "1,050 chips")
    see(manager, "Approved, and posted")

    cashier.page.goto("/cashier/")
    follow(cashier, "Your drawer")
    see(cashier, "two people count the drawer")
    for counter, answer in [(cashier, "Your count is in."), (manager, "2.50 short")]:
        counter.page.goto(cashier.page.url)
        fill(counter, Cash_in_the_drawer="597.50")
        confirm(counter, "Record the count", "US$597.50")
        see(counter, answer)
    follow(manager, "Shifts")
    see(manager, "2.50 short")
    manager.page.get_by_role("navigation").get_by_role("link", name="Receipts").click()
    manager.page.wait_for_url("**/receipts/")
    manager.page.get_by_role("searchbox").fill("4471")
    expect(manager.page.get_by_text("Drawer US$2.50 short").locator("visible=true")).to_have_count(0)
    see(manager, "Slip 4471")
    manager.page.goto(f"/players/{player.player.pk}/")
    see(manager, "Latest receipts")
    assert (wallet_balance(player.player.pk), audit().problems) == (50, [])
