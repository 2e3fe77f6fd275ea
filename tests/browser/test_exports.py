"""Exporting the books, in two tabs."""

from datetime import timedelta

import time_machine
from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.visitor import DESKTOP
from tests.support.factories import make_player, make_staff


def test_an_export_downloads_shows_and_is_not_repeated_unasked(visit):
    with time_machine.travel(timezone.now() - timedelta(days=3)):
        make_player(chips=500)
    first, second = visit(make_staff(), DESKTOP).page, visit(make_staff("auditor")).page
    for page in (first, second):
        page.goto("/accounting/exports/")
    with first.expect_download() as download:
        first.get_by_role("button", name="for QuickBooks Online").click()
    assert "Cage Clearing,500.00" in download.value.path().read_text()
    expect(first.get_by_text("up to date")).to_be_visible()

    second.get_by_role("button", name="for QuickBooks Online").click()
    expect(second.get_by_text("Importing a day again doubles it.")).to_be_visible()
    assert second.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with second.expect_download() as again:
        second.get_by_role("button", name="Export them again").click()
    assert again.value.path().read_text() == download.value.path().read_text()
    expect(second.get_by_role("link", name="Download")).to_have_count(2)
