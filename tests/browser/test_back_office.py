"""The staff's tabs and search, on a phone."""

from playwright.sync_api import expect

from tests.browser.test_live_pages import open_page
from tests.casino.cashier.cage import adjust, approve, at_work
from tests.support.factories import make_player, make_staff


def test_the_tabs_fit_a_phone_and_count_what_waits_and_lead_to_the_search(visit):
    manager = make_staff()
    page = open_page(visit(manager), "/receipts/")
    rows = page.locator(".staff-bar, .staff-pages")
    tops = rows.evaluate_all("rows => rows.map(row => new Set([...row.children].map(tab => tab.offsetTop)).size)")
    assert (tops, page.evaluate("document.documentElement.scrollWidth")) == ([1, 1], page.viewport_size["width"])

    asked = adjust(at_work(), make_player("Lowball"), 5000)
    for name in ("Cashier 1 waiting", "Approvals 1 waiting"):
        expect(rows.get_by_role("link", name=name)).to_be_visible()
    approve(asked, manager)
    expect(rows.get_by_role("link", name="waiting")).to_have_count(0)

    page.get_by_role("link", name="Search").click()
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.wait_for_load_state()
    page.keyboard.type("LOWB")
    page.get_by_role("link", name="Lowball").click()
    expect(page.get_by_role("heading", name="Lowball")).to_be_visible()
