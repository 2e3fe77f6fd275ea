"""Turning the pages of a long import's preview."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import DESKTOP, PHONE
from tests.support.factories import make_player, make_staff


@pytest.mark.parametrize(("size", "prefix"), [(PHONE, "p"), (DESKTOP, "d")])
def test_a_long_list_is_paged_and_imported_from_any_page(visit, tmp_path, size, prefix):
    note = "x" * 3000  # so that the file is larger than a form without one may be
    rows = [f"{prefix}{n},{prefix}.member{n % 101}@example.com,1500,{note}" for n in range(102)]
    file = tmp_path / "club.csv"
    file.write_text("\n".join(["username,email,balance,note", make_player().username, *rows]))
    manager = visit(make_staff("manager"), size)
    manager.page.goto("/players/import/")
    manager.page.get_by_label("CSV or xlsx file").set_input_files(file)
    expect(manager.page.get_by_role("row").nth(1)).to_contain_text("Same email address")
    assert manager.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    manager.press("Next")
    expect(manager.page.get_by_role("row").last).to_contain_text("already here")
    manager.press("Import 102 players")
    expect(manager.page.get_by_text("The players are imported.")).to_be_visible()
