"""What the pages' scripts do, in Chromium, against a real server."""

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from casino.ledger.accounts import wallet_balance
from casino.players.actors import SYSTEM
from casino.players.sessions import end_all
from tables.models import Table
from tables.services import change_table
from tests.browser.visitor import CHROMIUM
from tests.support.factories import PASSWORD, make_player, make_staff, make_table, totp_code

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH.")

WAIT_MS = 3000  # for the warning that the room is out of reach, and for the next try


@pytest.fixture
def phone(room, monkeypatch):
    """A member of staff's phone, signed in, on a clock that the test moves."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop on this thread
    staff = make_staff()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(base_url=room.url, locale="en-GB", viewport={"width": 390, "height": 844})
        problems = []
        page.on("pageerror", problems.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
        page.clock.install()
        page.goto("/")
        page.get_by_label("Username").fill(staff.username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").dblclick()
        page.get_by_label("Code").fill(totp_code())
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Lobby")).to_be_visible()
        yield page
        connection.close()  # the one that Django opened for that loop
        assert not problems


def test_the_lobby_follows_the_room_and_leaves_the_reader_be(phone):
    tables = [make_table(name=f"Live {number}") for number in range(8)]
    make_table(name="Other")
    phone.reload()
    phone.get_by_label("Find a table").fill("live")
    expect(phone.locator(".table-card")).to_have_count(8)
    card = phone.locator(f"#table-{tables[5].pk}")
    card.focus()
    scrolled = phone.evaluate("scrollY")

    change_table(actor=SYSTEM, table_id=tables[5].pk, name="Live renamed")
    expect(card).to_contain_text("Live renamed")
    expect(card).to_be_focused()
    expect(phone.locator(".table-card")).to_have_count(8)
    assert phone.evaluate("scrollY") == scrolled > 0

    for offline in (True, False):
        phone.context.set_offline(offline)
        phone.clock.run_for(WAIT_MS)
        expect(phone.get_by_text("Cannot reach the room")).to_be_visible(visible=offline)

    end_all(int(phone.locator("meta[name=reader]").get_attribute("content")))
    expect(phone.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "live" in phone.url


def test_selling_and_closing_ask_first(phone):
    player, table = make_player("Buyer"), make_table(name="Closer")
    dialog = phone.get_by_role("dialog")
    phone.get_by_role("link", name="Cashier").click()
    phone.get_by_label("Float").fill("100")
    phone.get_by_role("button", name="Open a shift").click()
    phone.get_by_role("link", name="Buyer").click()
    phone.wait_for_load_state()  # it is a script that asks
    for amount, answer in ((15000, "Go back"), (1500, "Sell chips")):
        phone.get_by_label("Chips", exact=True).fill(str(amount))
        phone.keyboard.press("Enter")
        expect(dialog).to_contain_text(f"Sell {amount:,} chips (US${amount:,}.00) to Buyer by cash?")
        dialog.get_by_role("button", name=answer).click()
    expect(phone.get_by_text("Posted as receipt")).to_be_visible()
    assert wallet_balance(player.pk) == 1500

    phone.goto("/floor/?q=closer")
    phone.get_by_role("link", name="Closer").click()
    phone.wait_for_load_state()
    phone.get_by_role("button", name="Close").click()
    dialog.get_by_role("button", name="Close").click()
    expect(phone.get_by_text("Closer is closed")).to_be_visible()
    assert Table.objects.get(pk=table.pk).status == "closed"
